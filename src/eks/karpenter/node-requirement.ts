/** Labels that Karpenter knows for each instance type, to use in a `NodeRequirement`. */
export class NodeLabel {
  /** `amd64` or `arm64`. */
  public static readonly ARCHITECTURE = 'kubernetes.io/arch';
  /** An Availability Zone, such as `eu-west-1a`. */
  public static readonly ZONE = 'topology.kubernetes.io/zone';
  /** `on-demand`, `spot` or `reserved`. */
  public static readonly CAPACITY_TYPE = 'karpenter.sh/capacity-type';
  /** Such as `m7g.large`. */
  public static readonly INSTANCE_TYPE = 'node.kubernetes.io/instance-type';
  /** Such as `m7g`. */
  public static readonly INSTANCE_FAMILY = 'karpenter.k8s.aws/instance-family';
  /** The letters before the generation, such as `m`. */
  public static readonly INSTANCE_CATEGORY = 'karpenter.k8s.aws/instance-category';
  /** Such as `7`. */
  public static readonly INSTANCE_GENERATION = 'karpenter.k8s.aws/instance-generation';
  /** Such as `large`. */
  public static readonly INSTANCE_SIZE = 'karpenter.k8s.aws/instance-size';
  /** The number of vCPUs. */
  public static readonly CPU = 'karpenter.k8s.aws/instance-cpu';
  /** `aws`, `intel` or `amd`. */
  public static readonly CPU_MANUFACTURER = 'karpenter.k8s.aws/instance-cpu-manufacturer';
  /** The memory in MiB. */
  public static readonly MEMORY = 'karpenter.k8s.aws/instance-memory';
  /** The size of the instance store in GiB. */
  public static readonly LOCAL_NVME = 'karpenter.k8s.aws/instance-local-nvme';
  /** Such as `l4`. */
  public static readonly GPU_NAME = 'karpenter.k8s.aws/instance-gpu-name';
  /** The number of GPUs. */
  public static readonly GPU_COUNT = 'karpenter.k8s.aws/instance-gpu-count';

  private constructor() {}
}

/** A condition on a label that every node of a pool meets. */
export class NodeRequirement {
  /**
   * The label has one of these values.
   *
   * @param minValues How many of the values Karpenter has to leave open when it asks EC2 for an instance, from 1 to 50.
   */
  public static isIn(key: string, values: string[], minValues?: number): NodeRequirement {
    return new NodeRequirement(key, 'In', values, minValues);
  }

  /** The label has none of these values, or is absent. */
  public static notIn(key: string, values: string[]): NodeRequirement {
    return new NodeRequirement(key, 'NotIn', values);
  }

  /**
   * The label has any value.
   *
   * @param minValues How many values Karpenter has to leave open when it asks EC2 for an instance, from 1 to 50.
   */
  public static exists(key: string, minValues?: number): NodeRequirement {
    return new NodeRequirement(key, 'Exists', undefined, minValues);
  }

  /** The label is absent. */
  public static doesNotExist(key: string): NodeRequirement {
    return new NodeRequirement(key, 'DoesNotExist');
  }

  /** The label is a whole number above this one. */
  public static greaterThan(key: string, value: number): NodeRequirement {
    return new NodeRequirement(key, 'Gt', [value]);
  }

  /** The label is a whole number below this one. */
  public static lessThan(key: string, value: number): NodeRequirement {
    return new NodeRequirement(key, 'Lt', [value]);
  }

  /** @internal */
  public readonly _term: { key: string; operator: string; values?: Array<string | number>; minValues?: number };

  private constructor(key: string, operator: string, values?: Array<string | number>, minValues?: number) {
    this._term = { key, operator, values, minValues };
  }
}
