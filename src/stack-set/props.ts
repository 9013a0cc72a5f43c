import type { Environment, IReusableStackSynthesizer, RemovalPolicy } from 'aws-cdk-lib/core';

/** How a StackSet is created and updated. */
export enum StackSetDeployment {
  /** As an `AWS::CloudFormation::StackSet` resource in the enclosing stack. Deploy it with `cdk deploy`. */
  STACK = 'stack',
  /** Through the StackSets API, with no stack that owns it. Deploy it with `kube-stacks stackset deploy`. */
  DIRECT = 'direct',
}

/** Whether an operation works on several regions at once. */
export enum StackSetRegionConcurrency {
  /** One region after another. */
  SEQUENTIAL = 'SEQUENTIAL',
  /** All regions at once. */
  PARALLEL = 'PARALLEL',
}

/** How the failure tolerance limits concurrency. */
export enum StackSetConcurrencyMode {
  /** At most one account more than the failure tolerance at a time. */
  STRICT = 'STRICT_FAILURE_TOLERANCE',
  /** The stated concurrency, whatever the failure tolerance. */
  SOFT = 'SOFT_FAILURE_TOLERANCE',
}

/** One stack in each of these accounts in each of these regions. */
export interface StackSetTarget {
  /** Twelve-digit account ids. */
  readonly accounts: string[];

  /** Region names, such as `eu-west-1`. */
  readonly regions: string[];

  /**
   * Values for these stacks that differ from the set's, by the parameter's logical id.
   *
   * @default - the set's values
   */
  readonly parameterOverrides?: Record<string, string>;
}

/** How an operation moves through accounts and regions. */
export interface StackSetOperationPreferences {
  /**
   * The regions to take first, in this order.
   *
   * @default - CloudFormation chooses
   */
  readonly regionOrder?: string[];

  /**
   * Whether regions are taken one at a time.
   *
   * @default StackSetRegionConcurrency.SEQUENTIAL
   */
  readonly regionConcurrency?: StackSetRegionConcurrency;

  /**
   * How many accounts of a region are worked on at once.
   *
   * @default 1
   */
  readonly maxConcurrentCount?: number;

  /**
   * The percentage of a region's accounts that are worked on at once, rounded down. Use it in place of
   * `maxConcurrentCount`.
   *
   * @default - `maxConcurrentCount` applies
   */
  readonly maxConcurrentPercentage?: number;

  /**
   * How many accounts of a region may fail before the operation stops.
   *
   * @default 0
   */
  readonly failureToleranceCount?: number;

  /**
   * The percentage of a region's accounts that may fail, rounded down. Use it in place of `failureToleranceCount`.
   *
   * @default - `failureToleranceCount` applies
   */
  readonly failureTolerancePercentage?: number;

  /**
   * Whether the failure tolerance caps the concurrency.
   *
   * @default StackSetConcurrencyMode.STRICT
   */
  readonly concurrencyMode?: StackSetConcurrencyMode;
}

/** Properties of a `StackSet`. */
export interface StackSetProps {
  /**
   * Where the stacks go. No account and region may appear twice.
   *
   * @default - only those given to `addTarget()`
   */
  readonly targets?: StackSetTarget[];

  /**
   * The set's name. Changing it makes another set.
   *
   * @default - the stack's name and the construct ids below it, joined with hyphens
   */
  readonly stackSetName?: string;

  /**
   * The set's description.
   *
   * @default - none
   */
  readonly description?: string;

  /**
   * Whether CloudFormation or the `kube-stacks` command deploys the StackSet. To change from `STACK` to `DIRECT`, first
   * deploy with `removalPolicy: RemovalPolicy.RETAIN`.
   *
   * @default StackSetDeployment.STACK
   */
  readonly deployment?: StackSetDeployment;

  /**
   * The administrator account and region. Only for a `DIRECT` StackSet that is not inside a stack.
   *
   * @default - the enclosing stack's, or else those of the credentials
   */
  readonly env?: Environment;

  /**
   * Values for the template's parameters, by logical id.
   *
   * @default - each parameter's default; a direct deployment keeps the live value of a NoEcho parameter
   */
  readonly parameters?: Record<string, string>;

  /**
   * Tags for the set, which CloudFormation passes on to its stacks and their resources.
   *
   * @default - only those from `Tags.of()`
   */
  readonly tags?: Record<string, string>;

  /**
   * Region order, concurrency and failure tolerance.
   *
   * @default - one account at a time, stopping at the first failure
   */
  readonly operationPreferences?: StackSetOperationPreferences;

  /**
   * Whether CloudFormation queues conflicting operations instead of rejecting them.
   *
   * @default - off in a new set; a direct deployment keeps an existing set's choice
   */
  readonly managedExecution?: boolean;

  /**
   * An existing administration role. It is used as it is, so it has to be allowed to assume the execution role.
   *
   * @default - a role is made; a direct set keeps its role, or takes `AWSCloudFormationStackSetAdministrationRole`
   */
  readonly administrationRoleArn?: string;

  /**
   * The name of the administration role to create. A `DIRECT` StackSet creates that role only if you set this.
   *
   * @default - the StackSet's name followed by `-Administration`; no role is created with `administrationRoleArn` or
   * for a `DIRECT` StackSet
   */
  readonly administrationRoleName?: string;

  /**
   * The role that CloudFormation assumes in each target account.
   *
   * @default - the set's name followed by `-Execution` when the administration role is made, otherwise
   * `AWSCloudFormationStackSetExecutionRole`; a direct deployment keeps an existing set's role
   */
  readonly executionRoleName?: string;

  /**
   * Your own buckets for the template's file assets, one in each target region, such as `acme-assets-${AWS::Region}`.
   * `${AWS::AccountId}` stands for the administrator account. Their policies have to let the targets read.
   *
   * @default - a bucket is made in each target region
   */
  readonly assetBucketName?: string;

  /**
   * The synthesizer of the stacks that copy the file assets, one in each target region.
   *
   * @default - one like that of the set's stack
   */
  readonly assetSynthesizer?: IReusableStackSynthesizer;

  /**
   * Any text. Changing it updates every stack instance, so that each reads its SSM parameters again. A cluster in the
   * template then gets its region's newest AMI release.
   *
   * @default - instances are updated only when the set changes
   */
  readonly revision?: string;

  /**
   * What happens to the StackSet, its stack instances and the role that it created when you remove it from its stack.
   *
   * @default RemovalPolicy.DESTROY
   */
  readonly removalPolicy?: RemovalPolicy;
}
