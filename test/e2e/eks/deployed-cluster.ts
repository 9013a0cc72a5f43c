import { rmSync } from 'node:fs';
import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { CloudFormation, paginateDescribeStacks, type Stack as StackState } from '@aws-sdk/client-cloudformation';
import { EKS, type Nodegroup, paginateListNodegroups } from '@aws-sdk/client-eks';
import { App, Stack } from 'aws-cdk-lib/core';
import { EksCluster, type EksClusterProps, KubernetesVersion, type NodeGroupOptions, StackLayout } from '../../../src';
import { NODE_GROUP_LABEL } from '../../../src/contract/deployed';
import { assemblyFolder, tryCdk } from '../../support/cdk';
import type { Emulator } from '../../support/emulator';
import { groupHistory } from '../../support/emulator-eks';
import type { RunResult } from '../../support/run';

export const CLUSTER = 'Cluster';
export const ADMIN = 'arn:aws:iam::111111111111:role/Admin';

/** A user's app, which a test edits between runs of the CDK CLI, and what the emulator says became of it. */
export class DeployedCluster {
  groups: Record<string, NodeGroupOptions> = {};
  /** Props that need constructs of their own. */
  propsIn?: (app: App) => Partial<EksClusterProps>;
  /** Anything else that the app does. */
  extra?: (cluster: EksCluster, app: App) => void;
  readonly eks: EKS;
  readonly cloudFormation: CloudFormation;

  constructor(
    readonly aws: Emulator,
    public props: Partial<EksClusterProps> = {},
  ) {
    this.eks = aws.client(EKS);
    this.cloudFormation = aws.client(CloudFormation);
  }

  private synthesize(): string {
    const app = new App({ outdir: assemblyFolder() });
    const scope = this.props.layout === StackLayout.INLINE ? new Stack(app, 'Inline') : app;
    const defaults = { version: KubernetesVersion.V1_35, clusterName: CLUSTER, adminRoleArns: [ADMIN] };
    const cluster = new EksCluster(scope, 'Cluster', { ...defaults, ...this.props, ...this.propsIn?.(app) });
    for (const [name, options] of Object.entries(this.groups)) cluster.addNodeGroup(name, options);
    this.extra?.(cluster, app);
    return app.synth().directory;
  }

  async cdk(...args: string[]): Promise<RunResult> {
    const app = this.synthesize();
    try {
      return await tryCdk(this.aws, args, { app });
    } finally {
      rmSync(app, { recursive: true });
    }
  }

  /** Returns the CLI's output. */
  async deploy(...args: string[]): Promise<string> {
    const { status, output } = await this.cdk('deploy', ...args, '--require-approval', 'never');
    if (status !== 0) throw new Error(`cdk deploy failed:\n${output}`);
    return output;
  }

  /** Expects a failure, and returns the CLI's output. */
  async failedDeploy(...args: string[]): Promise<string> {
    const { status, output } = await this.cdk('deploy', ...args, '--require-approval', 'never');
    if (status === 0) throw new Error(`cdk deploy should have failed:\n${output}`);
    return output;
  }

  async stacks(): Promise<StackState[]> {
    const found: StackState[] = [];
    for await (const page of paginateDescribeStacks({ client: this.cloudFormation }, {})) found.push(...page.Stacks);
    return found.filter((stack) => stack.StackName !== 'CDKToolkit');
  }

  async stack(id: string): Promise<StackState> {
    return (await this.cloudFormation.describeStacks({ StackName: `${CLUSTER}-${id}` })).Stacks[0];
  }

  async output(id: string, key: string): Promise<string> {
    return (await this.stack(id)).Outputs.find((output) => output.OutputKey === key).OutputValue;
  }

  /** When CloudFormation last worked on each resource of every stack. */
  async stamps(): Promise<Record<string, number>> {
    const stamps: Record<string, number> = {};
    for (const { StackName } of await this.stacks()) {
      const { StackResources } = await this.cloudFormation.describeStackResources({ StackName });
      for (const resource of StackResources) {
        stamps[`${StackName}/${resource.LogicalResourceId}`] = resource.Timestamp.getTime();
      }
    }
    return stamps;
  }

  /** The resources that CloudFormation works on during `action`, as `<stack>/<logical id>`. */
  async touchedBy(action: () => Promise<unknown>): Promise<string[]> {
    const before = await this.stamps();
    await action();
    const after = await this.stamps();
    return Object.keys({ ...before, ...after })
      .filter((key) => before[key] !== after[key])
      .sort();
  }

  /** Why resources have failed lately, in nested stacks too. */
  async failures(): Promise<string[]> {
    const reasons: string[] = [];
    for (const { StackName } of await this.stacks()) {
      const { StackEvents } = await this.cloudFormation.describeStackEvents({ StackName });
      reasons.push(
        ...StackEvents.filter((event) => event.ResourceStatus.endsWith('_FAILED')).map(
          (event) => event.ResourceStatusReason,
        ),
      );
    }
    return reasons;
  }

  async controlPlane() {
    return (await this.eks.describeCluster({ name: CLUSTER })).cluster;
  }

  async addonVersions(): Promise<Record<string, string>> {
    const versions: Record<string, string> = {};
    for (const addonName of (await this.eks.listAddons({ clusterName: CLUSTER })).addons) {
      versions[addonName] = (await this.eks.describeAddon({ clusterName: CLUSTER, addonName })).addon.addonVersion;
    }
    return versions;
  }

  /** The live managed groups, by the names that the app gave them. */
  async liveGroups(): Promise<Record<string, Nodegroup>> {
    const groups: Record<string, Nodegroup> = {};
    for await (const page of paginateListNodegroups({ client: this.eks }, { clusterName: CLUSTER })) {
      for (const nodegroupName of page.nodegroups) {
        const { nodegroup } = await this.eks.describeNodegroup({ clusterName: CLUSTER, nodegroupName });
        const name = nodegroup.labels[NODE_GROUP_LABEL];
        if (groups[name]) throw new Error(`EKS has two groups for ${name}`);
        groups[name] = nodegroup;
      }
    }
    return groups;
  }

  async group(name: string): Promise<Nodegroup> {
    return (await this.liveGroups())[name];
  }

  /** The release of each roll that the group has been through. */
  async rolls(name: string): Promise<string[]> {
    const history = await groupHistory(this.aws, CLUSTER, (await this.group(name)).nodegroupName);
    return history.filter(({ change }) => change === 'roll').map(({ release }) => release);
  }

  /** Does what the cluster autoscaler does. */
  async autoscale(name: string, DesiredCapacity: number): Promise<void> {
    const AutoScalingGroupName = (await this.group(name)).resources.autoScalingGroups[0].name;
    await this.aws.client(AutoScaling).setDesiredCapacity({ AutoScalingGroupName, DesiredCapacity });
  }
}
