import { Peer, Port } from 'aws-cdk-lib/aws-ec2';
import { AccessEntryType, type AccessOptions, AccessPolicy } from '../../eks/access';
import type { CapabilityType } from '../../eks/capability';
import type { OwnedCluster } from '../owned-cluster';
import { at, type Place } from '../report';
import type { ClusterConfig } from '../schema/cluster';
import type { accessPolicies } from '../schema/values';
import type { Decoded } from '../shapes';
import { attempt, type Context } from './context';
import { roleOptions, statementsOf } from './roles';

type IdentityMapping = NonNullable<ClusterConfig['iamIdentityMappings']>[number];

/** Who and what may use the cluster. */
export function addAccess(context: Context, cluster: OwnedCluster): void {
  const { config, report } = context;
  const groups = [...(config.managedNodeGroups ?? []), ...(config.nodeGroups ?? [])];
  const nodeRoles = groups.map((group) => group.iam?.instanceRoleARN);
  const grant = (place: Place, arn: string, options: AccessOptions): void => {
    if (!nodeRoles.includes(arn)) attempt(report, place, () => cluster.grantAccess(arn, options));
    else if (options.entryType?.startsWith('EC2_')) {
      report.note(place, 'A node group uses this role, so it has its access entry already.');
    } else report.error(place, 'A node group uses this role, and EKS gives a role one access entry. Use another role.');
  };
  for (const entry of config.accessConfig?.accessEntries ?? []) {
    grant(at(entry), entry.principalARN, {
      entryType: entry.type as AccessEntryType | undefined,
      username: entry.kubernetesUsername,
      kubernetesGroups: entry.kubernetesGroups,
      policies: policies(context, entry.accessPolicies),
    });
  }
  for (const mapping of config.iamIdentityMappings ?? []) {
    if (mapping.arn) grant(at(mapping), mapping.arn, entryFor(context, mapping));
    else report.enables(at(mapping, 'arn'), 'given', at(mapping));
  }
  for (const provider of config.identityProviders ?? []) {
    const { name, type: _type, issuerURL: issuerUrl, clientID: clientId, ...claims } = provider;
    attempt(report, at(provider), () => cluster.addIdentityProvider(name, { issuerUrl, clientId, ...claims }));
  }
  addCapabilities(context, cluster);
  addHybridNodes(context, cluster);
}

function policies({ report }: Context, list: Decoded<typeof accessPolicies> = []): AccessPolicy[] {
  return list.flatMap(({ policyARN, accessScope }) => {
    const namespaces = accessScope.namespaces?.length ? accessScope.namespaces : undefined;
    if ((accessScope.type === 'namespace') === (namespaces !== undefined)) {
      return AccessPolicy.of(policyARN, namespaces);
    }
    return report.error(at(accessScope), "Give namespaces with the type 'namespace', and only with it.") ?? [];
  });
}

/** CloudFormation cannot write the aws-auth ConfigMap, and an access entry does the same. */
function entryFor({ report }: Context, mapping: IdentityMapping): AccessOptions {
  const { username, groups = [] } = mapping;
  if (/:role\/AWSReservedSSO_/.test(mapping.arn!)) {
    report.error(
      at(mapping, 'arn'),
      "An access entry needs the role's whole ARN, with its aws-reserved/sso.amazonaws.com path.",
    );
  }
  if (groups.includes('system:nodes')) {
    return {
      entryType: groups.includes('eks:kube-proxy-windows') ? AccessEntryType.EC2_WINDOWS : AccessEntryType.EC2_LINUX,
    };
  }
  return {
    username,
    kubernetesGroups: groups.filter((group) => group !== 'system:masters'),
    policies: groups.includes('system:masters') ? [AccessPolicy.clusterAdmin()] : [],
  };
}

function addCapabilities(context: Context, cluster: OwnedCluster): void {
  const { config, report, imports } = context;
  for (const capability of config.capabilities ?? []) {
    const { name, type, roleArn, configuration, tags } = capability;
    if (roleArn) report.overrules(at(capability, 'roleArn'), at(capability));
    const options = {
      capabilityType: type as CapabilityType,
      role: imports.role(roleArn),
      roleOptions: roleArn
        ? undefined
        : roleOptions(context, {
            boundary: capability.permissionsBoundary,
            policyArns: capability.attachPolicyARNs,
            statements: statementsOf(report, capability, 'attachPolicy'),
          }),
      accessPolicies: policies(context, capability.accessPolicies),
      // The file's names are CloudFormation's.
      argoCd: configuration?.argocd && JSON.parse(JSON.stringify(configuration.argocd)),
      tags,
    };
    attempt(report, at(capability), () => cluster.addCapability(name, options));
  }
}

function addHybridNodes({ config, report }: Context, cluster: OwnedCluster): void {
  const remote = config.remoteNetworkConfig;
  if (!remote) return;
  const { provider, roleARN } = remote.iam ?? {};
  if (roleARN) {
    attempt(report, at(remote, 'iam'), () => cluster.grantAccess(roleARN, { entryType: AccessEntryType.HYBRID_LINUX }));
  } else if (provider === 'IRA') {
    report.unsupported(
      at(remote.iam!, 'provider'),
      'IAM Roles Anywhere is not set up from a file. Create the role, and give its roleARN.',
    );
  } else {
    cluster.addHybridNodeRole();
  }
  for (const range of [...remote.remoteNodeNetworks, ...(remote.remotePodNetworks ?? [])].flatMap(
    ({ cidrs }) => cidrs,
  )) {
    cluster.clusterSecurityGroup.addIngressRule(
      Peer.ipv4(range),
      Port.tcp(443),
      'The Kubernetes API from a remote network',
    );
  }
}
