import { Annotation, createsServiceAccounts } from '../../contract/annotations';
import { at } from '../report';
import type { Difference } from './difference';

const APPLY_YOURSELF = `Only the roles are deployed. To have the Kubernetes service accounts created too, set the annotation ${Annotation.SERVICE_ACCOUNTS} to create. Otherwise, after the deploy, pipe 'kube-stacks get serviceaccounts' into 'kubectl apply -f -'.`;

export const CLUSTER_DIFFERENCES: Difference[] = [
  {
    subject: 'Your access',
    message:
      'Unlike with eksctl, whoever creates the cluster gets no access to it. List administrators under accessEntries.',
    find: ({ config, props }) => props.creatorIsAdmin === undefined && at(config, 'accessConfig'),
  },
  {
    subject: 'Your access',
    severity: 'warning',
    message: "The creator is CloudFormation's execution role, not you. List your role under accessEntries.",
    find: ({ config, props }) =>
      props.creatorIsAdmin && at(config.accessConfig!, 'bootstrapClusterCreatorAdminPermissions'),
  },
  {
    subject: 'Identity mappings',
    message: 'This becomes an access entry, and the aws-auth ConfigMap is left alone.',
    find: ({ config }) => config.iamIdentityMappings?.map((mapping) => mapping.arn && at(mapping)),
  },
  {
    subject: 'Service accounts',
    severity: 'warning',
    message: APPLY_YOURSELF,
    find: ({ config: { iam, metadata } }) => {
      if (createsServiceAccounts(metadata.annotations)) return false;
      const association = iam?.podIdentityAssociations?.find((each) => each.createServiceAccount);
      return [
        iam?.serviceAccounts?.some((account) => !account.roleOnly) && at(iam, 'serviceAccounts'),
        association && at(association, 'createServiceAccount'),
      ];
    },
  },
  {
    subject: 'Subnets of a new VPC',
    message:
      "The subnets have other ranges than with eksctl, and each public one is a 32nd of the VPC, where eksctl's is usually an 8th. The control plane uses only the private ones.",
    find: ({ config, props }) => props.network && at(config, 'vpc'),
  },
  {
    subject: 'Zones',
    message:
      "The cluster takes the region's first three zones that EKS accepts. eksctl picks at random among those that offer the groups' instance types.",
    find: ({ config, props }) => props.network && !props.network.availabilityZones && at(config, 'availabilityZones'),
  },
  {
    subject: 'IPv6 addresses',
    message: 'Every instance gets an IPv6 address and a route out. eksctl only gives the subnets their ranges.',
    find: ({ config, props }) => props.network?.ipv6 && !props.ipFamily && at(config.vpc!, 'autoAllocateIPv6'),
  },
  {
    subject: 'Auto Mode in an existing VPC',
    message:
      'The control plane, and so Auto Mode, uses only the private subnets. eksctl uses the public ones too. To choose, set controlPlaneSubnetIDs.',
    find: ({ config: { vpc }, props }) =>
      props.autoMode &&
      props.vpc?.publicSubnets.length &&
      props.controlPlaneSubnets?.subnets?.length === props.vpc.privateSubnets.length &&
      !vpc?.controlPlaneSubnetIDs?.length &&
      !vpc?.controlPlaneOnPrivateSubnets &&
      at(vpc!, 'subnets'),
  },
  {
    subject: "A private cluster's API",
    severity: 'warning',
    message:
      'The public endpoint stays on. eksctl turns it off in a fully private cluster; to do so, set this to false.',
    find: ({ config: { privateCluster, vpc } }) =>
      privateCluster?.enabled && vpc?.clusterEndpoints?.publicAccess && at(vpc.clusterEndpoints, 'publicAccess'),
  },
  {
    subject: "A private cluster's VPC endpoints",
    message:
      "Besides eksctl's endpoints, the VPC gets eks-auth, autoscaling and cloudformation, which are billed by the hour. It gets logs only from additionalEndpointServices; eksctl also adds that with clusterLogging.",
    find: ({ config, props }) => props.network?.internetAccess === false && at(config, 'privateCluster'),
  },
  {
    subject: 'Security groups',
    message:
      "Nodes reach each other and the control plane through the cluster's security group. eksctl adds rules for that to this one; here it is only attached.",
    find: ({ config: { vpc, nodeGroups } }) =>
      (['securityGroup', 'sharedNodeSecurityGroup'] as const).map(
        (key) => nodeGroups?.length && vpc?.[key] && at(vpc, key),
      ),
  },
  {
    subject: 'Hybrid nodes',
    message:
      "Port 443 opens to the remote ranges in the cluster's security group, which the nodes share. eksctl opens it on the control plane alone.",
    find: ({ config }) => config.remoteNetworkConfig && at(config, 'remoteNetworkConfig'),
  },
  {
    subject: 'Fargate profiles',
    message:
      "In EKS the profiles get generated names, so that an edit can replace one. eksctl uses the file's names, and makes one role for all profiles.",
    find: ({ config }) => config.fargateProfiles?.length && at(config, 'fargateProfiles'),
  },
  {
    subject: "Karpenter's namespace",
    message:
      'Karpenter runs in kube-system, and eksctl puts it in karpenter. A Fargate profile for it has to select kube-system.',
    find: ({ config }) => config.karpenter && at(config, 'karpenter'),
  },
  {
    subject: "Karpenter's nodes",
    severity: 'warning',
    message:
      "An EC2NodeClass of yours has to name the instance profile in spec.instanceProfile. With eksctl, spec.role works too. The profile's name is defaultInstanceProfile, or else eksctl-KarpenterNodeInstanceProfile- and the cluster's name.",
    find: ({ config }) => config.karpenter && at(config, 'karpenter'),
  },
];
