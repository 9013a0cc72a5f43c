import type { NodeGroupManifest } from '../../contract/manifest';
import { ResourceType } from '../../contract/requests';
import type { PartPreview } from './preview';

/**
 * The kinds of change that a preview holds for a managed group, if they are several: its lookup refuses that. The
 * lookup compares resolved values and a preview compares templates, so this is grounds for a warning and no more.
 */
export function mixedChanges({ amiType }: NodeGroupManifest, { changes, nodes }: PartPreview): string[] {
  const lookup = changes.find(({ type }) => type === ResourceType.NODE_GROUP_LOOKUP);
  const edited = (...properties: string[]): boolean =>
    properties.some((name) => lookup?.values.some(({ path }) => `${path}.`.startsWith(`Properties.${name}.`)));
  // Such a change rolls the group. One that is new or replaced takes any mix.
  if (nodes?.effect !== 'roll') return [];

  const moves = nodes.fromRelease !== nodes.toRelease;
  const kinds = {
    'its version or pinned release': amiType !== undefined && (edited('Version') || (edited('Pin') && moves)),
    // A custom image's id is in the launch template.
    'its launch template': edited('Observed.LaunchTemplate') || (amiType === undefined && moves),
    'its other settings': edited('Observed.Settings', 'DesiredSize'),
  };
  const found = Object.entries(kinds).flatMap(([kind, changed]) => (changed ? [kind] : []));
  return found.length > 1 ? found : [];
}
