/** Which instances a pool may launch, and so which images it needs. */
import { Tokenization } from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import { type Hardware, hardwareOfType } from '../../../ami/private/hardware';
import type { Architecture } from '../../../contract/node-pools';
import { checkKey, checkValue } from '../../../node-group/private/labels';
import { checkInteger, checkPlainList, isKnown, refuseOptions } from '../../../private/checks';
import { fail } from '../../../private/errors';
import { NodeAccelerator, type NodePoolOptions } from '../node-pool-options';
import { NodeLabel, NodeRequirement } from '../node-requirement';

export interface Term {
  readonly key: string;
  readonly operator: string;
  readonly values?: string[];
  readonly minValues?: number;
}

type Accelerator = Hardware['accelerator'];

export interface Instances {
  readonly architectures: Architecture[];
  readonly accelerator: Accelerator;
  readonly requirements: Term[];
}

const MAX_REQUIREMENTS = 100;
const ARCHITECTURES: Architecture[] = ['amd64', 'arm64'];
const OS = 'kubernetes.io/os';
const GPU_MAKER = 'karpenter.k8s.aws/instance-gpu-manufacturer';
const ACCELERATOR_MAKER = 'karpenter.k8s.aws/instance-accelerator-manufacturer';
const CAPACITY_TYPES = ['on-demand', 'spot', 'reserved'];
const CATEGORIES: Record<string, Accelerator> = {
  g: 'nvidia',
  gr: 'nvidia',
  p: 'nvidia',
  inf: 'neuron',
  trn: 'neuron',
};

/** The keys in Karpenter's own domains that its CRD takes, as of 1.14. */
const KARPENTER_KEYS = [
  NodeLabel.CAPACITY_TYPE,
  ...`ec2nodeclass capacity-reservation-id capacity-reservation-interruptible capacity-reservation-type
    instance-accelerator-count instance-accelerator-manufacturer instance-accelerator-name instance-capability-flex
    instance-category instance-cpu instance-cpu-manufacturer instance-cpu-sustained-clock-speed-mhz
    instance-ebs-bandwidth instance-encryption-in-transit-supported instance-family instance-generation
    instance-gpu-count instance-gpu-manufacturer instance-gpu-memory instance-gpu-name instance-hypervisor
    instance-local-nvme instance-memory instance-network-bandwidth instance-size instance-tenancy
    placement-group-id placement-group-partition`
    .split(/\s+/)
    .map((name) => `karpenter.k8s.aws/${name}`),
];

export function isKarpenterKey(key: string): boolean {
  return /^[^/]*karpenter\.(sh|k8s\.aws)(\/|$)/.test(key);
}

const isIn = (key: string, values: string[]): Term => ({ key, operator: 'In', values });
const notIn = (key: string, values: string[]): Term => ({ key, operator: 'NotIn', values });

/** Karpenter matches an image id to an instance by architecture alone, so these keep each variant on its own hardware. */
const FENCES: Record<Accelerator, Term[]> = {
  standard: [notIn(GPU_MAKER, ['nvidia']), notIn(ACCELERATOR_MAKER, ['aws'])],
  nvidia: [isIn(GPU_MAKER, ['nvidia'])],
  neuron: [isIn(ACCELERATOR_MAKER, ['aws'])],
};

export interface Surroundings {
  readonly windows: boolean;
  readonly ipv6: boolean;
  /** Whether the installed Karpenter is newer than the lists here. */
  readonly isNewer: boolean;
}

