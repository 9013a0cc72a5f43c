import { InvalidArgumentError, Option } from 'commander';
import { commaList, wholeNumber } from '../framework/command';
import { type GroupSizes, sizeOptions } from './size-options';

export interface GroupFlags extends GroupSizes {
  readonly managed?: boolean;
  readonly nodeType?: string;
  readonly instanceTypes?: string[];
  readonly spot?: boolean;
  readonly nodeLabels?: Record<string, string>;
  readonly nodeTaints?: { key: string; value?: string; effect: string }[];
  readonly tags?: Record<string, string>;
  readonly nodeAmiFamily?: string;
  readonly nodeAmi?: string;
  readonly nodeVolumeSize?: number;
  readonly nodeVolumeType?: string;
  readonly maxPodsPerNode?: number;
  readonly nodePrivateNetworking?: boolean;
  readonly nodeZones?: string[];
  readonly subnetIds?: string[];
  readonly nodeSecurityGroups?: string[];
  readonly sshAccess?: boolean;
  readonly sshPublicKey?: string;
  readonly instanceName?: string;
  readonly instancePrefix?: string;
  readonly disablePodImds?: boolean;
  readonly enableNodeRepair?: boolean;
  readonly asgAccess?: boolean;
  readonly externalDnsAccess?: boolean;
  readonly fullEcrAccess?: boolean;
  readonly albIngressAccess?: boolean;
}

/** The flags of `eksctl create nodegroup`, and --node-taints. None has a default, so the file gets only what was asked. */
export function groupOptions(): Option[] {
  return [
    new Option('--managed [true|false]', '--managed=false makes an Auto Scaling group').argParser(trueOrFalse),
    new Option('-t, --node-type <type>', 'the instance type').conflicts('instanceTypes'),
    new Option('--instance-types <types>', 'several instance types').argParser(commaList),
    new Option('--spot', 'use Spot instances'),
    ...sizeOptions({ min: 'the fewest nodes', max: 'the most nodes' }),
    new Option('--node-labels <key=value,...>', 'Kubernetes labels').argParser(pairs),
    new Option('--node-taints <key=value:effect,...>', 'Kubernetes taints').argParser(taints),
    new Option('--tags <key=value,...>', 'AWS tags').argParser(pairs),
    new Option('--node-ami-family <family>', 'the AMI family, such as AmazonLinux2023, Bottlerocket or Ubuntu2404'),
    new Option('--node-ami <id>', 'an image of your own'),
    new Option('--node-volume-size <gib>', 'the size of the volume').argParser(wholeNumber(1)),
    new Option('--node-volume-type <type>', 'the type of the volume, such as gp3'),
    new Option('--max-pods-per-node <count>', 'the most pods on a node').argParser(wholeNumber(1)),
    new Option('-P, --node-private-networking', 'use the private subnets'),
    new Option('--node-zones <zones>', 'the availability zones').argParser(commaList),
    new Option('--subnet-ids <ids>', 'the subnets').argParser(commaList),
    new Option('--node-security-groups <ids>', 'further security groups').argParser(commaList),
    new Option('--ssh-access', 'open the SSH port'),
    new Option('--ssh-public-key <key>', "an EC2 key pair's name, or the path of a public key"),
    new Option('--instance-name <name>', "the instances' Name tag"),
    new Option('--instance-prefix <prefix>', 'a prefix for the Name tag'),
    new Option('--disable-pod-imds', 'keep pods from the instance metadata service'),
    new Option('--enable-node-repair', 'let EKS replace unhealthy nodes'),
    new Option('--asg-access', 'permissions for Cluster Autoscaler'),
    new Option('--external-dns-access', 'permissions for ExternalDNS'),
    new Option('--full-ecr-access', 'permission to push to ECR'),
    new Option('--alb-ingress-access', 'permissions for the AWS Load Balancer Controller'),
  ];
}

function trueOrFalse(value: string): boolean {
  if (value === 'true' || value === 'false') return value === 'true';
  throw new InvalidArgumentError('Write --managed=true or --managed=false.');
}

function pairs(value: string, earlier: Record<string, string> = {}): Record<string, string> {
  const entries = commaList(value).map((pair) => {
    const match = /^([^=]+)=(.*)$/s.exec(pair);
    if (!match) throw new InvalidArgumentError('Write each as key=value.');
    return [match[1], match[2]];
  });
  return { ...earlier, ...Object.fromEntries(entries) };
}

function taints(value: string, earlier: GroupFlags['nodeTaints'] = []): GroupFlags['nodeTaints'] {
  const parsed = commaList(value).map((taint) => {
    const match = /^([^=:]+)(?:=([^:]*))?:(\w+)$/.exec(taint);
    if (!match) throw new InvalidArgumentError('Write each as key=value:effect or key:effect.');
    return { key: match[1], value: match[2], effect: match[3] };
  });
  return [...earlier, ...parsed];
}
