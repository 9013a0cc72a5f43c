import { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import { CfnPolicy, Policy, type PolicyStatement, type Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnFunction, type ILayerVersion } from 'aws-cdk-lib/aws-lambda';
import type { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { Aws, CfnResource, Stack } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { policyDocument } from '../../../contract/policy';
import { WorkloadSupportOutput, WorkloadType } from '../../../contract/workloads';
import type { Part } from '../../../part/private/part';
import { inlineHandler } from '../../../private/assets';
import { fail } from '../../../private/errors';
import { acknowledge, acknowledgeWildcards } from '../../../private/findings';
import { actionsOf, allow, regionalArn } from '../../../private/iam';
import { createLogGroup } from '../../../private/logs';
import { shortHash } from '../../../private/names';
import { createRole } from '../../../roles/private/roles';
import type { RoleOptions } from '../../../roles/role-options';
import { AccessPolicy } from '../../access';
import type { EksContext } from '../../private/context';

const FUNCTION_TIMEOUT_SECONDS = 900;
/** What a request may take beyond its own timeout: to be admitted, to give up on a call, and to undo a failure. */
const SERVICE_MARGIN_SECONDS = 300;
const ACCESS_CHECK_SECONDS = 60;
const WHY_WILDCARDS =
  'Any stack of the app may hold a manifest, assets are named by their hash, and the other calls take no resource.';

/** Lambda needs these to join a VPC, and they take no resource. */
const INTERFACE_ACTIONS = actionsOf({
  ec2: `CreateNetworkInterface DescribeNetworkInterfaces DescribeSubnets DeleteNetworkInterface
    AssignPrivateIpAddresses UnassignPrivateIpAddresses`,
});

export interface WorkloadSupportProps {
  readonly context: EksContext;
  readonly roleOptions?: RoleOptions;
  /** The function's subnets, if it joins the VPC. */
  readonly place: (scope: Construct) => string[] | undefined;
}

/** The function that talks to Kubernetes, and its access entry. The code is inline: there is no asset. */
export class WorkloadSupport extends Construct {
  public readonly role: Role;
  public readonly handler: CfnFunction;
  /** For a grant in another stack. */
  public readonly roleName: string;
  private readonly serviceToken: string;
  /** Once this exists, the function works. */
  private readonly ready: CfnResource;

  public constructor(
    public readonly part: Part,
    private readonly props: WorkloadSupportProps,
  ) {
    super(part.scope, 'Default');
    const { context } = props;
    const subnetIds = props.place(this);

    const logs = createLogGroup(this, 'Logs');
    this.role = createRole(this, 'Role', new ServicePrincipal('lambda.amazonaws.com'), [], props.roleOptions);
    const statements = [
      allow(['logs:CreateLogStream', 'logs:PutLogEvents'], [logs.attrArn]),
      allow(['eks:DescribeCluster'], [regionalArn('eks', `cluster/${context.clusterName}`)]),
      allow(['cloudformation:DescribeStacks'], [regionalArn('cloudformation', 'stack/*')]),
      allow(['s3:GetObject'], [`arn:${Aws.PARTITION}:s3:::cdk-*-assets-${Aws.ACCOUNT_ID}-${Aws.REGION}/*`]),
      ...(subnetIds ? [allow(INTERFACE_ACTIONS, ['*'])] : []),
    ];
    const policy = this.addPolicy('Policy', statements);

    this.handler = new CfnFunction(this, 'Function', {
      description: 'Applies manifests and Helm charts to a Kubernetes cluster (cdk-kube-stacks)',
      ...inlineHandler('workloads'),
      role: this.role.roleArn,
      memorySize: 1024,
      timeout: FUNCTION_TIMEOUT_SECONDS,
      loggingConfig: { logGroup: logs.ref },
      vpcConfig: subnetIds && { subnetIds, securityGroupIds: [context.securityGroupId] },
    });
    this.handler.node.addDependency(this.role, policy);
    acknowledge(this.handler, {
      'AwsSolutions-L1': 'The runtime is a supported long-term release that the bundled code is tested on.',
    });
    this.serviceToken = part.share('ServiceToken', this.handler.attrArn);
    this.roleName = part.share('RoleName', this.role.roleName);
    part.output(WorkloadSupportOutput.ROLE_ARN, this.role.roleArn, 'The role that applies manifests and charts');
    this.ready = this.handler;
    if (context.accessEntries) this.ready = this.createAccessEntry();
  }

  public get hasHelm(): boolean {
    return this.handler.layers !== undefined;
  }

  public useHelmLayer(layer: ILayerVersion): void {
    if (this.hasHelm) fail(this, 'useHelmLayer() is called twice, and the function runs one Helm; keep one call');
    this.handler.layers = [layer.layerVersionArn];
    // Here and not for each chart, so that adding a chart changes no other stack. Nodes may pull as much.
    const pull = [
      allow(['ecr:GetAuthorizationToken'], ['*']),
      allow(['ecr:BatchGetImage', 'ecr:GetDownloadUrlForLayer'], [`arn:${Aws.PARTITION}:ecr:*:*:repository/*`]),
    ];
    this.handler.node.addDependency(this.addPolicy('ChartPolicy', pull, 'A chart may be in any ECR repository.'));
  }

  /** Gives the function's role more to do. */
  public addPolicy(id: string, statements: PolicyStatement[], whyWildcards = WHY_WILDCARDS): Policy {
    const policy = new Policy(this, id, { roles: [this.role], statements });
    acknowledgeWildcards(policy, statements, whyWildcards);
    return policy;
  }

  /** A custom resource that this function serves, in any stack. */
  public request(scope: Construct, id: string, type: string, seconds: number, properties: object): CfnResource {
    const { clusterName, attachment } = this.props.context;
    const resource = new CfnResource(scope, id, {
      type,
      properties: {
        ServiceToken: this.serviceToken,
        ServiceTimeout: seconds + SERVICE_MARGIN_SECONDS,
        ClusterName: clusterName,
        Attachment: attachment,
        TimeoutSeconds: seconds,
        ...properties,
      },
    });
    // Any other stack follows this one as a whole, because it takes the function's ARN from it. One nested in it does not.
    if (isWithin(Stack.of(scope), Stack.of(this))) resource.addResourceDependency(this.ready);
    return resource;
  }

  /** Lets the function read an asset of `scope`. Only a bucket that the CDK did not name needs a grant. */
  public grantRead(scope: Construct, asset: Asset): void {
    const stack = Stack.of(scope);
    if (/^(\{"Fn::Sub":)?"cdk-[^-]+-assets-/.test(JSON.stringify(stack.resolve(asset.s3BucketName)))) return;
    const id = `AssetAccess${shortHash(this.node.path)}`;
    const statement = { Action: 's3:GetObject', Resource: asset.bucket.arnForObjects('*') };
    // One for each stack, in that stack: a role's policies have 10 KB in all.
    const policy =
      stack.node.tryFindChild(id) ??
      new CfnPolicy(stack, id, {
        policyName: `Assets${shortHash(stack.node.path)}`,
        roles: [this.roleName],
        policyDocument: policyDocument(statement),
      });
    scope.node.addDependency(policy);
  }

  private createAccessEntry(): CfnAccessEntry {
    const entry = new CfnAccessEntry(this, 'Access', {
      clusterName: this.props.context.clusterName,
      principalArn: this.role.roleArn,
      accessPolicies: [{ policyArn: AccessPolicy.clusterAdmin().policyArn, accessScope: { type: 'cluster' } }],
    });
    entry.addResourceDependency(this.request(this, 'AccessCheck', WorkloadType.ACCESS_CHECK, ACCESS_CHECK_SECONDS, {}));
    return entry;
  }
}

function isWithin(stack: Stack | undefined, outer: Stack): boolean {
  return stack !== undefined && (stack === outer || isWithin(stack.nestedStackParent, outer));
}