export function resolveInstances(scope: IConstruct, options: NodePoolOptions, around: Surroundings): Instances {
  const stated = statedTerms(scope, options, around.isNewer);
  const states = (...keys: string[]): boolean => stated.some(({ key }) => keys.includes(key));
  if (states(NodeLabel.CAPACITY_TYPE)) {
    refuseOptions(
      scope,
      options,
      ['spot'],
      `and a requirement on ${NodeLabel.CAPACITY_TYPE} say the same thing; keep one`,
    );
  }
  const architectures = architecturesOf(scope, stated, options);
  const accelerator = acceleratorOf(scope, stated, options);
  if (accelerator === 'neuron' && architectures.includes('arm64')) {
    fail(scope, 'there is no arm64 image for Neuron instances; leave arm64 out of architectures');
  }

  const kinds = [NodeLabel.INSTANCE_TYPE, NodeLabel.INSTANCE_FAMILY, NodeLabel.INSTANCE_CATEGORY];
  // Ruling a few out is no reason to let in all the others.
  const chosen = stated.some(({ key, operator }) =>
    key === NodeLabel.INSTANCE_CATEGORY ? true : operator === 'In' && [...kinds, GPU_MAKER].includes(key),
  );
  const isOpen = accelerator === 'standard' && !chosen;
  const requirements = [
    isIn(OS, [around.windows ? 'windows' : 'linux']),
    isIn(NodeLabel.ARCHITECTURE, architectures),
    ...(states(NodeLabel.CAPACITY_TYPE)
      ? []
      : [isIn(NodeLabel.CAPACITY_TYPE, options.spot ? ['spot', 'on-demand'] : ['on-demand'])]),
    ...(isOpen ? [isIn(NodeLabel.INSTANCE_CATEGORY, ['c', 'm', 'r'])] : []),
    ...(isOpen && !states(NodeLabel.INSTANCE_GENERATION)
      ? [{ key: NodeLabel.INSTANCE_GENERATION, operator: 'Gt', values: ['4'] }]
      : []),
    // Pods get IPv6 addresses from prefixes, which Xen instances do not have.
    ...(around.ipv6 ? [notIn('karpenter.k8s.aws/instance-hypervisor', ['xen'])] : []),
    ...FENCES[accelerator],
    ...stated,
  ];
  if (requirements.length > MAX_REQUIREMENTS) {
    fail(
      scope,
      `the pool has ${requirements.length} requirements with the library's own, and Karpenter takes ${MAX_REQUIREMENTS}; remove some`,
    );
  }
  return { architectures, accelerator, requirements };
}

function statedTerms(scope: IConstruct, options: NodePoolOptions, isNewer: boolean): Term[] {
  const types = options.instanceTypes?.map(String);
  if (types?.length === 0) fail(scope, 'instanceTypes is empty; name some, or leave it out');
  const terms = (options.requirements ?? []).map((each, index) =>
    termOf(scope, `requirements[${index}]`, each, isNewer),
  );
  return [...(types ? [isIn(NodeLabel.INSTANCE_TYPE, types)] : []), ...terms];
}

function termOf(scope: IConstruct, prop: string, requirement: NodeRequirement, isNewer: boolean): Term {
  if (!(requirement instanceof NodeRequirement)) {
    fail(scope, `${prop} is not a NodeRequirement; write it as NodeRequirement.isIn(key, values)`);
  }
  const { key, operator, values, minValues } = requirement._term;
  if (typeof key !== 'string' || !isKnown(key)) {
    fail(scope, `${prop} needs its key as plain text, such as NodeLabel.CPU`);
  }
  checkKey(scope, prop, key);
  if (key === OS) fail(scope, `${prop} is on ${OS}, which follows from amiFamily; leave it out`);
  const isUnknown = isKarpenterKey(key) && !KARPENTER_KEYS.includes(key) && !isNewer;
  if (isUnknown || key === 'kubernetes.io/hostname' || key === 'karpenter.sh/nodepool') {
    fail(scope, `${prop} is on '${key}', which Karpenter does not take in a requirement; NodeLabel has the usual keys`);
  }
  checkInteger(scope, `minValues of ${prop}`, minValues, 1, 50);
  if (operator === 'Gt' || operator === 'Lt') {
    const bound = (values?.[0] ?? NaN) as number;
    checkInteger(scope, `the number in ${prop}`, bound, 0);
    return { key, operator, values: [Tokenization.stringifyNumber(bound)] };
  }
  if (operator !== 'In' && operator !== 'NotIn') return { key, operator, minValues };

  const texts = values as string[];
  if (!Array.isArray(texts) || texts.length === 0) {
    fail(scope, `${prop} on '${key}' needs a list of at least one value`);
  }
  checkPlainList(scope, `the list in ${prop}`, texts);
  for (const value of texts) checkValue(scope, 'the requirement on', key, value);
  const allowed = { [NodeLabel.ARCHITECTURE]: ARCHITECTURES, [NodeLabel.CAPACITY_TYPE]: CAPACITY_TYPES }[key];
  const stranger = allowed && texts.filter(isKnown).find((value) => !(allowed as string[]).includes(value));
  if (stranger !== undefined) fail(scope, `${prop} on '${key}' has '${stranger}'; use ${allowed?.join(' or ')}`);
  if (key === NodeLabel.ARCHITECTURE && !texts.every(isKnown)) {
    fail(scope, `${prop} decides which images the pool has, so it cannot hold a token; write the architectures out`);
  }
  if (isKnown(minValues) && minValues > new Set(texts).size) {
    fail(
      scope,
      `minValues of ${prop} is ${minValues}, and it lists ${new Set(texts).size}; list more, or lower minValues`,
    );
  }
  return { key, operator, values: texts, minValues };
}

