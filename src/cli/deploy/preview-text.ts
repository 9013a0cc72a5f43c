import { brief, counted } from '../framework/text';
import type { EntryChange } from '../templates/diff';
import type { NodeEffect } from './node-effect';
import type { PartPreview } from './preview';

const SIGNS = { add: '+', modify: '~', remove: '-' };
const ACCESS_TYPES = /^AWS::(IAM::|EKS::(AccessEntry|PodIdentityAssociation)|EC2::SecurityGroup)/;
const EFFECTS: Record<NodeEffect['effect'], string> = {
  create: 'Nodes start',
  roll: 'Nodes ROLL',
  replace: 'The group is REPLACED, with no regard for disruption budgets',
  hold: 'Nodes stay',
  shrink: 'The group SHRINKS',
};

export function previewText(previews: PartPreview[]): string {
  return previews.flatMap(partLines).join('\n');
}

function partLines({ target, action, version, nodes, changes }: PartPreview): string[] {
  if (action === 'none') return [`${target}: no change`];
  const resources = changes.filter(isResource).length;
  return [
    action === 'create' ? `${target}: create, with ${counted(resources, 'resource')}` : `${target}: update`,
    ...(version ? [`  Kubernetes ${version.from} -> ${version.to}`] : []),
    ...(nodes ? [`  ${effectLine(nodes)}`] : []),
    ...(action === 'update' ? changes.flatMap(changeLines) : []),
  ];
}

function effectLine({ effect, reason, fromRelease, toRelease }: NodeEffect): string {
  if (effect === 'create') return `${EFFECTS.create}${toRelease ? ` on release ${toRelease}` : ''}`;
  const releases =
    fromRelease === toRelease ? `stays ${fromRelease}` : `${fromRelease ?? 'unknown'} -> ${toRelease ?? 'unknown'}`;
  return `${EFFECTS[effect]}${fromRelease || toRelease ? `, release ${releases}` : ''} (${reason})`;
}

function changeLines({ logicalId, type, change, values }: EntryChange): string[] {
  // A lookup's properties repeat those of the resources that it watches.
  const own = values.filter(({ path }) => !path.startsWith('Properties.Observed'));
  if (change === 'modify' && own.length === 0) return [];
  const lines = own.map(
    ({ path, from, to }) => `      ${path.replace(/^Properties\./, '')}: ${brief(from)} -> ${brief(to)}`,
  );
  return [`  ${SIGNS[change]} ${logicalId} (${type})`, ...lines];
}

function isResource({ type }: EntryChange): boolean {
  return type.includes('::');
}

/** A deploy asks first if it takes machines or resources away, changes a version, or changes who has access. */
export function needsConfirmation(previews: PartPreview[]): boolean {
  return previews.some(
    ({ action, version, nodes, changes }) =>
      action === 'update' &&
      (version !== undefined ||
        (nodes !== undefined && nodes.effect !== 'hold') ||
        changes.filter(isResource).some(({ change, type }) => change === 'remove' || ACCESS_TYPES.test(type))),
  );
}
