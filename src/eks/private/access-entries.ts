import { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import { type CfnResource, Lazy } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { keyFor } from '../../private/rendering';
import { checkTags, tagList } from '../../private/tags';
import { AccessEntryType, type AccessOptions, type AccessPolicy } from '../access';
import type { EksContext } from './context';

/** The access entries of one part. A principal has one, to which later grants add. */
export class AccessEntries {
  public constructor(
    private readonly scope: Construct,
    private readonly context: Pick<EksContext, 'clusterName' | 'nodeEntryTags'>,
    /** The cluster, when it is in the same part. */
    private readonly cluster?: CfnResource,
  ) {}

  public grant(principalArn: string, options: AccessOptions): CfnAccessEntry {
    // Named after the principal, since an entry under a new logical id would collide with the old one.
    const id = `Access${keyFor(this.scope, principalArn)}`;
    const existing = this.scope.node.tryFindChild(id) as AccessEntry | undefined;
    const entry = existing ?? new AccessEntry(this.scope, id, this.context.clusterName, principalArn);
    if (this.cluster) entry.resource.addResourceDependency(this.cluster);
    entry.add(options);
    const { type = AccessEntryType.STANDARD, cdkTagManager } = entry.resource;
    if (type !== AccessEntryType.STANDARD) this.context.nodeEntryTags.add(entry.resource, cdkTagManager.tagValues());
    return entry.resource;
  }
}

class AccessEntry extends Construct {
  public readonly resource: CfnAccessEntry;
  /** By policy name: the policy's ARN and its namespaces, or none for the whole cluster. */
  private readonly policies = new Map<string, Pick<AccessPolicy, 'policyArn' | 'namespaces'>>();
  private readonly groups = new Set<string>();

  public constructor(
    scope: Construct,
    id: string,
    clusterName: string,
    private readonly principalArn: string,
  ) {
    super(scope, id);
    if (isKnown(principalArn) && !/^arn:aws[a-z-]*:iam::\d{12}:(root|(role|user)\/[\w+=,.@/-]+)$/.test(principalArn)) {
      fail(
        scope,
        `'${principalArn}' is not the ARN of an IAM role or user; write it as 'arn:aws:iam::111111111111:role/Admin', and not as a session's ARN`,
      );
    }
    this.resource = new CfnAccessEntry(this, 'Default', {
      clusterName,
      principalArn,
      accessPolicies: Lazy.any({ produce: () => this.renderPolicies() }, { omitEmptyArray: true }),
      kubernetesGroups: Lazy.list({ produce: () => [...this.groups] }, { omitEmpty: true }),
    });
  }

  public add(options: AccessOptions): void {
    const { policies = [], kubernetesGroups = [] } = options;
    const reserved = kubernetesGroups.find((group) => group.startsWith('system:'));
    if (reserved) {
      fail(
        this,
        `kubernetesGroups has '${reserved}', but EKS refuses groups that start with 'system:'; in place of system:masters, grant AccessPolicy.clusterAdmin()`,
      );
    }
    checkTags(this, 'tags', options.tags);
    this.resource.type = this.agreed('entryType', this.resource.type, options.entryType);
    this.resource.username = this.agreed('username', this.resource.username, options.username);
    tagList(options.tags)?.forEach(({ key, value }) => this.resource.cdkTagManager.setTag(key, value));
    kubernetesGroups.forEach((group) => this.groups.add(group));
    for (const { policyArn, namespaces } of policies) {
      // EKS associates a policy once, so its scopes are joined.
      const name = policyArn.replace(/^.*\//, '');
      const earlier = this.policies.has(name) ? this.policies.get(name)?.namespaces : [];
      this.policies.set(name, {
        policyArn,
        namespaces: earlier && namespaces && [...new Set([...earlier, ...namespaces])],
      });
    }

    const { type = AccessEntryType.STANDARD, username } = this.resource;
    const grants =
      this.groups.size > 0 || username !== undefined || (this.policies.size > 0 && type !== AccessEntryType.EC2);
    if (type !== AccessEntryType.STANDARD && grants) {
      fail(
        this,
        `the access entry of ${this.principalArn} has the type ${type}, which takes no ${type === AccessEntryType.EC2 ? '' : 'policies, '}groups or username; leave them out`,
      );
    }
  }

  private agreed(prop: string, earlier: string | undefined, given: string | undefined): string | undefined {
    if (earlier !== undefined && given !== undefined && earlier !== given) {
      fail(
        this,
        `${this.principalArn} is granted access with both the ${prop} '${earlier}' and '${given}', but it can have only one access entry; use the same ${prop} in both`,
      );
    }
    return given ?? earlier;
  }

  private renderPolicies(): CfnAccessEntry.AccessPolicyProperty[] {
    return [...this.policies.values()].map(({ policyArn, namespaces }) => ({
      policyArn,
      accessScope: { type: namespaces ? 'namespace' : 'cluster', namespaces },
    }));
  }
}
