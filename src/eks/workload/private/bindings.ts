import {
  CfnAccessEntry,
  CfnAddon,
  CfnCapability,
  CfnCluster,
  CfnFargateProfile,
  CfnPodIdentityAssociation,
} from 'aws-cdk-lib/aws-eks';
import type { CfnRole } from 'aws-cdk-lib/aws-iam';
import { CfnResource, Stack, Stage } from 'aws-cdk-lib/core';
import type { Construct, IConstruct } from 'constructs';
import type { BindingManifest } from '../../../contract/manifest';
import { isKnown } from '../../../private/checks';
import { fail, pathOf } from '../../../private/errors';
import { keyFor, referencedBy } from '../../../private/rendering';
import { topLevelStack } from '../../../private/stacks';
import type { EksClusterBase } from '../../eks-cluster-base';

type Resource = CfnAccessEntry | CfnPodIdentityAssociation;

/** Something that a cluster can have only one of. */
interface Slot {
  readonly key: string;
  /** Says that `other` has it already. */
  readonly taken: (other: string) => string;
}

/** The add-ons that are known to run in kube-system. The namespace of any other is known only to EKS. */
const IN_KUBE_SYSTEM = /^(vpc-cni|aws-.+-csi-driver)$/;

/** The pod identities, service accounts and access entries that constructs outside the cluster declare for it. */
export class Bindings {
  private readonly holders = new Map<string, Construct>();
  private readonly resources = new Map<Resource, Construct>();

  public constructor(private readonly cluster: EksClusterBase) {}

  public get hasPodIdentity(): boolean {
    return [...this.resources.keys()].some((resource) => resource instanceof CfnPodIdentityAssociation);
  }

  public add(construct: Construct, resource: Resource): void {
    for (const slot of this.slotsOf(resource)) this.take(construct, slot);
    if (this.resources.size === 0) this.cluster.node.addValidation({ validate: () => this.collisions() });
    this.resources.set(resource, construct);
    // The cluster's name is plain text, which orders nothing.
    const { cfnCluster } = this.cluster as { cfnCluster?: CfnCluster };
    if (cfnCluster) resource.node.addDependency(cfnCluster);
  }

  public addServiceAccount(construct: Construct, key: string): void {
    const taken = (other: string): string => `the service account ${key} is also declared by ${other}; keep one`;
    this.take(construct, { key: `service account ${key}`, taken });
  }

  /** Those in the user's stacks. The command finds the rest in the templates of the cluster's parts. */
  public describe(): BindingManifest[] | undefined {
    const described = [...this.resources]
      .filter(([resource]) => !this.cluster._workloads.partOf(resource))
      .map(([resource, construct]): BindingManifest => {
        const isEntry = resource instanceof CfnAccessEntry;
        return {
          type: isEntry ? 'AWS::EKS::AccessEntry' : 'AWS::EKS::PodIdentityAssociation',
          name: isEntry ? resource.principalArn : `${resource.namespace}/${resource.serviceAccount}`,
          path: construct.node.path,
          stackName: topLevelStack(resource).stackName,
          logicalIds: logicalIdsOf(resource),
        };
      });
    return described.length > 0 ? described : undefined;
  }

  private take(construct: Construct, { key, taken }: Slot): void {
    const holder = this.holders.get(key);
    if (holder) fail(construct, taken(pathOf(holder)));
    this.holders.set(key, construct);
  }

  /** Looks through the whole app, since methods of the cluster, node groups and plain L1s all make these too. */
  private collisions(): string[] {
    const others = this.cluster.node.root.node
      .findAll()
      .filter(CfnResource.isCfnResource)
      .filter((resource) => !this.resources.has(resource as Resource));
    return others.flatMap((other) =>
      this.slotsOf(other).flatMap(({ key, taken }) => {
        const holder = this.holders.get(key);
        return holder ? `${pathOf(holder)}: ${taken(pathOf(other))}` : [];
      }),
    );
  }

