import { AccountPrincipal, CompositePrincipal, type IPrincipal } from 'aws-cdk-lib/aws-iam';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import {
  App,
  Aws,
  CfnResource,
  CfnStackSet,
  CfnWaitConditionHandle,
  FeatureFlags,
  type ITaggable,
  Lazy,
  Stack,
  Stage,
  TagManager,
  TagType,
  Token,
} from 'aws-cdk-lib/core';
import { Construct, Dependable } from 'constructs';
import {
  DEFAULT_ADMINISTRATION_ROLE,
  DEFAULT_EXECUTION_ROLE,
  type PreferencesManifest,
  STACK_SET_FORMAT,
  STACK_SET_METADATA_TYPE,
  type StackSetManifest,
} from '../contract/stack-set';
import { fail, warn } from '../private/errors';
import { fitted } from '../private/names';
import { createAdministrationRole } from './private/administration-role';
import { SetAssets } from './private/assets';
import { capabilitiesOf } from './private/capabilities';
import { checkCollisions, type Claims } from './private/collisions';
import { warnOfFixedNames } from './private/fixed-names';
import { checkAdministrationRoleArn, checkRoleName, stackSetName } from './private/names';
import { checkOutsideAccess, logDeliveryStatements } from './private/outside-access';
import { checkedPreferences, regionOrderProblems } from './private/preferences';
import { Targets } from './private/targets';
import { SetTemplate } from './private/template';
import { boundaryProblems, limitProblems, parameterProblems } from './private/template-checks';
import { ValueEncoder } from './private/values';
import { StackSetDeployment, type StackSetProps, type StackSetTarget } from './props';

const MAX_TAGS = 50;
/** How the CDK marks a pipeline, which spares loading its module. */
const PIPELINE = Symbol.for('@aws-cdk/pipelines.PipelineBase');

/** A CloudFormation StackSet with self-managed permissions: one template, deployed to many accounts and regions. */
export class StackSet extends Construct implements ITaggable {
  /** The set's name in CloudFormation. */
  public readonly stackSetName: string;

  /** The role that CloudFormation assumes in the administrator account, which the execution roles have to trust. */
  public readonly administrationRoleArn: string;

  /** The role that has to exist in each target account. */
  public readonly executionRoleName: string;

  /** The set's tags. */
  public readonly tags: TagManager;

  private readonly props: StackSetProps;
  private readonly direct: boolean;
  private readonly contents: SetTemplate;
  /** The stack that stands for the administrator's account and region. */
  private readonly home: Stack;
  private readonly targets = new Targets(this);
  private readonly assets: SetAssets;
  private readonly preferences: PreferencesManifest;
  private readonly role?: CfnResource;
  private readonly madeRoleName?: string;
  private readonly resource?: CfnStackSet;

