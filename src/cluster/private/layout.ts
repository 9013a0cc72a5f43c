import { Aws, type Environment, NestedStack, Stack, type StackProps } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { type Owner as StackOwner, stackDescription, stackTags } from '../../contract/deployed';
import { nameOfPart, partId, partName, type PartRole } from '../../contract/manifest';
import type { NodeGroup } from '../../node-group/node-group';
import type { NodeGroupOptions } from '../../node-group/node-group-options';
import type { Part, PartIdentity } from '../../part/private/part';
import { InlinePart, NestedPart, SeparatePart } from '../../part/private/parts';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { regionalArn } from '../../private/iam';
import { stackNameSegment } from '../../private/names';
import type { ICluster } from '../cluster-interface';
import { StackLayout } from '../stack-layout';
import { ControlPlaneStack, EtcdStack, NetworkStack, NodeGroupStack } from '../stacks';
import { claimName } from './claim-name';

type BuildNodeGroup = (part: Part) => NodeGroup;
type Owner = ICluster & Construct;

/** Decides what holds each part of a cluster. Nothing else asks which layout is in use. */
export abstract class Layout {
  public static of(cluster: Owner, kind: StackLayout, env: Environment | undefined, attachment?: string): Layout {
    if (kind === StackLayout.INLINE) return new InlineLayout(cluster, env, attachment);
    if (!isKnown(cluster.clusterName)) {
      fail(cluster, 'clusterName names the stacks, so it cannot be a token; write it out, or use StackLayout.INLINE');
    }
    claimName(cluster, env, attachment);
    return new (kind === StackLayout.NESTED ? NestedLayout : SeparateLayout)(cluster, env, attachment);
  }

  /** Whether a failure in one part rolls the others back too. */
  public abstract readonly sharedRollback: boolean;
  public readonly parts: Part[] = [];

  public constructor(
    protected readonly cluster: Owner,
    protected readonly env: Environment | undefined,
    public readonly attachment?: string,
  ) {}

  /** The stacks whose status and resources the cluster's function may read. */
  public get stackArnPattern(): string {
    return regionalArn('cloudformation', `stack/${this.stackName('')}*`);
  }

  /** `name` is that of a workload or a node pool. */
  public addPart(role: Exclude<PartRole, 'node-group'>, name?: string): Part {
    return this.register(this.createPart({ id: partId(role, name), ...partName(role, name) }));
  }

  public addNodeGroup(name: string, _options: NodeGroupOptions, build: BuildNodeGroup): NodeGroup {
    return build(this.register(this.createPart(nodeGroupIdentity(name))));
  }

  public nodeGroupStackProps(name: string): StackProps {
    return fail(
      this.cluster,
      `a NodeGroupStack is a top-level stack, which needs StackLayout.SEPARATE; call addNodeGroup('${name}') instead`,
    );
  }

  public adoptNodeGroupStack(stack: Stack, name: string): Part {
    const identity = nodeGroupIdentity(name);
    return this.register(new SeparatePart(identity, this.tagged(stack, identity.role, name), this.cluster.clusterName));
  }

  protected abstract createPart(identity: PartIdentity): Part;

  protected stackName(id: string): string {
    const prefix = stackNameSegment(this.cluster.clusterName, 40);
    const rest = this.attachment ? `${this.attachment}-${stackNameSegment(id, 60)}` : stackNameSegment(id, 80);
    return `${/^[A-Za-z]/.test(prefix) ? '' : 'k'}${prefix}-${rest}`;
  }

  protected stackProps(id: string): StackProps {
    return { env: this.env, stackName: this.stackName(id), description: this.description(id) };
  }

  protected description(id: string): string {
    return stackDescription(this.owner, id);
  }

  protected tagged<T extends Stack>(stack: T, role: PartRole | 'root', name?: string): T {
    for (const [key, value] of Object.entries(stackTags(this.owner, role, name))) stack.addStackTag(key, value);
    return stack;
  }

  private get owner(): StackOwner {
    return { cluster: this.cluster.clusterName, attachment: this.attachment };
  }

  private register(part: Part): Part {
    this.parts.push(part);
    return part;
  }
}

function nodeGroupIdentity(name: string): PartIdentity {
  return { id: partId('node-group', name), role: 'node-group', nodeGroup: name };
}

const STACK_CLASSES: Partial<Record<PartRole, typeof Stack>> = {
  network: NetworkStack,
  etcd: EtcdStack,
  'control-plane': ControlPlaneStack,
};

class SeparateLayout extends Layout {
  public readonly sharedRollback = false;

  public addNodeGroup(name: string, options: NodeGroupOptions): NodeGroup {
    const props = { ...options, cluster: this.cluster, nodeGroupName: name };
    return new NodeGroupStack(this.cluster, nodeGroupIdentity(name).id, props).nodeGroup;
  }

  public nodeGroupStackProps(name: string): StackProps {
    // The cluster's other stacks report usage. Here it would slow synthesis, and change every group's stack with each CDK release.
    return { ...this.stackProps(nodeGroupIdentity(name).id), analyticsReporting: false };
  }

  protected createPart(identity: PartIdentity): Part {
    const stack = new (STACK_CLASSES[identity.role] ?? Stack)(this.cluster, identity.id, this.stackProps(identity.id));
    return new SeparatePart(
      identity,
      this.tagged(stack, identity.role, nameOfPart(identity)),
      this.cluster.clusterName,
    );
  }
}

class NestedLayout extends Layout {
  public readonly sharedRollback = true;
  private readonly root = this.tagged(new Stack(this.cluster, 'Root', this.stackProps('Root')), 'root');

  protected createPart(identity: PartIdentity): Part {
    const stack = new NestedStack(this.root, identity.id, { description: this.description(identity.id) });
    return new NestedPart(identity, this.tagged(stack, identity.role, nameOfPart(identity)), this.root);
  }
}

class InlineLayout extends Layout {
  public readonly sharedRollback = true;

  public get stackArnPattern(): string {
    return Aws.STACK_ID;
  }

  protected createPart(identity: PartIdentity): Part {
    if (!this.cluster.node.scopes.some(Stack.isStack)) {
      fail(
        this.cluster,
        "StackLayout.INLINE needs an enclosing stack; pass a Stack or a StackSet's template as the scope",
      );
    }
    return new InlinePart(identity, new Construct(this.cluster, identity.id));
  }
}
