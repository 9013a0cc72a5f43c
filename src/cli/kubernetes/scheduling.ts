import { tolerates, type Toleration } from '../../common/tolerations';
import type { Pod } from './budgets';

export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values?: string[];
}

export interface NodeSelector {
  readonly nodeSelectorTerms?: { readonly matchExpressions?: Requirement[]; readonly matchFields?: Requirement[] }[];
}

export interface PlacedPod extends Pod {
  readonly spec: Pod['spec'] & {
    readonly nodeSelector?: Record<string, string>;
    readonly affinity?: { nodeAffinity?: { requiredDuringSchedulingIgnoredDuringExecution?: NodeSelector } };
    readonly tolerations?: Toleration[];
    readonly volumes?: { persistentVolumeClaim?: { claimName: string } }[];
    readonly containers?: { resources?: { requests?: Record<string, string> } }[];
    readonly dnsPolicy?: string;
  };
  readonly status?: { readonly conditions?: { type: string; status: string }[] };
}

export interface Volume {
  readonly metadata: { readonly name: string };
  readonly spec: {
    readonly claimRef?: { readonly namespace: string; readonly name: string };
    readonly nodeAffinity?: { readonly required?: NodeSelector };
  };
}

/** A node, or a kind of node that a group would start. */
export interface Candidate {
  readonly name?: string;
  /** Null for a label whose value is not known yet, which is taken to satisfy anything. */
  readonly labels: Record<string, string | null>;
  readonly taints: Taint[];
}

interface Demand {
  readonly text: string;
  readonly isMetBy: (node: Candidate) => boolean;
}

/** Why none of the nodes could take the pod, by the scheduler's rules for labels, taints and volumes. Room is not judged. */
export function whyUnplaceable(pod: PlacedPod, volumes: Volume[], nodes: Candidate[]): string | undefined {
  const demands = demandsOf(pod, volumes, nodes);
  if (nodes.length === 0 || nodes.some((node) => demands.every(({ isMetBy }) => isMetBy(node)))) return undefined;
  const neverMet = demands.filter(({ isMetBy }) => !nodes.some(isMetBy));
  const sometimesMet = demands.filter(({ isMetBy }) => !nodes.every(isMetBy));
  return (neverMet.length > 0 ? neverMet : sometimesMet).map(({ text }) => text).join(', and ');
}

/** The labels that decide where the pod may run. */
export function labelKeysOf(pod: PlacedPod, volumes: Volume[]): string[] {
  const { nodeSelector = {}, affinity } = pod.spec;
  const selectors = [
    affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution,
    ...volumesOf(pod, volumes).map(({ spec }) => spec.nodeAffinity?.required),
  ];
  const terms = selectors.flatMap((selector) => selector?.nodeSelectorTerms ?? []);
  return [
    ...Object.keys(nodeSelector),
    ...terms.flatMap(({ matchExpressions = [] }) => matchExpressions.map(({ key }) => key)),
  ];
}

function volumesOf({ metadata, spec }: PlacedPod, volumes: Volume[]): Volume[] {
  const claims = (spec.volumes ?? []).flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? []);
  return volumes.filter(
    ({ spec: { claimRef } }) => claimRef && claimRef.namespace === metadata.namespace && claims.includes(claimRef.name),
  );
}

function demandsOf(pod: PlacedPod, volumes: Volume[], nodes: Candidate[]): Demand[] {
  const { spec } = pod;
  const selecting = (words: string, selector: NodeSelector | undefined): Demand[] =>
    selector ? [{ text: `${words} ${describe(selector)}`, isMetBy: (node) => selects(selector, node) }] : [];
  const repelling = nodes
    .flatMap(({ taints }) => taints)
    .filter((taint) => taint.effect !== 'PreferNoSchedule' && !tolerates(spec.tolerations, taint))
    .map(taintText);
  return [
    ...Object.entries(spec.nodeSelector ?? {}).flatMap(([key, value]) =>
      selecting('it selects', {
        nodeSelectorTerms: [{ matchExpressions: [{ key, operator: 'In', values: [value] }] }],
      }),
    ),
    ...selecting('its affinity needs', spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution),
    ...volumesOf(pod, volumes).flatMap((volume) =>
      selecting(`its volume ${volume.spec.claimRef?.name} needs`, volume.spec.nodeAffinity?.required),
    ),
    ...[...new Set(repelling)].map((taint) => ({
      text: `it does not tolerate the taint ${taint}`,
      isMetBy: ({ taints }: Candidate) => !taints.map(taintText).includes(taint),
    })),
  ];
}

/** A term with no requirement selects nothing. */
function selects({ nodeSelectorTerms = [] }: NodeSelector, { name = '', labels }: Candidate): boolean {
  const valueOf = (key: string): string | null | undefined => (Object.hasOwn(labels, key) ? labels[key] : undefined);
  return nodeSelectorTerms.some(
    ({ matchExpressions = [], matchFields = [] }) =>
      matchExpressions.length + matchFields.length > 0 &&
      matchExpressions.every((requirement) => meets(requirement, valueOf(requirement.key))) &&
      matchFields.every((requirement) => meets(requirement, name)),
  );
}

export function meets({ operator, values = [] }: Requirement, value: string | null | undefined): boolean {
  if (operator === 'Exists' || operator === 'DoesNotExist') return (value !== undefined) === (operator === 'Exists');
  if (value === null) return true;
  if (operator === 'Gt') return Number(value) > Number(values[0]);
  if (operator === 'Gte') return Number(value) >= Number(values[0]);
  if (operator === 'Lte') return Number(value) <= Number(values[0]);
  if (operator === 'Lt') return Number(value) < Number(values[0]);
  return values.some((each) => each === value) === (operator === 'In');
}

function taintText({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

function describe({ nodeSelectorTerms = [] }: NodeSelector): string {
  const words = ({ key, operator, values = [] }: Requirement): string =>
    operator === 'In' ? `${key}=${values.join('|')}` : `${key} ${operator} ${values.join('|')}`.trim();
  return nodeSelectorTerms
    .map(({ matchExpressions = [], matchFields = [] }) => [...matchExpressions, ...matchFields].map(words).join(','))
    .join(' or ');
}
