import { counted } from '../../framework/text';
import type { Effect, EffectKind } from '../../model/plan';

const onNodes =
  (what: string) =>
  (effect: Effect): string => {
    const { reason, from, to, nodes } = effect;
    const releases = from === to ? `stays ${from}` : `${from ?? 'unknown'} -> ${to ?? 'unknown'}`;
    const named = /^(ami-|\d)/.test(from ?? to ?? '');
    return `${what}${named ? `, release ${releases}` : ''} (${reason})${count(nodes)}`;
  };

const WORDS: Record<EffectKind, (effect: Effect) => string> = {
  create: ({ to, nodes }) => `Nodes start${to ? ` on release ${to}` : ''}${count(nodes)}`,
  roll: onNodes('Nodes ROLL'),
  replace: onNodes('The group is REPLACED, with no regard for disruption budgets'),
  shrink: ({ reason }) => `The group SHRINKS (${reason})`,
  hold: ({ reason }) => `Other changes go first, and ${reason}`,
  version: ({ from, to, reason }) =>
    from === to ? `Kubernetes stays at ${to} (${reason})` : `Kubernetes ${from} -> ${to}`,
  addon: ({ reason, from, to }) => `Add-on ${reason} ${from} -> ${to}`,
  add: ({ reason }) => `Adds ${reason}`,
  change: ({ reason, uncertain }) => `${uncertain ? 'May change' : 'Changes'} ${reason}`,
  grant: ({ reason }) => `GRANTS: ${reason}`,
  revoke: ({ reason }) => `Revokes: ${reason}`,
  revert: ({ reason, uncertain }) => `${uncertain ? 'May put' : 'Puts'} back: ${reason}`,
  delete: ({ reason }) => `Deletes ${reason}`,
  keep: ({ reason }) => `Left in place: ${reason}`,
  drain: ({ reason }) => reason,
  uncordon: ({ reason }) => reason,
  resize: ({ reason }) => reason,
  edit: ({ reason }) => `Edits ${reason}`,
  unknown: ({ reason, nodes }) =>
    nodes === undefined ? `Unknown: ${reason}` : `Nodes may ROLL (${reason})${count(nodes)}`,
};

const onPool =
  (what: string) =>
  ({ reason, architecture, from, to, nodes, poolNodes = 0 }: Effect): string => {
    const images = architecture && to ? `, ${architecture} image ${from} -> ${to}` : '';
    return `${what}${images} (${reason}): ${nodes} of the pool's ${counted(poolNodes, 'node')}`;
  };

const POOL_WORDS: Partial<typeof WORDS> = {
  create: ({ architecture, to }) =>
    `Karpenter starts ${architecture} nodes${to ? ` on image ${to}` : ''} as pods need them`,
  roll: onPool('Karpenter REPLACES nodes'),
  unknown: onPool('Karpenter may REPLACE nodes'),
  shrink: ({ reason }) => `The pool SHRINKS (${reason})`,
};

export function describeEffect(effect: Effect): string {
  const ofPool = effect.poolNodes === undefined ? undefined : POOL_WORDS[effect.kind];
  return (ofPool ?? WORDS[effect.kind])(effect);
}

/** A step that removes parts words its own deletions. */
export function describeRemoval(effect: Effect): string {
  return effect.kind === 'delete' ? effect.reason : describeEffect(effect);
}

function count(nodes: number | undefined): string {
  return nodes === undefined ? '' : `: ${counted(nodes, 'node')}`;
}
