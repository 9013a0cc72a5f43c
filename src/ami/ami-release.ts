/** Which release of its AMI family a node group or node pool runs. A release is one build of the node image. */
export class AmiRelease {
  /** The newest release at the time of each deploy. The nodes do not change between deploys. */
  public static latest(): AmiRelease {
    return new AmiRelease('latest');
  }

  /**
   * One release, until you change it.
   *
   * @param release For a managed group, a release such as `1.32.9-20250920` or Bottlerocket's `1.34.0-18d04e52`. For
   * an Auto Scaling group, an image id. A node pool takes either.
   */
  public static pinned(release: string): AmiRelease {
    return new AmiRelease('pinned', release);
  }

  /** The release in the lock file, which changes only when you run `kube-stacks lock`. */
  public static locked(): AmiRelease {
    return new AmiRelease('locked');
  }

  /** @internal */
  public readonly _policy: 'latest' | 'pinned' | 'locked';
  /** @internal */
  public readonly _pin?: string;

  private constructor(policy: 'latest' | 'pinned' | 'locked', pin?: string) {
    this._policy = policy;
    this._pin = pin;
  }
}
