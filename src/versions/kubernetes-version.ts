import { Token } from 'aws-cdk-lib/core';
import { minorOf } from '../contract/versions';

/**
 * A Kubernetes version. EKS takes a minor version such as `1.35`, and a self-managed cluster a full one such as
 * `1.34.3`.
 */
export class KubernetesVersion {
  /** Kubernetes 1.32. */
  public static readonly V1_32 = KubernetesVersion.of('1.32');
  /** Kubernetes 1.33. */
  public static readonly V1_33 = KubernetesVersion.of('1.33');
  /** Kubernetes 1.34. */
  public static readonly V1_34 = KubernetesVersion.of('1.34');
  /** Kubernetes 1.35. */
  public static readonly V1_35 = KubernetesVersion.of('1.35');
  /** Kubernetes 1.36. */
  public static readonly V1_36 = KubernetesVersion.of('1.36');
  /** Kubernetes 1.37. */
  public static readonly V1_37 = KubernetesVersion.of('1.37');

  /**
   * Any version, such as `1.38` or `1.34.3`.
   *
   * It cannot be a token, because it selects the SSM parameters that a template declares.
   */
  public static of(version: string): KubernetesVersion {
    if (Token.isUnresolved(version)) {
      throw new Error("a Kubernetes version must be known at synthesis, got a token; write it out, as in '1.35'");
    }
    if (typeof version !== 'string' || !/^1\.[1-9]\d*(\.(0|[1-9]\d*))?$/.test(version)) {
      throw new Error(`${JSON.stringify(version)} is not a Kubernetes version; write it as '1.35' or '1.34.3'`);
    }
    return new KubernetesVersion(version);
  }

  /** The version as it was given. */
  public readonly version: string;
  /** The version without its patch number, such as `1.34`. */
  public readonly minor: string;

  private constructor(version: string) {
    this.version = version;
    this.minor = minorOf(version);
  }

  /** The version as it was given. */
  public toString(): string {
    return this.version;
  }
}