  constructor(scope: Construct, id: string, props: StackSetProps = {}) {
    super(scope, id);
    this.props = props;
    this.direct = props.deployment === StackSetDeployment.DIRECT;
    const inStack = this.node.scopes.some(Stack.isStack);
    this.checkProps(inStack);
    this.stackSetName = stackSetName(this, props.stackSetName, inStack);
    this.preferences = checkedPreferences(this, props.operationPreferences);
    this.tags = new TagManager(TagType.MAP, 'AWS::CloudFormation::StackSet', props.tags);

    // The template comes first in the tree, so that it is complete when anything that describes it is resolved.
    this.contents = new SetTemplate(this, 'Template', {
      home: () => this.home,
      addFileAsset: (asset) => this.assets.add(asset, this.administratorAccount),
      onPrepared: () => this.finish(),
      onSynthesized: () => this.forwardAnnotations(),
    });
    if (props.revision !== undefined) this.contents.addMetadata('KubeStacksRevision', props.revision);
    const stackName = fitted(this.stackSetName, '-Support', 128);
    this.home = inStack ? Stack.of(this) : new Stack(this, 'Support', { env: props.env, stackName });
    this.assets = new SetAssets(this, {
      setName: this.stackSetName,
      home: this.home,
      direct: this.direct,
      targets: this.targets,
      assetBucketName: props.assetBucketName,
      assetSynthesizer: props.assetSynthesizer,
    });

    const makesRole = this.direct ? props.administrationRoleName !== undefined : !props.administrationRoleArn;
    this.executionRoleName =
      props.executionRoleName ?? (makesRole ? fitted(this.stackSetName, '-Execution', 64) : DEFAULT_EXECUTION_ROLE);
    if (makesRole) {
      this.madeRoleName = props.administrationRoleName ?? fitted(this.stackSetName, '-Administration', 64);
      const roleScope = inStack ? this : this.home;
      this.role = createAdministrationRole(roleScope, this.madeRoleName, this.executionRoleName, this.targets);
    }
    // The CDK CLI refuses an app with no stack, and its validator a stack with no resource.
    if (!inStack && !makesRole) new CfnWaitConditionHandle(this.home, 'Placeholder');
    const resourceName = this.madeRoleName ?? DEFAULT_ADMINISTRATION_ROLE;
    this.administrationRoleArn =
      props.administrationRoleArn ??
      this.home.formatArn({ service: 'iam', region: '', resource: 'role', resourceName });

    if (!this.direct) this.resource = this.createResource();
    if (props.removalPolicy) {
      for (const resource of [this.resource, this.role]) resource?.applyRemovalPolicy(props.removalPolicy);
    }
    for (const target of props.targets ?? []) this.addTarget(target);
    const manifest = Lazy.uncachedString({ produce: () => JSON.stringify(this.manifest()) });
    this.home.node.addMetadata(STACK_SET_METADATA_TYPE, manifest);
    this.node.addValidation({ validate: () => this.problems() });
  }

  /** The scope for the set's contents. Its account and region are those of each instance. */
  public get template(): Stack {
    return this.contents;
  }

  /** The administrator account's id, for use inside the template. */
  public get administratorAccount(): string {
    return this.contents.input('AdministratorAccount', Aws.ACCOUNT_ID).valueAsString;
  }

  /** Every target account, for a condition in a policy. Add all targets before you read it. */
  public get targetAccounts(): string[] {
    return this.targets.accountsToGrant();
  }

  /** Every target account as one principal, as in `bucket.grantRead(set.targetPrincipal)`. Add all targets first. */
  public get targetPrincipal(): IPrincipal {
    return new CompositePrincipal(...this.targetAccounts.map((account) => new AccountPrincipal(account)));
  }

  /**
   * Lets CloudTrail, AWS Config and VPC flow logs deliver to a bucket outside the template, for every target account.
   * Add all targets first.
   */
  public grantLogDelivery(bucket: IBucket): void {
    for (const statement of logDeliveryStatements(bucket, this.targetAccounts)) {
      if (!bucket.addToResourcePolicy(statement).statementAdded) {
        fail(
          this,
          `${bucket.node.path} is imported, so this app cannot change its bucket policy; allow log delivery in the app that defines the bucket`,
        );
      }
    }
    // A trail checks the policy as it is created.
    if (bucket.policy) this.resource?.node.addDependency(bucket.policy);
  }

  /** Adds a stack in each of the accounts in each of the regions. */
  public addTarget(target: StackSetTarget): void {
    this.targets.add(target);
    this.assets.distribute();
  }

  private checkProps(inStack: boolean): void {
    const { env, administrationRoleArn, administrationRoleName, executionRoleName, description } = this.props;
    if (SetTemplate.around(this)) fail(this, "a StackSet cannot be inside another set's template; move it out");
    if (!inStack && !this.direct) {
      fail(this, 'a StackSet needs a stack to deploy it; create it in a Stack, or use StackSetDeployment.DIRECT');
    }
    if (inStack && env) {
      fail(this, "a StackSet inside a stack uses that stack's account and region; move env to the stack");
    }
    if (administrationRoleArn !== undefined && administrationRoleName !== undefined) {
      fail(this, 'administrationRoleArn uses an existing role and administrationRoleName makes one; keep one of them');
    }
    checkAdministrationRoleArn(this, administrationRoleArn);
    checkRoleName(this, 'administrationRoleName', administrationRoleName);
    checkRoleName(this, 'executionRoleName', executionRoleName);
    if (description !== undefined && (description === '' || description.length > 1024)) {
      fail(this, `description must have 1 to 1,024 characters, got ${description.length}`);
    }
    const settings = Object.values({ description, ...this.props.operationPreferences });
    if (this.direct && [...settings, ...settings.flat()].some((setting) => Token.isUnresolved(setting))) {
      fail(
        this,
        'description or operationPreferences holds a token, which StackSetDeployment.DIRECT cannot resolve; use plain values',
      );
    }
  }

