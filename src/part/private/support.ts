import { PolicyDocument, type PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { CfnFunction } from 'aws-cdk-lib/aws-lambda';
import { CfnResource } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { inlineHandler } from '../../private/assets';
import { acknowledge, acknowledgeWildcards } from '../../private/findings';
import { allow } from '../../private/iam';
import { createLogGroup } from '../../private/logs';
import type { Part } from './part';

const FUNCTION_TIMEOUT_SECONDS = 120;
// Lambda tries a crashed invocation three times. Past that, no answer will come.
const SERVICE_TIMEOUT_SECONDS = 600;

export interface SupportProps {
  readonly clusterName: string;
  /** Names src/handlers/<handler>.lambda.ts. */
  readonly handler: string;
  /** The stacks that the function may read. */
  readonly stackArnPattern: string;
  /** What this kind of cluster needs besides the lookups that both have. It must not depend on the node groups. */
  readonly statements: PolicyStatement[];
}

/** The cluster's one Lambda function, which serves all its custom resources. The code is inline: there is no asset. */
export class Support extends Construct {
  public readonly clusterName: string;
  public readonly role: Role;
  /** Matches the ARNs of the cluster's stacks. */
  public readonly stackArnPattern: string;
  private readonly serviceToken: string;

  public constructor(
    public readonly part: Part,
    props: SupportProps,
  ) {
    super(part.scope, 'Default');
    this.clusterName = props.clusterName;
    this.stackArnPattern = props.stackArnPattern;

    const logs = createLogGroup(this, 'Logs');
    const statements = [
      allow(['logs:CreateLogStream', 'logs:PutLogEvents'], [logs.attrArn]),
      allow(['cloudformation:DescribeStacks', 'cloudformation:DescribeStackResource'], [props.stackArnPattern]),
      allow(
        ['autoscaling:DescribeAutoScalingGroups', 'ec2:DescribeImages', 'ec2:DescribeLaunchTemplateVersions'],
        ['*'],
      ),
      ...props.statements,
    ];
    this.role = new Role(this, 'Role', {
      assumedBy: new ServicePrincipal('lambda.amazonaws.com'),
      inlinePolicies: { Lookups: new PolicyDocument({ statements }) },
    });
    acknowledgeWildcards(
      this.role,
      statements,
      "The patterns cover this cluster's own resources, whose names are not known in advance; the wider ones are for Describe calls that take no resource, or that ask about one that is missing.",
    );

    const handler = new CfnFunction(this, 'Function', {
      description: 'Deploy-time lookups and guards of a Kubernetes cluster (cdk-kube-stacks)',
      ...inlineHandler(props.handler),
      role: this.role.roleArn,
      memorySize: 512,
      timeout: FUNCTION_TIMEOUT_SECONDS,
      loggingConfig: { logGroup: logs.ref },
    });
    handler.node.addDependency(this.role);
    acknowledge(handler, {
      'AwsSolutions-L1': 'The runtime is a supported long-term release that the bundled code is tested on.',
    });
    this.serviceToken = part.share('ServiceToken', handler.attrArn);
  }

  /** A custom resource that this function serves. */
  public request(scope: Construct, id: string, type: string, properties: object): CfnResource {
    return new CfnResource(scope, id, {
      type,
      properties: { ServiceToken: this.serviceToken, ServiceTimeout: SERVICE_TIMEOUT_SECONDS, ...properties },
    });
  }
}
