import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { CloudFormation, paginateDescribeStacks, type Stack } from '@aws-sdk/client-cloudformation';
import { EKS } from '@aws-sdk/client-eks';
import { App } from 'aws-cdk-lib/core';
import { StackTag } from '../../../src/contract/deployed';
import { bootstrap } from '../../support/cdk';
import { type InProcessOptions, runCommand } from '../../support/command';
import { Emulator } from '../../support/emulator';
import { setClusterAccess } from '../../support/emulator-eks';
import { KubeApiServer } from '../../support/kube-api-server';

export const CLUSTER = 'Prod';

/** An emulator, the current state of an app's code, and ways to read back what the command did. */
export class Site {
  aws!: Emulator;
  kube!: KubeApiServer;
  app = '';
  folder = '';

  /** Registers the hooks that start and stop the servers. */
  constructor({ kubernetes = false, workloads = false, bootstrapped = true } = {}) {
    beforeAll(async () => {
      this.folder = mkdtempSync(join(tmpdir(), 'site-'));
      const startAws = async () => {
        this.aws = await Emulator.start();
        if (bootstrapped) await bootstrap(this.aws);
      };
      await Promise.all([
        startAws(),
        kubernetes && KubeApiServer.start({ workloads }).then((kube) => (this.kube = kube)),
      ]);
    });
    afterEach(() => this.aws.clearFaults());
    afterAll(async () => {
      await Promise.all([this.aws?.stop(), this.kube?.stop()]);
      rmSync(this.folder, { recursive: true, force: true });
    });
  }

  get env() {
    return { ...this.aws.env, ...this.kube?.env, CDK_HOME: join(this.folder, 'cdk-home') };
  }

  /** Replaces the code. */
  write(declare: (app: App) => void): void {
    const app = new App({ outdir: mkdtempSync(join(this.folder, 'assembly-')) });
    declare(app);
    this.app = app.synth().directory;
  }

  attempt(line: string, options: InProcessOptions = {}) {
    return runCommand([...line.split(' '), '--app', this.app], { ...options, env: { ...this.env, ...options.env } });
  }

  /** Fails the test with the command's output unless it exits with `exitCode`. */
  async run(line: string, exitCode = 0, options?: InProcessOptions) {
    const result = await this.attempt(line, options);
    if (result.exitCode !== exitCode) {
      throw new Error(`'${line}' exited with ${result.exitCode}:\n${result.stderr.slice(-3000)}`);
    }
    return result;
  }

  async json(line: string) {
    return JSON.parse((await this.run(`${line} --output json`)).stdout);
  }

  /** The cluster's stacks, by the word that targets each. */
  async stacks(): Promise<Record<string, Stack>> {
    const found: Record<string, Stack> = {};
    for await (const { Stacks = [] } of paginateDescribeStacks({ client: this.aws.client(CloudFormation) }, {})) {
      for (const stack of Stacks) {
        const tag = (key: string) => stack.Tags?.find(({ Key }) => Key === key)?.Value;
        const [workload, pool] = [tag(StackTag.WORKLOAD), tag(StackTag.NODE_POOL)];
        const prefixed = workload ? `workload:${workload}` : pool && `pool:${pool}`;
        if (tag(StackTag.CLUSTER) === CLUSTER) {
          found[prefixed ?? tag(StackTag.NODE_GROUP) ?? tag(StackTag.ROLE)!] = stack;
        }
      }
    }
    return found;
  }

  async parts(): Promise<string[]> {
    return Object.keys(await this.stacks())
      .filter((word) => word !== 'root')
      .sort();
  }

  async untilStatus(word: string, status: string): Promise<void> {
    while ((await this.stacks())[word]?.StackStatus !== status) await setTimeout(100);
  }

  /** The parts whose template, parameters, tags, outputs or resources differ after `action`. */
  async changedBy(action: () => Promise<unknown>): Promise<string[]> {
    const before = await this.fingerprints();
    await action();
    const after = await this.fingerprints();
    return Object.keys({ ...before, ...after })
      .filter((word) => before[word] !== after[word])
      .sort();
  }

  async group(name: string) {
    const { Outputs = [] } = (await this.stacks())[name];
    const output = (key: string) => Outputs.find(({ OutputKey }) => OutputKey === key)?.OutputValue;
    const nodegroupName = output('PhysicalName')!;
    const managed =
      output('GroupType') === 'managed'
        ? (await this.aws.client(EKS).describeNodegroup({ clusterName: CLUSTER, nodegroupName })).nodegroup
        : undefined;
    const AutoScalingGroupNames = [managed?.resources?.autoScalingGroups?.[0].name ?? nodegroupName];
    const [scaling] = (await this.aws.client(AutoScaling).describeAutoScalingGroups({ AutoScalingGroupNames }))
      .AutoScalingGroups!;
    return {
      managed,
      size: managed?.scalingConfig?.desiredSize ?? scaling.DesiredCapacity,
      imageId: scaling.Instances![0]?.ImageId,
      instances: scaling.Instances!.map(({ InstanceId }) => InstanceId!).sort(),
    };
  }

  /** Makes the real API server the EKS cluster's. */
  async connectKubernetes(
    acceptsToken: KubeApiServer['acceptsToken'] = (token) => token.startsWith('k8s-aws-v1.'),
  ): Promise<void> {
    this.kube.acceptsToken = acceptsToken;
    const certificateAuthority = Buffer.from(this.kube.certificateAuthority, 'base64').toString();
    await setClusterAccess(this.aws, CLUSTER, { endpoint: this.kube.endpoint, certificateAuthority });
  }

  /** Registers the group's instances as nodes, each with a pod `on-<instance>` labelled `app: <group>`. */
  async join(name: string): Promise<string[]> {
    const { instances } = await this.group(name);
    for (const instance of instances) {
      await this.kube.addNode(instance);
      await this.kube.addPod(`on-${instance}`, instance, { labels: { app: name } });
    }
    return instances;
  }

  private async fingerprints(): Promise<Record<string, string>> {
    const client = this.aws.client(CloudFormation);
    const { root, ...parts } = await this.stacks();
    const entries = Object.entries(parts).map(async ([word, { StackId: StackName, Parameters, Tags, Outputs }]) => {
      const { TemplateBody } = await client.getTemplate({ StackName });
      const { StackResources = [] } = await client.describeStackResources({ StackName });
      const resources = StackResources.map((resource) => [resource.PhysicalResourceId, resource.Timestamp]);
      return [word, JSON.stringify([StackName, TemplateBody, Parameters, Tags, Outputs, resources])];
    });
    return Object.fromEntries(await Promise.all(entries));
  }
}
