import { Annotation, namesIn } from '../../contract/annotations';
import {
  count,
  document,
  flag,
  ignored,
  listOf,
  mapOf,
  matching,
  oneOf,
  required,
  script,
  section,
  text,
  unlessWaived,
  unsupported,
} from '../shapes';
import type { Decoded, Shape } from '../shapes';
import { autoScalingGroup, managedGroup } from './node-groups';
import {
  accessPolicies,
  arnOf,
  cidr,
  iamArn,
  idOf,
  looseArn,
  textMap,
  texts,
  wellKnownPolicies,
  zones,
} from './values';

const subnets = mapOf(section({ id: idOf('subnet'), az: text, cidr }));

const vpc = section({
  id: idOf('vpc'),
  cidr,
  subnets: section({ public: subnets, private: subnets }),
  nat: section({ gateway: oneOf(['Single', 'HighlyAvailable', 'Disable']) }),
  clusterEndpoints: section({ publicAccess: flag, privateAccess: flag }),
  publicAccessCIDRs: listOf(cidr),
  controlPlaneOnPrivateSubnets: flag,
  controlPlaneSubnetIDs: listOf(idOf('subnet')),
  controlPlaneSecurityGroupIDs: listOf(idOf('sg')),
  securityGroup: idOf('sg'),
  sharedNodeSecurityGroup: idOf('sg'),
  manageSharedNodeSecurityGroupRules: ignored("Nodes share the cluster's security group, whose rules EKS manages."),
  autoAllocateIPv6: flag,
  hostnameType: oneOf(['ip-name', 'resource-name']),
  controlPlaneEgressMode: unsupported("The control plane's egress mode is not supported."),
  extraCIDRs: unsupported('Further IPv4 ranges are not supported.'),
  extraIPv6CIDRs: unsupported('Further IPv6 ranges are not supported.'),
  ipv6Cidr: unsupported(
    'An IPv6 range of your own is not supported. Create the VPC yourself, and give its id in vpc.id.',
  ),
  ipv6Pool: unsupported(
    'An IPv6 pool of your own is not supported. Create the VPC yourself, and give its id in vpc.id.',
  ),
});

const podIdentity = section({
  namespace: text,
  serviceAccountName: required(text),
  createServiceAccount: flag,
  roleARN: iamArn,
  roleName: text,
  permissionsBoundaryARN: iamArn,
  permissionPolicyARNs: listOf(iamArn),
  permissionPolicy: document,
  permissionPolicyName: unsupported("A role's inline policy gets a generated name."),
  policy: unsupported('A session policy is not supported. Narrow the role instead.'),
  wellKnownPolicies,
  targetRoleARN: iamArn,
  disableSessionTags: flag,
  tags: textMap,
});

const serviceAccount = section({
  metadata: required(section({ name: required(text), namespace: text, labels: textMap, annotations: textMap })),
  attachPolicyARNs: listOf(iamArn),
  attachPolicy: document,
  wellKnownPolicies,
  attachRoleARN: looseArn,
  permissionsBoundary: iamArn,
  roleName: text,
  roleOnly: flag,
  subjectPattern: unsupported(
    'A role trusts one service account. For a role that trusts more, create it yourself and give it in attachRoleARN.',
  ),
  tags: textMap,
  status: ignored('This is output of eksctl, not a setting.'),
});

const catalogFilter = ignored("This only filters eksctl's listing of add-ons.");

const addon = section({
  name: required(text),
  version: text,
  configurationValues: script,
  resolveConflicts: oneOf(['none', 'overwrite', 'preserve']),
  namespaceConfig: unsupported('An add-on runs in its default namespace.'),
  serviceAccountRoleARN: iamArn,
  attachPolicyARNs: listOf(iamArn),
  attachPolicy: document,
  wellKnownPolicies,
  permissionsBoundary: iamArn,
  podIdentityAssociations: listOf(podIdentity),
  useDefaultPodIdentityAssociations: flag,
  tags: textMap,
  owners: catalogFilter,
  publishers: catalogFilter,
  types: catalogFilter,
});

const capability = section({
  name: required(text),
  type: required(oneOf(['ACK', 'KRO', 'ARGOCD'])),
  roleArn: iamArn,
  attachPolicyARNs: listOf(iamArn),
  attachPolicy: document,
  permissionsBoundary: iamArn,
  accessPolicies,
  deletePropagationPolicy: oneOf(['RETAIN']),
  configuration: section({
    argocd: section({
      namespace: text,
      awsIdc: required(section({ idcInstanceArn: required(arnOf('sso')), idcRegion: text })),
      networkAccess: section({ vpceIds: listOf(idOf('vpce')) }),
      rbacRoleMappings: listOf(
        section({
          role: required(oneOf(['ADMIN', 'EDITOR', 'VIEWER'])),
          identities: required(
            listOf(section({ id: required(text), type: required(oneOf(['SSO_USER', 'SSO_GROUP'])) })),
          ),
        }),
      ),
    }),
  }),
  tags: textMap,
});

const componentSettings = unsupported("Settings of the control plane's components are not supported.");

const remoteNetworks = listOf(section({ cidrs: required(listOf(cidr)) }));

/** Its waivers count from here on, so `metadata` has to come before any field that is `unlessWaived`. */
const annotations: Shape<Record<string, string>> = {
  decode(tree, place, report) {
    const decoded = textMap.decode(tree, place, report);
    report.waive(namesIn(decoded, Annotation.WAIVE));
    return decoded;
  },
};

