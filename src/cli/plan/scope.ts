import { type ClusterManifest, partId } from '../../contract/manifest';
import type { Intent } from '../model/intent';
import { isInPlace, partsOf, poolNamedBy } from '../model/replacement';
import type { Scope } from '../model/snapshot';

/** What has to be read to plan an intent. Work follows the change: parts that it cannot touch are left out. */
export function scopeOf(manifest: ClusterManifest, intent: Intent): Scope {
  return { ...ownScope(manifest, intent), replacements: intent.kind !== 'drain' };
}

function ownScope(manifest: ClusterManifest, intent: Intent): Scope {
  switch (intent.kind) {
    case 'deploy':
      return {
        parts: intent.parts.length < manifest.parts.length ? intent.parts : undefined,
        fates: intent.parts.length === manifest.parts.length,
        templates: true,
        versions: 'required',
        settings: intent.reconcile && 'reconcile',
        members: intent.reconcile && { above: 'bounds', kubernetes: !intent.reconcile.skipDrain },
      };
    case 'upgrade':
    case 'patch':
      return { templates: true, versions: 'required', catalog: true };
    case 'scale': {
      const above = intent.nodes ?? manifest.nodeGroups.find(({ name }) => name === intent.group)?.maxSize ?? Infinity;
      const members = { above, kubernetes: !intent.draining.skipDrain };
      return {
        parts: [partId('node-group', intent.group)],
        members,
        ...(intent.edit && { templates: true, versions: 'required' }),
      };
    }
    case 'drain':
      return { parts: [partId('node-group', intent.group)], members: { above: -1, kubernetes: true } };
    case 'replace':
      return {
        parts: partsOf(intent),
        removing: isInPlace(intent) ? [] : [partId('node-group', intent.old)],
        replacing: [intent.old, intent.new],
        // Nothing is deployed for a pool.
        templates: poolNamedBy(intent.new) === undefined,
        versions: 'required',
      };
    case 'delete':
      return { removing: [partId('node-group', intent.group)] };
    case 'prune':
      return { fates: true, removing: 'orphans' };
    case 'teardown':
      return { survey: true, removing: 'all' };
  }
}
