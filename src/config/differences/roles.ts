import type { MappedGroup } from '../mapping/node-groups';
import { at, type Place } from '../report';
import { type Difference, inGroups, type MappedFile } from './difference';

const NODE_POLICIES = [/\/AmazonEKSWorkerNodePolicy$/, /\/AmazonEKS_CNI_Policy$/, /\/AmazonEC2ContainerRegistry\w+$/];
const OWN_CNI_ROLE = 'list vpc-cni under addons, with its policy in attachPolicyARNs';

function listedPolicies({ config, options }: MappedGroup): string[] {
  return options.role ? [] : (config.iam?.attachPolicyARNs ?? []);
}

function runsWatcher({ construct }: MappedGroup): boolean {
  return construct.cfnAutoScalingGroup?.lifecycleHookSpecificationList !== undefined;
}

function cniHasRole({ config: { iam }, addons }: MappedFile): boolean {
  const { serviceAccountRole, serviceAccountRoleOptions, podIdentities } =
    addons.find(({ name }) => name === 'vpc-cni')?.options ?? {};
  const accounts = [
    ...(iam?.serviceAccounts ?? []).map(({ metadata }) => metadata.name),
    ...(iam?.podIdentityAssociations ?? []).map(({ serviceAccountName }) => serviceAccountName),
  ];
  return Boolean(serviceAccountRole ?? serviceAccountRoleOptions ?? podIdentities) || accounts.includes('aws-node');
}

/** The field that makes eksctl give the CNI a role, where it gets none here. */
function missingCniRole(file: MappedFile): Place | undefined {
  const { iam, addonsConfig } = file.config;
  const cni = file.addons.find(({ name }) => name === 'vpc-cni')?.config;
  if (cniHasRole(file) || !(cni ?? file.props.defaultAddons?.includes('vpc-cni'))) return undefined;
  if (cni?.useDefaultPodIdentityAssociations) return at(cni, 'useDefaultPodIdentityAssociations');
  if (addonsConfig?.autoApplyPodIdentityAssociations) return at(addonsConfig, 'autoApplyPodIdentityAssociations');
  return iam?.withOIDC ? at(iam, 'withOIDC') : undefined;
}

export const ROLE_DIFFERENCES: Difference[] = [
  {
    subject: 'Node role',
    message: 'These come on top of the policies that a node needs. With eksctl they replace them.',
    find: inGroups((group) => {
      const listed = listedPolicies(group);
      const isComplete = NODE_POLICIES.every((policy) => listed.some((arn) => policy.test(arn)));
      return listed.length > 0 && !isComplete && at(group.config.iam!, 'attachPolicyARNs');
    }),
  },
  {
    subject: 'Node role',
    message: 'The role gets AmazonSSMManagedInstanceCore. eksctl does not add it to attachPolicyARNs.',
    find: inGroups((group) => {
      const listed = listedPolicies(group);
      const isListed = listed.some((arn) => arn.endsWith('/AmazonSSMManagedInstanceCore'));
      return listed.length > 0 && !isListed && group.config.ssh?.enableSsm && at(group.config.ssh, 'enableSsm');
    }),
  },
  {
    subject: 'Node role',
    message: "The ARN is used with its path. eksctl drops the path, so this must be the role's real one.",
    find: inGroups(({ config: { iam } }) => /\/.+\//.test(iam?.instanceRoleARN ?? '') && at(iam!, 'instanceRoleARN')),
  },
  {
    subject: "The CNI's role",
    message: `The VPC CNI uses the nodes' role, where eksctl gives it one of its own. To give it one, ${OWN_CNI_ROLE}.`,
    find: missingCniRole,
  },
  {
    subject: "The CNI's role",
    severity: 'warning',
    message: `Nodes do not become Ready unless this role has the VPC CNI's policy. eksctl would give the CNI a role of its own; to do so, ${OWN_CNI_ROLE}.`,
    find: inGroups(
      ({ config, options }, file) => options.role && missingCniRole(file) && at(config.iam!, 'instanceRoleARN'),
    ),
  },
  {
    subject: "The CNI's role",
    message:
      "The nodes' roles have the VPC CNI's policy, although it has a role of its own. eksctl leaves it off them.",
    find: (file) =>
      file.config.iam?.withOIDC &&
      cniHasRole(file) &&
      file.groups.some((group) => !group.options.role && listedPolicies(group).length === 0) &&
      at(file.config.iam, 'withOIDC'),
  },
  {
    subject: 'Node watcher',
    message:
      "Unlike with eksctl, each node runs a small service that drains it and reports to rolling updates. It needs Python and the AWS CLI on the image, and adds three actions to the nodes' role.",
    find: inGroups((group) => runsWatcher(group) && at(group.config)),
  },
  {
    subject: 'Node watcher',
    severity: 'warning',
    message:
      'Rolling updates and drains need this role to allow autoscaling:DescribeAutoScalingInstances, autoscaling:CompleteLifecycleAction and cloudformation:SignalResource. With eksctl it needs none of them.',
    find: inGroups((group) => runsWatcher(group) && group.options.role && at(group.config.iam!, 'instanceRoleARN')),
  },
  {
    subject: "Auto Mode's node role",
    message:
      'The role lacks AmazonElasticContainerRegistryPublicReadOnly, which eksctl adds. To have it, give a role of your own in nodeRoleARN.',
    find: ({ config, props: { autoMode } }) =>
      autoMode && !autoMode.nodeRole && autoMode.nodePools?.length !== 0 && at(config, 'autoModeConfig'),
  },
  {
    subject: 'Roles of pods',
    message: "The role gets AWS's AmazonEFSCSIDriverPolicy. eksctl writes a narrower policy of its own.",
    find: ({ config: { iam }, addons }) =>
      [
        ...(iam?.serviceAccounts ?? []),
        ...(iam?.podIdentityAssociations ?? []),
        ...addons.flatMap(({ config }) => [config, ...(config.podIdentityAssociations ?? [])]),
      ].map(({ wellKnownPolicies: asked }) => asked?.efsCSIController && at(asked, 'efsCSIController')),
  },
  {
    subject: 'Roles of pods',
    message: 'The role that is made may assume this one. eksctl leaves that permission to your policies.',
    find: ({ config }) =>
      config.iam?.podIdentityAssociations?.map(
        (each) => !each.roleARN && each.targetRoleARN && at(each, 'targetRoleARN'),
      ),
  },
  {
    subject: "A capability's role",
    message: 'The role gets this boundary. eksctl leaves it off.',
    find: ({ config }) =>
      config.capabilities?.map((each) => !each.roleArn && each.permissionsBoundary && at(each, 'permissionsBoundary')),
  },
];