  private createResource(): CfnStackSet {
    const { description, managedExecution, tags } = this.props;
    const pairs = (values: Record<string, string> = {}): CfnStackSet.ParameterProperty[] | undefined =>
      unlessEmpty(Object.entries(values).map(([parameterKey, parameterValue]) => ({ parameterKey, parameterValue })));
    const groups = (): CfnStackSet.StackInstancesProperty[] =>
      this.targets.all.map(({ accounts, regions, parameterOverrides }) => ({
        deploymentTargets: { accounts },
        regions,
        parameterOverrides: pairs(parameterOverrides),
      }));
    return new CfnStackSet(this, 'Resource', {
      stackSetName: this.stackSetName,
      description,
      permissionModel: 'SELF_MANAGED',
      administrationRoleArn: this.role?.getAtt('Arn').toString() ?? this.administrationRoleArn,
      executionRoleName: this.executionRoleName,
      // Never inline: this stack would resolve the template's dynamic references in the administrator account.
      templateUrl: Lazy.uncachedString({
        produce: ({ preparing }) =>
          preparing ? undefined : this.home.synthesizer.addFileAsset(this.contents.asset).httpUrl,
      }),
      capabilities: Lazy.uncachedList({
        produce: ({ preparing }) => (preparing ? undefined : unlessEmpty(capabilitiesOf(this.contents.rendered))),
      }),
      parameters: Lazy.uncachedAny({
        produce: ({ preparing }) => pairs({ ...(preparing ? {} : this.overriddenDefaults()), ...this.values() }),
      }),
      stackInstancesGroup: Lazy.uncachedAny({ produce: () => unlessEmpty(groups()) }),
      operationPreferences: this.props.operationPreferences && this.preferences,
      managedExecution: managedExecution === undefined ? undefined : { Active: managedExecution },
      tags: tags && Object.entries(tags).map(([key, value]) => ({ key, value })),
    });
  }

  private values(): Record<string, string> {
    return { ...this.contents.inputs, ...this.props.parameters };
  }

  /** An instance can override only a parameter that the set gives a value. */
  private overriddenDefaults(): Record<string, string> {
    const names = this.targets.all.flatMap(({ parameterOverrides = {} }) => Object.keys(parameterOverrides));
    return Object.fromEntries(names.map((name) => [name, String(this.contents.rendered.Parameters?.[name]?.Default)]));
  }

  private finish(): void {
    this.assets.inheritTags();
    if (this.direct) {
      // Encoding adds the outputs that the command reads, which has to happen before any stack is written.
      this.encodedValues();
      return;
    }
    const awaited = this.contents.node
      .findAll()
      .flatMap(({ node }) => node.dependencies)
      .flatMap((dependency) => Dependable.of(dependency).dependencyRoots)
      .filter((root) => !SetTemplate.around(root) && !this.node.scopes.includes(root))
      .flatMap(({ node }) => node.findAll().filter(CfnResource.isCfnResource));
    for (const resource of awaited) this.resource?.addResourceDependency(resource);
  }

  /** The CLI shows only the messages of stacks that it can deploy, unless the validation report carries them all. */
  private forwardAnnotations(): void {
    if (FeatureFlags.of(this).isEnabled('@aws-cdk/core:annotationsInValidationReport')) return;
    for (const { node } of this.contents.node.findAll()) {
      for (const { type, data } of node.metadata.filter((entry) => /^aws:cdk:(error|warning|info)$/.test(entry.type))) {
        this.home.node.addMetadata(type, `${node.path}: ${data}`);
      }
    }
  }

