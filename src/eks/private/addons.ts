import { CfnAddon } from 'aws-cdk-lib/aws-eks';
import { Stack } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import type { Layout } from '../../cluster/private/layout';
import { omit } from '../../common/records';
import { addonLockKey, isBuildOf, partialAddonVersion } from '../../contract/addon-versions';
import { addonOutput, AddonsOutput } from '../../contract/deployed';
import type { AddonManifest } from '../../contract/manifest';
import { type AddonVersionRequest, ResourceType } from '../../contract/requests';
import type { Part } from '../../part/private/part';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { shortHash } from '../../private/names';
import { renderedProperties, whenRendering } from '../../private/rendering';
import { checkTags, tagList } from '../../private/tags';
import { checkSuppliedRole } from '../../roles/private/roles';
import type { AddonOptions } from '../workload-options';
import type { EksContext } from './context';
import { createServiceAccountRole, existingOidcProvider, podRole } from './pod-roles';

export const DEFAULT_ADDONS = ['vpc-cni', 'kube-proxy', 'eks-pod-identity-agent', 'coredns'];
const PER_NODE = ['vpc-cni', 'kube-proxy', 'eks-pod-identity-agent', 'eks-node-monitoring-agent'];
export const VITAL_ADDONS = ['vpc-cni', 'kube-proxy', 'coredns'];

export interface AddonsProps {
  readonly context: EksContext;
  readonly layout: Layout;
  readonly nodeSupport: Home;
  readonly minor: string;
  readonly locked: boolean;
  readonly defaults: string[];
}

interface Home {
  readonly part: Part;
  readonly scope: Construct;
}

interface Declared {
  readonly options: AddonOptions;
  readonly isDefault: boolean;
  readonly version?: string;
  readonly partialVersion?: string;
  /** Given when the add-on makes a service account role. */
  readonly issuerUrl?: string;
  resource?: CfnAddon;
  home?: Home;
}

/** Puts each add-on before or after the nodes. Those that need nodes wait until something can run them. */
export class Addons {
  private readonly declared = new Map<string, Declared>();
  private readonly runners: Part[] = [];
  private readonly followers: Part[] = [];
  private afterNodes?: Home;
  private hasWindowsNodes = false;

  public constructor(private readonly props: AddonsProps) {
    props.nodeSupport.part.output(AddonsOutput.VERSION, props.minor);
    for (const name of props.defaults) this.declare(name, { options: {}, isDefault: true });
  }

  /** A default add-on may be declared once more, to give it settings. */
  public add(name: string, options: AddonOptions, issuerUrl?: string): void {
    const earlier = this.declared.get(name);
    if (earlier && !earlier.isDefault) {
      fail(this.props.nodeSupport.scope, `the add-on '${name}' is declared twice; merge the two`);
    }
    earlier?.home?.scope.node.tryRemoveChild(`Addon-${name}`);
    earlier?.home?.part.removeOutput(addonOutput(name));
    this.declare(name, { options, isDefault: false, issuerUrl });
  }

  public has(name: string): boolean {
    return this.declared.has(name);
  }

  public find(name: string): CfnAddon | undefined {
    return this.declared.get(name)?.resource;
  }

  /** Says that pods can run once this part exists. */
  public runAfter(part: Part): void {
    this.runners.push(part);
    this.afterNodes?.part.dependOn(part);
    this.placeAll();
  }

  /** Has a part wait until pods can run and find one another, whichever parts come to provide that. */
  public precede(follower: Part): void {
    this.followers.push(follower);
    this.placeAll();
  }

  /** Windows pods get no address unless the CNI is told to hand them out. */
  public supportWindows(): void {
    this.hasWindowsNodes = true;
    this.configure('vpc-cni');
  }

  public describe(): AddonManifest[] {
    return [...this.declared].map(([name, { options, version, partialVersion, home }]) => {
      const isOpen = options.version === undefined || partialVersion !== undefined;
      const unlocked = options.version === undefined ? 'default' : 'pinned';
      const policy = isOpen && this.props.locked ? 'locked' : unlocked;
      return { name, part: home?.part.identity.id, policy, version, partialVersion };
    });
  }

  private declare(name: string, addon: Declared): void {
    const { options } = addon;
    const { scope } = this.props.nodeSupport;
    if (!/^[A-Za-z0-9][A-Za-z0-9_-]{0,99}$/.test(name)) {
      fail(
        scope,
        `the add-on name ${JSON.stringify(name)} is not valid; use the name that EKS lists, such as 'aws-ebs-csi-driver'`,
      );
    }
    const partialVersion = partialAddonVersion(options.version);
    if (isKnown(options.version) && !partialVersion && !/^v\d+\.\d+\S*$/.test(options.version)) {
      fail(
        scope,
        `the add-on '${name}' has the version '${options.version}'; write it as '1.19.2' or 'v1.19.2-eksbuild.1', or leave it out for EKS's default`,
      );
    }
    checkSuppliedRole(scope, options, 'serviceAccountRole', 'serviceAccountRoleOptions');
    checkTags(scope, `tags of the add-on '${name}'`, options.tags);
    const version = partialVersion
      ? this.lockedBuild(name, partialVersion)
      : (options.version ?? this.lockedEntry(name));
    this.declared.set(name, { ...addon, version, partialVersion });
    this.placeAll();
  }