  private slotsOf(resource: CfnResource): Slot[] {
    const name = resource instanceof CfnCluster ? resource.name : (resource as Partial<Resource>).clusterName;
    if (name !== this.cluster.clusterName || !this.isBesideCluster(resource)) return [];
    if (resource instanceof CfnPodIdentityAssociation) {
      return [this.association(resource.namespace, resource.serviceAccount)];
    }
    if (resource instanceof CfnAddon && IN_KUBE_SYSTEM.test(resource.addonName)) {
      const identities = [resource.podIdentityAssociations ?? []].flat() as CfnAddon.PodIdentityAssociationProperty[];
      return identities.map(({ serviceAccount }) => this.association('kube-system', serviceAccount));
    }
    const principalArn = admittedBy(resource);
    return principalArn ? [this.entry(principalArn)] : [];
  }

  /** Another stage, account or region may have a cluster of the same name. */
  private isBesideCluster(resource: CfnResource): boolean {
    const [here, there] = [Stack.of(resource), Stack.of(this.cluster._dataPlane)];
    return here.environment === there.environment && Stage.of(here) === Stage.of(there);
  }

  private association(namespace: string, serviceAccount: string): Slot {
    const name = `${namespace}/${serviceAccount}`;
    return {
      key: `association ${keyFor(this.cluster._dataPlane, name)}`,
      taken: (other) =>
        `the service account ${name} also gets a pod identity from ${other}, and EKS allows it one; keep one, and grant to its role`,
    };
  }

  private entry(principalArn: string): Slot {
    const scope = this.cluster._dataPlane;
    const [source] = referencedBy(principalArn).filter(CfnResource.isCfnResource);
    const name = principalName(scope, principalArn, source);
    const shown = isKnown(principalArn) ? principalArn : source ? pathOf(source.node.scope!) : 'its principal';
    return {
      key: `entry ${name ?? keyFor(scope, principalArn)}`,
      taken: (other) =>
        `${shown} also gets an access entry from ${other}, and EKS allows it one; put all its policies in one place, or use another role`,
    };
  }
}

/** The principal that a resource gives an entry, or that EKS gives one because of it. */
function admittedBy(resource: CfnResource): string | undefined {
  if (resource instanceof CfnAccessEntry) return resource.principalArn;
  if (resource instanceof CfnFargateProfile) return resource.podExecutionRoleArn;
  if (resource instanceof CfnCapability) return resource.roleArn;
  if (!(resource instanceof CfnCluster)) return undefined;
  return (resource.computeConfig as CfnCluster.ComputeConfigProperty | undefined)?.nodeRoleArn;
}

/** The same for a principal whether it is given by ARN, by name, or as a role with a fixed name. */
function principalName(scope: IConstruct, arn: string, source: CfnResource | undefined): string | undefined {
  const accountOf = (construct: IConstruct): string => {
    const { account } = Stack.of(construct);
    return isKnown(account) ? account : 'own';
  };
  if (source) {
    const { roleName } = source as Partial<CfnRole>;
    const name: unknown = source.cfnResourceType === 'AWS::IAM::Role' && Stack.of(source).resolve(roleName);
    return typeof name === 'string' ? `${accountOf(source)} role ${name}` : undefined;
  }
  const resolved = Stack.of(scope).resolve(arn);
  const pseudo: Record<string, string> = { 'AWS::Partition': 'aws', 'AWS::AccountId': accountOf(scope) };
  const pieces: Array<string | { Ref: string }> = resolved['Fn::Join']?.[1] ?? [resolved];
  const text = pieces.map((piece) => (typeof piece === 'string' ? piece : (pseudo[piece.Ref] ?? '?'))).join('');
  return /^arn:[\w-]+:iam::(\w+):(role|user)\/(?:[^?]*\/)?([^?/]+)$/.exec(text)?.slice(1).join(' ');
}

/** From the top-level stack, through any nested ones. */
function logicalIdsOf(resource: CfnResource): string[] {
  const { stack } = resource;
  const above = stack.nestedStackResource ? logicalIdsOf(stack.nestedStackResource) : [];
  return [...above, stack.resolve(resource.logicalId)];
}