  private encodedValues(): Pick<
    StackSetManifest,
    'administrationRoleArn' | 'executionRoleName' | 'parameters' | 'tags' | 'targets'
  > {
    const encoder = new ValueEncoder(this, this.home, this.direct);
    const stated = !this.direct || this.role !== undefined;
    // Reading a made role's ARN from its stack shows that the stack has been deployed.
    const roleArn = this.direct && this.role ? this.role.getAtt('Arn').toString() : this.administrationRoleArn;
    return {
      administrationRoleArn: stated || this.props.administrationRoleArn ? encoder.text(roleArn) : undefined,
      executionRoleName: stated || this.props.executionRoleName ? encoder.text(this.executionRoleName) : undefined,
      parameters: encoder.record(this.values()),
      tags: encoder.record(this.tags.tagValues()),
      targets: this.targets.all.map(({ accounts, regions, parameterOverrides }) => ({
        accounts: encoder.list('accounts', accounts),
        regions: encoder.list('regions', regions),
        overrides: encoder.record(parameterOverrides),
      })),
    };
  }

  private manifest(): StackSetManifest {
    const { description, managedExecution } = this.props;
    return {
      format: STACK_SET_FORMAT,
      name: this.stackSetName,
      path: this.node.path,
      deployment: this.direct ? 'direct' : 'stack',
      templateFile: this.contents.templateFile,
      description: Token.isUnresolved(description) ? undefined : description,
      capabilities: capabilitiesOf(this.contents.rendered),
      ...this.encodedValues(),
      preferences: JSON.parse(
        JSON.stringify(this.preferences, (_, value) => (Token.isUnresolved(value) ? undefined : value)),
      ),
      managedExecution,
      assetStacks: this.assets.stacks.map(({ node }) => node.path),
      bootstrapQualifier: this.home.synthesizer.bootstrapQualifier,
    };
  }

  private problems(): string[] {
    const structural = boundaryProblems(this.contents, this.targets);
    if (structural.length > 0) return structural;
    warnOfFixedNames(this.contents, this.targets);
    this.warnOfPipeline();
    const tagCount = Object.keys(this.tags.tagValues()).length;
    return [
      ...limitProblems(this.contents.rendered),
      ...parameterProblems(this.contents.rendered, this.values(), this.targets, this.direct),
      ...checkOutsideAccess(this.contents, this.targets.accounts),
      ...regionOrderProblems(this.preferences, this.targets),
      ...(tagCount > MAX_TAGS
        ? [`the set has ${tagCount} tags, and CloudFormation allows ${MAX_TAGS}; remove some`]
        : []),
      ...this.collisions(),
    ];
  }

  /** Across the whole app, since stages share their accounts. */
  private collisions(): string[] {
    const sets = this.node.root.node.findAll().filter((other) => other instanceof StackSet);
    const earlier = sets.slice(0, sets.indexOf(this)).map((other) => other.claims());
    return checkCollisions(this.claims(), earlier);
  }

  private claims(): Claims {
    const assetRegions = this.assets.stacks.map(({ region }) => region);
    return { set: this, home: this.home, name: this.stackSetName, roleName: this.madeRoleName, assetRegions };
  }

  /** A pipeline synthesizes a stage before it records it, so any pipeline in the app may be this stage's. */
  private warnOfPipeline(): void {
    const stage = Stage.of(this);
    if (!this.direct || !stage || App.isApp(stage)) return;
    const pipeline = this.node.root.node.findAll().find((construct) => PIPELINE in construct);
    if (!pipeline) return;
    warn(
      this.home,
      'stackSetInPipeline',
      `${this.node.path} uses StackSetDeployment.DIRECT, so the pipeline ${pipeline.node.path} does not deploy it with the stage ` +
        `${stage.node.path}; use StackSetDeployment.STACK, or add a step that runs ` +
        `'kube-stacks stackset deploy ${this.node.path}'`,
    );
  }
}

function unlessEmpty<T>(list: T[]): T[] | undefined {
  return list.length > 0 ? list : undefined;
}
