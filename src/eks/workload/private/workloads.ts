import { CfnWaitConditionHandle, Stack } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { checkPartName } from '../../../cluster/private/validate';
import type { ControllerManifest } from '../../../contract/controllers';
import type { NodePoolManifest } from '../../../contract/node-pools';
import type { ContentManifest } from '../../../contract/workloads';
import type { Part } from '../../../part/private/part';
import { isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import { topLevelStack } from '../../../private/stacks';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { WorkloadFunctionOptions } from '../workload-function-options';
import { WorkloadSupport, type WorkloadSupportProps } from './support';

export interface WorkloadsProps extends Pick<WorkloadSupportProps, 'place'> {
  /** Absent when the user brings the VPC. */
  readonly network?: Part;
  readonly options?: WorkloadFunctionOptions;
}

/** A manifest or a chart. */
export interface Content {
  readonly construct: Construct;
  readonly described: Pick<ContentManifest, 'objects' | 'release'>;
  /** What it puts into the cluster. Two constructs may claim one key only with the same content. */
  readonly claims: Array<{ readonly key: string; readonly name: string; readonly content: string }>;
  /** The namespaces, as `namespace shop`, and the custom kinds, as `Widget.example.com`, that it declares and uses. */
  readonly provides: string[];
  readonly needs: string[];
}

/** What a cluster's app puts into it: the parts for that, and every manifest and chart wherever it is declared. */
export class Workloads {
  public readonly controllers: ControllerManifest[] = [];
  public readonly nodePools: NodePoolManifest[] = [];
  private readonly names = new Map<string, string>();
  private readonly poolNames = new Map<string, string>();
  private readonly parts: Part[] = [];
  private readonly own: Part[] = [];
  private readonly listeners: Array<(workload: Part) => void> = [];
  private readonly contents: Content[] = [];
  private readonly claimed = new Map<string, { readonly by: Construct; readonly content: string }>();
  /** For each content, those of its own stack that it has been put after. */
  private readonly after = new Map<Content, Content[]>();
  private existingSupport?: WorkloadSupport;

  public constructor(
    private readonly cluster: EksClusterBase,
    private readonly props: WorkloadsProps,
  ) {}

  /** Reading it adds the part. */
  public get support(): WorkloadSupport {
    if (!this.existingSupport) {
      const { _context: context, _layout: layout } = this.cluster;
      const { network, options, place } = this.props;
      const part = layout.addPart('workload-support');
      part.dependOn(context.controlPlane, network);
      this.existingSupport = new WorkloadSupport(part, { context, place, roleOptions: options?.roleOptions });
    }
    return this.existingSupport;
  }

  /** The subnets from which a function reaches the API, if it has to join the VPC. */
  public placeFunction(scope: Construct): string[] | undefined {
    return this.props.place(scope);
  }

  /** `isOwn` is false for a controller's workload. */
  public add(name: string, isOwn = true): Construct {
    this.checkNotBoth(name, isOwn);
    checkPartName(this.cluster, 'workload', name, this.names);
    this.names.set(name.toLowerCase(), name);
    const { _dataPlane: dataPlane, _context: context, _layout: layout } = this.cluster;
    const part = layout.addPart('workload', name);
    part.dependOn(dataPlane.part, context.controlPlane, this.props.network);
    dataPlane.addons.precede(part);
    this.parts.push(part);
    if (isOwn) {
      this.own.push(part);
      for (const listener of this.listeners) listener(part);
    }
    const scope = new Construct(part.scope, 'Default');
    // CloudFormation refuses a template with no resource.
    new CfnWaitConditionHandle(part.scope, 'Placeholder');
    return scope;
  }

  /** Tells the listener of every workload of the user's, whether it is added before this call or after. */
  public onOwnWorkload(listener: (workload: Part) => void): void {
    this.listeners.push(listener);
    for (const part of this.own) listener(part);
  }

  /** Adds the part of one of Karpenter's node pools. */
  public addPool(name: string, karpenter: Part): Part {
    if (isKnown(name) && !/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(name)) {
      fail(
        this.cluster,
        `node pool name ${JSON.stringify(name)} is not a Kubernetes name; use up to 63 lower-case letters, digits and '-', starting and ending with a letter or digit`,
      );
    }
    checkPartName(this.cluster, 'node pool', name, this.poolNames);
    this.poolNames.set(name, name);
    const { _context: context, _layout: layout } = this.cluster;
    const part = layout.addPart('node-pool', name);
    part.dependOn(karpenter, context.controlPlane, context.support.part, this.props.network);
    this.parts.push(part);
    return part;
  }

  /** The workload or the node pool that holds a construct, if one does. */
  public partOf(construct: Construct): Part | undefined {
    const { scopes } = construct.node;
    return this.parts.find(({ scope }) => scopes.includes(scope));
  }

  public register(content: Content): void {
    for (const { key, name, content: text } of content.claims) {
      const earlier = this.claimed.get(key);
      if (earlier && earlier.content !== text) {
        fail(
          content.construct,
          `${name} is also declared, differently, by ${earlier.by.node.path}; each deploy would undo the other, so keep one`,
        );
      }
      this.claimed.set(key, { by: content.construct, content: text });
    }
    this.partOf(content.construct)?.dependOn(this.support.part);
    for (const other of this.contents) {
      this.order(other, content);
      this.order(content, other);
    }
    this.contents.push(content);
  }

  /** Says which custom kinds a chart declares, which synthesis cannot see. */
  public addKinds(chart: Construct, kinds: string[]): void {
    const provider = this.contents.find(({ construct }) => construct === chart)!;
    provider.provides.push(...kinds);
    for (const other of this.contents) this.order(provider, other);
  }

  /** The other parts that declare a namespace or a custom kind that this one uses. */
  public providersOf(part: Part): Part[] {
    const own = this.contents.filter(({ construct }) => this.partOf(construct) === part);
    const provided = own.flatMap(({ provides }) => provides);
    const needs = own.flatMap((content) => content.needs).filter((key) => !provided.includes(key));
    const providers = this.contents.filter(({ provides }) => provides.some((key) => needs.includes(key)));
    return [...new Set(providers.flatMap(({ construct }) => this.partOf(construct) ?? []))];
  }

  public describe(): ContentManifest[] | undefined {
    if (this.contents.length === 0) return undefined;
    return this.contents.map(({ construct, described }) => ({
      path: construct.node.path,
      part: this.partOf(construct)?.identity.id,
      stackName: topLevelStack(construct).stackName,
      ...described,
    }));
  }

  private checkNotBoth(name: string, isOwn: boolean): void {
    const key = String(name).toLowerCase();
    const isClash = isOwn ? this.controllers.some((each) => each.name === key) : this.names.has(key);
    if (!isClash) return;
    fail(
      this.cluster,
      `addWorkload('${isOwn ? name : this.names.get(key)}') has the name of the workload in which the library installs ${key}; keep only one if yours installs it too, and otherwise rename yours`,
    );
  }

  /**
   * Puts what uses a namespace or a custom kind after what declares it. A stack of the user's is not ordered against
   * any other, since that could make a circle with its references.
   */
  private order(provider: Content, user: Content): void {
    if (!provider.provides.some((key) => user.needs.includes(key) && !user.provides.includes(key))) return;
    const [first, second] = [this.partOf(provider.construct), this.partOf(user.construct)];
    if (first && second && first !== second) {
      if (!first.follows(second)) second.dependOn(first);
    } else if (Stack.of(provider.construct) === Stack.of(user.construct) && !this.follows(provider, user)) {
      user.construct.node.addDependency(provider.construct);
      this.after.set(user, [...(this.after.get(user) ?? []), provider]);
    }
  }

  private follows(content: Content, other: Content): boolean {
    return (this.after.get(content) ?? []).some((each) => each === other || this.follows(each, other));
  }
}
