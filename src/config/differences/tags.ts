import { Annotation } from '../../contract/annotations';
import { AUTOSCALER_TAG } from '../../contract/autoscaler-tags';
import { at } from '../report';
import { type Difference, hasEntries, inGroups } from './difference';

const KARPENTER_TAG = 'karpenter.sh/discovery';

export const TAG_DIFFERENCES: Difference[] = [
  {
    subject: "Cluster Autoscaler's tags",
    message: `The group gets Cluster Autoscaler's discovery tags, so an autoscaler may resize it. eksctl adds them only with iam.withAddonPolicies.autoScaler. For the same here, set the annotation ${Annotation.AUTOSCALER_TAGS} to on-request.`,
    find: inGroups(({ config, options }, { config: { metadata } }) => {
      const isAskedFor =
        config.iam?.withAddonPolicies?.autoScaler ||
        `${AUTOSCALER_TAG}enabled` in { ...metadata.tags, ...config.tags } ||
        metadata.annotations?.[Annotation.AUTOSCALER_TAGS];
      return options.selfManaged && options.minSize !== options.maxSize && !isAskedFor && at(config);
    }),
  },
  {
    subject: "The cluster's tags",
    message:
      'These also go on add-ons, Fargate profiles, identity providers and pod identity associations, which eksctl leaves out.',
    find: ({ config: { metadata } }) => hasEntries(metadata.tags) && at(metadata, 'tags'),
  },
  {
    subject: "The cluster's tags",
    message:
      "These do not reach a managed group's instances, or any node's volumes and interfaces, as they do with eksctl. So editing them rolls nothing. For a managed group, use its own tags.",
    find: ({ config: { metadata }, groups }) =>
      hasEntries(metadata.tags) && groups.some(({ options }) => !options.launchTemplate) && at(metadata, 'tags'),
  },
  {
    subject: "Karpenter's tag",
    message:
      "eksctl puts this tag on the security groups that it makes for nodes. Here nodes use the cluster's, which EKS makes, so have Karpenter select that by the tag aws:eks:cluster-name.",
    find: ({ config: { metadata } }) => metadata.tags?.[KARPENTER_TAG] && at(metadata.tags, KARPENTER_TAG),
  },
  {
    subject: "A managed group's tags",
    message:
      'These go on the instances, volumes and interfaces, except that those for Cluster Autoscaler go on the node group. eksctl puts each on all of them, and on the role.',
    find: inGroups(
      ({ config, options }) =>
        !options.selfManaged && !options.launchTemplate && hasEntries(config.tags) && at(config, 'tags'),
    ),
  },
  {
    subject: "A managed group's tags",
    message: 'These go on the node group. eksctl also puts them on its role.',
    find: inGroups(
      ({ config, options }) => options.launchTemplate && !options.role && hasEntries(config.tags) && at(config, 'tags'),
    ),
  },
  {
    subject: "An Auto Scaling group's tags",
    message:
      'These go on the Auto Scaling group and its instances. eksctl also puts them on the volumes, the interfaces and the role.',
    find: inGroups(({ config, options }) => options.selfManaged && hasEntries(config.tags) && at(config, 'tags')),
  },
  {
    subject: 'Propagated tags',
    severity: 'warning',
    message:
      "EKS's Auto Scaling group gets no tags. Cluster Autoscaler reads labels, taints and tags from the node group.",
    find: inGroups(
      ({ config, options }) => !options.selfManaged && config.propagateASGTags && at(config, 'propagateASGTags'),
    ),
  },
  {
    subject: 'Propagated tags',
    message: "A taint's tag holds its value and its effect, as in true:NoSchedule. eksctl's holds the value alone.",
    find: inGroups(
      ({ config, options }) =>
        options.selfManaged && config.propagateASGTags && config.taints?.length && at(config, 'propagateASGTags'),
    ),
  },
  {
    subject: 'Tags of roles',
    message: 'These do not go on the role that is made for it, as they do with eksctl.',
    find: ({ config: { iam, capabilities = [] } }) => [
      ...(iam?.podIdentityAssociations ?? []).map((each) => !each.roleARN && hasEntries(each.tags) && at(each, 'tags')),
      ...capabilities.map((each) => !each.roleArn && hasEntries(each.tags) && at(each, 'tags')),
    ],
  },
];