  private lockedEntry(key: string): string | undefined {
    const { locked, context, minor, nodeSupport } = this.props;
    return locked ? context.lock.entry(nodeSupport.scope, 'addons', minor, key) : undefined;
  }

  /** A recorded build applies even where the other add-ons are not locked. */
  private lockedBuild(name: string, partialVersion: string): string | undefined {
    const { context, minor, nodeSupport } = this.props;
    const key = addonLockKey(name, partialVersion);
    const build = this.lockedEntry(key) ?? context.lock.optionalEntry(nodeSupport.scope, 'addons', minor, key);
    if (build !== undefined && !isBuildOf(partialVersion, build)) {
      fail(
        nodeSupport.scope,
        `${context.lock.path} has ${build} for ${key}, which is not a build of that version; delete that entry and run 'kube-stacks lock'`,
      );
    }
    return build;
  }

  private placeAll(): void {
    for (const [name, addon] of this.declared) {
      if (addon.resource) continue;
      addon.home =
        (addon.options.beforeNodes ?? PER_NODE.includes(name)) ? this.props.nodeSupport : this.homeAfterNodes();
      if (addon.home) addon.resource = this.create(name, addon, addon.home);
      this.configure(name);
    }
    for (const follower of this.followers) follower.dependOn(this.afterNodes?.part, ...this.runners);
  }

  private homeAfterNodes(): Home | undefined {
    if (!this.afterNodes && this.runners.length > 0) {
      const { layout, context, nodeSupport, minor } = this.props;
      const part = layout.addPart('addons');
      part.dependOn(...this.runners, nodeSupport.part, context.controlPlane, context.support.part);
      part.output(AddonsOutput.VERSION, minor);
      this.afterNodes = { part, scope: new Construct(part.scope, 'Default') };
    }
    return this.afterNodes;
  }

  private create(name: string, { options, version, partialVersion, issuerUrl }: Declared, home: Home): CfnAddon {
    const { context, minor } = this.props;
    const scope = new Construct(home.scope, `Addon-${name}`);
    const request: Record<keyof AddonVersionRequest, unknown> = {
      ClusterName: context.clusterName,
      AddonName: name,
      KubernetesVersion: minor,
      PartialVersion: partialVersion,
      Settings: whenRendering(() => shortHash(JSON.stringify(omit(renderedProperties(addon), ['AddonVersion'])), 16)),
    };
    const addonVersion =
      version ??
      context.support
        .request(scope, 'Version', ResourceType.ADDON_VERSION, request)
        .getAtt(partialVersion ? 'Build' : 'Version')
        .toString();
    const identities = (options.podIdentities ?? []).map((identity, index) => ({
      serviceAccount: identity.serviceAccount,
      role: podRole(scope, `Role-${isKnown(identity.serviceAccount) ? identity.serviceAccount : index}`, identity),
    }));
    const { serviceAccountRoleOptions: roleOptions } = options;
    const ownRole =
      roleOptions && issuerUrl
        ? createServiceAccountRole(scope, existingOidcProvider(issuerUrl), roleOptions)
        : undefined;
    const addon: CfnAddon = new CfnAddon(scope, 'Resource', {
      clusterName: context.clusterName,
      addonName: name,
      addonVersion,
      resolveConflicts: options.conflicts,
      preserveOnDelete: options.preserveOnDelete ?? VITAL_ADDONS.includes(name),
      serviceAccountRoleArn: (ownRole ?? options.serviceAccountRole)?.roleArn,
      // EKS keeps the associations when the list is omitted, and deletes them when it is empty.
      podIdentityAssociations:
        options.podIdentities &&
        identities.map(({ serviceAccount, role }) => ({ serviceAccount, roleArn: role.roleArn })),
      tags: tagList(options.tags),
    });
    addon.node.addDependency(...identities.map(({ role }) => role).filter((role) => role.node.scope === scope));
    if (ownRole) addon.node.addDependency(ownRole);
    home.part.output(addonOutput(name), addonVersion);
    return addon;
  }

  private configure(name: string): void {
    const { resource, options } = this.declared.get(name) ?? {};
    const windows = name === 'vpc-cni' && this.hasWindowsNodes ? { enableWindowsIpam: 'true' } : undefined;
    if (resource && (windows || options?.configuration)) {
      resource.configurationValues = Stack.of(resource).toJsonString({ ...windows, ...options?.configuration });
    }
  }
}