export const clusterConfig = section({
  apiVersion: required(oneOf(['eksctl.io/v1alpha5'])),
  kind: required(oneOf(['ClusterConfig'])),
  metadata: required(
    section({
      name: required(text),
      region: matching('a region such as eu-west-1', /^[a-z]+(-[a-z]+)+-\d+$/),
      version: text,
      tags: textMap,
      annotations,
      rollbackConfig: unsupported("A rollback's timeout is not supported."),
      forceUpdateVersion: ignored("'kube-stacks upgrade' decides whether an upgrade goes ahead."),
    }),
  ),
  availabilityZones: zones,
  localZones: zones,
  vpc,
  privateCluster: section({ enabled: flag, skipEndpointCreation: flag, additionalEndpointServices: texts }),
  kubernetesNetworkConfig: section({
    ipFamily: oneOf(['IPv4', 'IPv6']),
    serviceIPv4CIDR: cidr,
    serviceIPv6CIDR: unsupported('EKS chooses the IPv6 range of services.'),
  }),
  managedNodeGroups: listOf(managedGroup),
  nodeGroups: listOf(autoScalingGroup),
  fargateProfiles: listOf(
    section({
      name: required(text),
      selectors: required(listOf(section({ namespace: required(text), labels: textMap }))),
      subnets: listOf(idOf('subnet')),
      podExecutionRoleARN: iamArn,
      tags: textMap,
      status: ignored('This is output of eksctl, not a setting.'),
    }),
  ),
  autoModeConfig: section({
    enabled: flag,
    nodePools: listOf(oneOf(['general-purpose', 'system'])),
    nodeRoleARN: iamArn,
    permissionsBoundaryARN: iamArn,
  }),
  iam: section({
    withOIDC: flag,
    serviceAccounts: listOf(serviceAccount),
    podIdentityAssociations: listOf(podIdentity),
    serviceRoleARN: iamArn,
    serviceRolePermissionsBoundary: iamArn,
    fargatePodExecutionRoleARN: iamArn,
    fargatePodExecutionRolePermissionsBoundary: iamArn,
    vpcResourceControllerPolicy: flag,
  }),
  accessConfig: section({
    authenticationMode: oneOf(['API', 'API_AND_CONFIG_MAP', 'CONFIG_MAP']),
    bootstrapClusterCreatorAdminPermissions: flag,
    accessEntries: listOf(
      section({
        principalARN: required(iamArn),
        type: oneOf(['STANDARD', 'EC2', 'EC2_LINUX', 'EC2_WINDOWS', 'FARGATE_LINUX', 'HYBRID_LINUX']),
        kubernetesUsername: text,
        kubernetesGroups: texts,
        accessPolicies,
      }),
    ),
  }),
  iamIdentityMappings: listOf(
    section({
      arn: iamArn,
      username: text,
      groups: texts,
      noDuplicateARNs: ignored('A principal has one access entry in any case.'),
      account: unsupported('Mapping a whole account needs the aws-auth ConfigMap. List its roles instead.'),
      serviceName: unsupported("A service's mapping needs Kubernetes roles, which CloudFormation cannot create."),
      namespace: ignored('This goes with serviceName only.'),
    }),
  ),
  identityProviders: listOf(
    section({
      type: required(oneOf(['oidc'])),
      name: required(text),
      issuerURL: required(text),
      clientID: required(text),
      usernameClaim: text,
      usernamePrefix: text,
      groupsClaim: text,
      groupsPrefix: text,
      requiredClaims: textMap,
      tags: textMap,
    }),
  ),
  addons: listOf(addon),
  addonsConfig: section({ disableDefaultAddons: flag, autoApplyPodIdentityAssociations: flag }),
  capabilities: listOf(capability),
  cloudWatch: section({
    clusterLogging: section({
      enableTypes: listOf(oneOf(['api', 'audit', 'authenticator', 'controllerManager', 'scheduler', 'all', '*'])),
      logRetentionInDays: count,
    }),
  }),
  secretsEncryption: section({ keyARN: arnOf('kms') }),
  deletionProtection: flag,
  upgradePolicy: section({ supportType: oneOf(['STANDARD', 'EXTENDED']) }),
  zonalShiftConfig: section({ enabled: flag }),
  controlPlaneScalingConfig: section({ tier: text }),
  remoteNetworkConfig: section({
    remoteNodeNetworks: required(remoteNetworks),
    remotePodNetworks: remoteNetworks,
    iam: section({
      provider: oneOf(['SSM', 'IRA']),
      roleARN: iamArn,
      caBundleCert: unsupported('IAM Roles Anywhere is not set up from a file. Create the role, and give its roleARN.'),
    }),
    vpcGatewayID: unsupported('Routes to remote networks are not created. Use an existing VPC that has them.'),
  }),
  kubeAPIServerConfig: componentSettings,
  kubeControllerManagerConfig: componentSettings,
  kubeSchedulerConfig: componentSettings,
  karpenter: unlessWaived(
    section({
      version: required(text),
      createServiceAccount: ignored("Karpenter's chart creates its service account in any case."),
      defaultInstanceProfile: text,
      withSpotInterruptionQueue: flag,
    }),
    'Without its waiver, this section would install Karpenter.',
  ),
  gitops: unsupported('Flux is not installed from a file. Run flux bootstrap after the deploy.'),
  outpost: unsupported('Outposts are not supported.'),
});

export type ClusterConfig = Decoded<typeof clusterConfig>;