/** The instance types or families that a term lists, each with its hardware. */
function named(scope: IConstruct, { key, operator, values = [] }: Term): Array<Hardware & { name: string }> {
  if (operator !== 'In' || (key !== NodeLabel.INSTANCE_TYPE && key !== NodeLabel.INSTANCE_FAMILY)) return [];
  return values.filter(isKnown).map((name) => {
    if (key === NodeLabel.INSTANCE_FAMILY && !/^[a-z]+-?\d[a-z0-9-]*$/.test(name)) {
      fail(scope, `instance family ${JSON.stringify(name)} is not valid; write it as 'm7g'`);
    }
    return { name, ...hardwareOfType(scope, key === NodeLabel.INSTANCE_FAMILY ? `${name}.large` : name) };
  });
}

/** Those that every statement about them allows. */
function architecturesOf(scope: IConstruct, terms: Term[], options: NodePoolOptions): Architecture[] {
  const ofEc2 = (name: string): Architecture => (name === 'arm64' ? 'arm64' : 'amd64');
  const odd = options.architectures?.find((each) => !['x86_64', 'arm64'].includes(each));
  if (odd !== undefined || options.architectures?.length === 0) {
    fail(
      scope,
      `architectures is [${options.architectures?.join(', ')}]; list InstanceArchitecture.X86_64, ARM_64 or both`,
    );
  }
  const allowedBy = (term: Term): string[] | undefined => {
    const { key, operator, values = [] } = term;
    if (key === NodeLabel.ARCHITECTURE) {
      if (operator === 'NotIn') return ARCHITECTURES.filter((each) => !values.includes(each));
      return operator === 'Exists' ? ARCHITECTURES : values;
    }
    if (key === NodeLabel.CPU_MANUFACTURER && operator === 'In' && values.every(isKnown)) {
      return values.map((maker) => (maker === 'intel' || maker === 'amd' ? 'amd64' : 'arm64'));
    }
    const types = named(scope, term);
    return types.length > 0 ? types.map(({ architecture }) => ofEc2(architecture)) : undefined;
  };
  const limits = [options.architectures?.map(ofEc2), ...terms.map(allowedBy)].filter((limit) => limit !== undefined);
  if (limits.length === 0) return ['amd64'];
  const left = ARCHITECTURES.filter((each) => limits.every((limit) => limit.includes(each)));
  if (left.length === 0) {
    fail(
      scope,
      'architectures, instanceTypes and requirements have no architecture in common, so no instance would fit; make them agree',
    );
  }
  return left;
}

function acceleratorOf(scope: IConstruct, terms: Term[], options: NodePoolOptions): Accelerator {
  const { accelerator } = options;
  if (accelerator !== undefined && !Object.values(NodeAccelerator).includes(accelerator)) {
    fail(scope, `accelerator ${JSON.stringify(accelerator)} is unknown; use a NodeAccelerator, or leave it out`);
  }
  const types = terms.flatMap((term) => named(scope, term));
  const signs: Array<{ name: string; accelerator: Accelerator }> = [
    ...(accelerator ? [{ name: `accelerator ${accelerator}`, accelerator }] : []),
    ...types,
    // Named types are exact, and the rest only hint: the category g has an AMD family too.
    ...(types.length > 0 ? [] : terms.flatMap(hintsOf)),
  ];
  const [first] = signs;
  const other = signs.find((sign) => sign.accelerator !== first.accelerator);
  if (other) {
    const image = ({ name, accelerator: kind }: typeof first): string =>
      `${name} needs the ${{ standard: 'plain', nvidia: 'NVIDIA', neuron: 'Neuron' }[kind]} image`;
    fail(scope, `${image(first)} and ${image(other)}; a pool has one kind of image, so make a pool for each`);
  }
  return first?.accelerator ?? 'standard';
}

function hintsOf({ key, operator, values = [] }: Term): Array<{ name: string; accelerator: Accelerator }> {
  if (operator === 'NotIn' || operator === 'DoesNotExist') return [];
  const listed = operator === 'In' ? values.filter(isKnown) : [];
  if (key === NodeLabel.INSTANCE_CATEGORY) {
    return listed.map((each) => ({ name: `the category ${each}`, accelerator: CATEGORIES[each] ?? 'standard' }));
  }
  if (listed.length > 0 && (key === GPU_MAKER || key === ACCELERATOR_MAKER)) {
    const makers: Record<string, Accelerator> = { nvidia: 'nvidia', aws: 'neuron' };
    return listed.map((each) => ({ name: `the manufacturer ${each}`, accelerator: makers[each] ?? 'standard' }));
  }
  const name = `the requirement on ${key}`;
  if (key.startsWith('karpenter.k8s.aws/instance-gpu-')) return [{ name, accelerator: 'nvidia' }];
  return key.startsWith('karpenter.k8s.aws/instance-accelerator-') ? [{ name, accelerator: 'neuron' }] : [];
}
