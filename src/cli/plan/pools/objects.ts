import { isTree, type Tree } from '../../../common/records';
import { NODE_CLASS, NODE_POOL } from '../../../contract/node-pools';
import { type KubeObject, LATE_KEY, type PackedDocument, unpack } from '../../../contract/workloads';
import { type Held, holderTemplates, packedIn, textOf } from '../../model/contents';
import type { Snapshot } from '../../model/snapshot';
import { referencesIn } from '../../templates/template';
import { overwrittenPaths } from '../contents/changes';
import { sidesOf } from '../contents/sides';
import { lateValueIn } from '../late-values';

/** Starts the text that stands for a value which only a deploy knows. */
const LATE = '<late>';

/** One of a pool's two objects, in its stack and in the code. */
export interface PoolObject {
  /** Each `spec`. Absent if its text is in an asset that could not be read. */
  readonly before?: Tree;
  readonly after?: Tree;
  readonly edited: boolean;
  /** The fields under `spec` that were edited in the cluster, and that the deploy puts back. */
  readonly putBack: string[];
}

export function poolObjectsOf(
  snapshot: Snapshot,
  id: string,
  coming: string[],
): { readonly pool: PoolObject; readonly nodeClass: PoolObject } {
  const { declared, moving } = sidesOf(snapshot, id, coming);
  const [pool, nodeClass] = [NODE_POOL, NODE_CLASS].map(({ kind }): PoolObject => {
    const side = declared.find(({ held }) => held.object?.kind === kind);
    if (!side) return { edited: false, putBack: [] };
    const { held, previous } = side;
    const { Objects } = holderTemplates(snapshot, id).declared?.Resources?.[held.logicalId]?.Properties ?? {};
    const unsettled = Object.entries((Objects as PackedDocument | undefined)?.Values ?? {})
      .filter(([, value]) => isReadAtDeploy(value) || referencesIn(value).some((name) => moving.includes(name)))
      .map(([key]) => key);
    return {
      before: previous && specOf(snapshot, previous, []),
      after: specOf(snapshot, held, unsettled),
      edited: held.digest !== previous?.digest,
      putBack: overwrittenPaths(snapshot, side).flatMap((path) => /^spec\.(.*)/.exec(path)?.[1] ?? []),
    };
  });
  return { pool, nodeClass };
}

/** A late value becomes text that is the same on both sides if its source is, unless it is `unsettled`. */
function specOf({ contents }: Snapshot, held: Held, unsettled: string[]): Tree | undefined {
  const text = textOf(contents, held);
  if (!text) return undefined;
  const { Values = {} } = packedIn(held);
  const objects = unpack<KubeObject[]>(text, ({ [LATE_KEY]: key, number }) => {
    const value = Values[key];
    if (unsettled.includes(key)) return LATE;
    const isKnown = [value].flat().every((item) => !isTree(item) && !String(item).includes('{{resolve:'));
    return !isKnown ? LATE + JSON.stringify(value) : number ? Number(value) : value;
  });
  return Object(objects[held.position!].spec);
}

export function holdsLate(value: unknown): boolean {
  return JSON.stringify(value ?? null).includes(LATE);
}

/** Whether CloudFormation may find another value for it at any deploy. */
export function isReadAtDeploy(value: unknown): boolean {
  return lateValueIn('', { value }) !== undefined;
}
