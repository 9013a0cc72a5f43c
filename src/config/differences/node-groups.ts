import { isAbsolute } from 'node:path';
import { operatingSystemOf } from '../../ami/private/catalog';
import { type Hardware, hardwareOf } from '../../ami/private/hardware';
import { isTree } from '../../common/records';
import { minorDistance } from '../../contract/versions';
import { Annotation } from '../../contract/annotations';
import type { MappedGroup } from '../mapping/node-groups';
import { at, type Place } from '../report';
import { type Difference, inGroups } from './difference';

const systemOf = ({ options }: MappedGroup): string => operatingSystemOf(options.amiFamily);

function acceleratorOf({ construct, options }: MappedGroup): Hardware['accelerator'] {
  return hardwareOf(construct, options.instanceTypes?.map(String) ?? []).accelerator;
}

function placeOfTypes({ config }: MappedGroup): Place {
  if (config.instancesDistribution) return at(config.instancesDistribution, 'instanceTypes');
  return at(config, config.instanceTypes?.length ? 'instanceTypes' : 'instanceType');
}

export const GROUP_DIFFERENCES: Difference[] = [
  {
    subject: 'Device plugins',
    severity: 'warning',
    message:
      'Pods get no GPU until you install the NVIDIA device plugin, which eksctl would install. In an app, call addNvidiaDevicePlugin(). Or use amiFamily Bottlerocket, whose image has it.',
    find: inGroups(
      (group) =>
        acceleratorOf(group) === 'nvidia' && ['al2', 'al2023'].includes(systemOf(group)) && placeOfTypes(group),
    ),
  },
  {
    subject: 'Device plugins',
    severity: 'warning',
    message:
      'Pods get no Neuron device until you install the Neuron device plugin, which eksctl would install. In an app, call addNeuronDevicePlugin().',
    find: inGroups((group) => acceleratorOf(group) === 'neuron' && placeOfTypes(group)),
  },
  {
    subject: 'Zones',
    message:
      "The group uses every zone of the cluster, where eksctl leaves out those that lack its instance type. If some do, list the others in the group's availabilityZones.",
    find: inGroups((group) => {
      const { availabilityZones, subnets, localZones } = group.config;
      const isPlaced = [availabilityZones, subnets, localZones].some((list) => list?.length);
      return acceleratorOf(group) !== 'standard' && !isPlaced && placeOfTypes(group);
    }),
  },
  {
    subject: 'New images',
    message: `A deploy rolls the nodes when there is a newer image. eksctl keeps the first one until you upgrade. To hold it, set the annotation ${Annotation.RELEASE} to locked and run 'kube-stacks lock'.`,
    find: inGroups(
      ({ config, options }, { props }) =>
        !(props.release ?? options.release ?? options.customImage ?? options.launchTemplate?.hasCustomImage) &&
        at(config),
    ),
  },
  {
    subject: 'Default image family',
    message: 'The default is AmazonLinux2023. Before 1.33, an older eksctl may choose AmazonLinux2.',
    find: inGroups(
      (group, { props }) =>
        group.options.selfManaged &&
        !group.config.amiFamily &&
        systemOf(group) === 'al2023' &&
        minorDistance(props.version.minor, '1.33') < 0 &&
        at(group.config, 'amiFamily'),
    ),
  },
  {
    subject: 'Default image family',
    message: "Before 1.30 the default is AmazonLinux2. eksctl's is AmazonLinux2023.",
    find: inGroups((group) => !group.config.amiFamily && systemOf(group) === 'al2' && at(group.config, 'amiFamily')),
  },
  {
    subject: 'Names of managed groups',
    message:
      'In EKS the groups get generated names, which the label eks.amazonaws.com/nodegroup then holds. Select nodes by alpha.eksctl.io/nodegroup-name instead.',
    find: ({ config }) => config.managedNodeGroups?.length && at(config, 'managedNodeGroups'),
  },
  {
    subject: 'Labels',
    message:
      'The nodes lack the labels node-lifecycle and alpha.eksctl.io/instance-id, which eksctl gives this family.',
    find: inGroups(
      (group) =>
        (systemOf(group) === 'ubuntu' || (systemOf(group) === 'al2' && group.options.selfManaged)) &&
        at(group.config, 'amiFamily'),
    ),
  },
  {
    subject: 'Labels',
    message: "This value applies. eksctl overwrites it with the cluster's or the group's name.",
    find: inGroups(({ config: { labels = {}, name } }, { props }) => {
      const own = { 'alpha.eksctl.io/cluster-name': props.clusterName, 'alpha.eksctl.io/nodegroup-name': name };
      const [key] = Object.entries(own).find(([label, value]) => (labels[label] ?? value) !== value) ?? [];
      return key && at(labels, key);
    }),
  },
  {
    subject: 'Launch templates',
    severity: 'warning',
    message: `Synthesis is offline, so the template is taken to name no image and no Arm or GPU type. If it names an image, list the group in the annotation ${Annotation.TEMPLATES_WITH_IMAGE}.`,
    find: inGroups(
      ({ config, options }) => options.launchTemplate?.hasCustomImage === false && at(config, 'launchTemplate'),
    ),
  },
  {
    subject: 'Volume encryption',
    message: "Volumes are encrypted unless this is false. eksctl leaves it to the account's setting.",
    find: inGroups(({ config, options }) => {
      const unstated = [config, ...(config.additionalVolumes ?? [])].find((each) => each.volumeEncrypted === undefined);
      return options.disk && unstated && at(unstated, 'volumeEncrypted');
    }),
  },
  {
    subject: 'Volume size',
    message: 'The volume gets 80 GiB. With a size of 0, eksctl leaves the volume out of the launch template.',
    find: inGroups(({ config, options }) => {
      const empty = [config, ...(config.additionalVolumes ?? [])].find((each) => each.volumeSize === 0);
      return options.disk && empty && at(empty, 'volumeSize');
    }),
  },
  {
    subject: 'Root device',
    message:
      "The image's root device is taken to be its family's: /dev/xvda, or /dev/sda1 for Ubuntu and Windows. eksctl looks it up. If it is another, set volumeName.",
    find: inGroups(
      (group) =>
        group.options.customImage &&
        !group.config.volumeName &&
        systemOf(group) !== 'bottlerocket' &&
        at(group.config, 'ami'),
    ),
  },
  {
    subject: 'Security groups',
    message: "A group needs no security group of its own: the cluster's admits the control plane.",
    find: inGroups(({ config: { securityGroups } }) => securityGroups?.withLocal && at(securityGroups, 'withLocal')),
  },
  {
    subject: 'SSH',
    severity: 'warning',
    message:
      "The port for ssh is opened all the same, which eksctl does not do without a group's own security group. To keep it closed, set ssh.allow to false.",
    find: inGroups(
      ({ config: { securityGroups }, options }) =>
        options.selfManaged &&
        options.ssh?.allowFrom &&
        securityGroups?.withLocal === false &&
        at(securityGroups, 'withLocal'),
    ),
  },
  {
    subject: 'SSH',
    severity: 'warning',
    message: 'On Windows this opens port 3389, for Remote Desktop. eksctl opens port 22.',
    find: inGroups((group) => systemOf(group) === 'windows' && group.options.ssh?.allowFrom && at(group.config, 'ssh')),
  },
  {
    subject: 'SSH',
    message: "This path starts at the cluster file's folder. With eksctl it starts at the current one.",
    find: inGroups(({ config: { ssh }, options }) => {
      const path = options.ssh?.publicKey && ssh?.publicKeyPath;
      return path && !isAbsolute(path) && !path.startsWith('~') && at(ssh!, 'publicKeyPath');
    }),
  },
  {
    subject: 'An empty group',
    message: 'The group gets a maxSize of 1. eksctl gives it 0.',
    find: inGroups(
      ({ config, options }) =>
        options.selfManaged &&
        config.maxSize === undefined &&
        (config.desiredCapacity ?? config.minSize) === 0 &&
        at(config, 'maxSize'),
    ),
  },
  {
    subject: 'Rolling updates',
    message: 'This sets how many nodes a rolling update replaces at once. eksctl uses it for managed groups only.',
    find: inGroups(
      ({ config, options }) => options.selfManaged && options.update?.maxUnavailable && at(config, 'updateConfig'),
    ),
  },
  {
    subject: 'Suspended processes',
    severity: 'warning',
    message: 'CloudFormation suspends these during rolling updates only. eksctl suspends them for good.',
    find: inGroups(
      ({ config, options }) => options.autoScaling?.suspendProcesses?.length && at(config, 'asgSuspendProcesses'),
    ),
  },
  {
    subject: 'Kubelet settings',
    message:
      "Its maxPods or clusterDNS applies. eksctl prefers maxPodsPerNode, and the group's or the cluster's DNS address.",
    find: inGroups(
      ({ config, options: { kubeletConfig = {}, maxPods } }) =>
        ('clusterDNS' in kubeletConfig || (maxPods && 'maxPods' in kubeletConfig)) && at(config, 'kubeletExtraConfig'),
    ),
  },
  {
    subject: 'Kubelet settings',
    message: 'The setting kubernetes.max-pods applies. eksctl prefers maxPodsPerNode.',
    find: inGroups(({ config, options }) => {
      const kubernetes = options.bottlerocketSettings?.kubernetes;
      return options.maxPods && isTree(kubernetes) && 'max-pods' in kubernetes && at(config, 'bottlerocket');
    }),
  },
  {
    subject: 'Bootstrap scripts',
    message: "The line that loads eksctl's helper is left out, as its variables are set already.",
    find: inGroups(
      ({ config, options }) =>
        options.bootstrapCommands &&
        options.bootstrapCommands[0] !== config.overrideBootstrapCommand &&
        at(config, 'overrideBootstrapCommand'),
    ),
  },
];
