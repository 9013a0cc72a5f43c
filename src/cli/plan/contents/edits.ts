import { isTree, omit, type Tree } from '../../../common/records';
import { asApplied, FIELD_MANAGER, isLate, type KubeObject } from '../../../contract/workloads';
import { quantity } from '../../kubernetes/quantity';

/** A field that the code declares, and that someone else has changed or removed. */
export interface Edit {
  /** Dotted, with positions for the items of a list. It holds no value. */
  readonly path: string;
  readonly removed: boolean;
}

/** A node of `managedFields`: `f:NAME` for a field, `k:KEY` or `v:VALUE` for an item. One with no children is whole. */
interface Fields {
  readonly [member: string]: Fields | undefined;
}

interface Manager {
  readonly manager?: string;
  readonly operation?: string;
  readonly fieldsV1?: Fields;
}

interface Owners {
  readonly ours?: Fields;
  readonly others: Fields[];
  /** Whether the object still has our record, without which a value that is not known here proves nothing. */
  readonly recorded: boolean;
}

/**
 * Whoever changes a field takes it from its manager. So a field that is still ours is unedited, whatever the API server
 * or a webhook made of its value, and one that is not ours is edited unless it has the code's value all the same.
 */
export function editsOf(declared: KubeObject, live: KubeObject): Edit[] {
  const managers = ((live.metadata as Tree).managedFields ?? []) as Manager[];
  const own = managers.find(({ manager, operation }) => manager === FIELD_MANAGER && operation === 'Apply');
  const others = managers.filter((each) => each !== own).flatMap(({ fieldsV1 }) => (fieldsV1 ? [fieldsV1] : []));
  // Generated manifests carry an empty `status`, which an apply does not write.
  const content = {
    ...omit(asApplied(declared), ['apiVersion', 'kind', 'status']),
    metadata: omit(declared.metadata, ['name', 'namespace']),
  };
  return compare(content, live, { ours: own?.fieldsV1, others, recorded: own !== undefined }, []);
}

function compare(declared: unknown, live: unknown, owners: Owners, path: string[]): Edit[] {
  if (isLeftOpen(declared, path)) return [];
  if (isTree(declared) && !isLate(declared)) {
    const found = new Map(Object.entries(isTree(live) ? live : {}));
    return Object.entries(declared).flatMap(([key, value]) =>
      compare(value, found.get(key), within(owners, `f:${key}`), [...path, key]),
    );
  }
  const members = [owners.ours, ...owners.others].flatMap((fields) => Object.keys(fields ?? {}));
  const items = [...new Set(members.filter((member) => /^[kv]:/.test(member)))];
  if (Array.isArray(declared) && items.length > 0) {
    const listed = Array.isArray(live) ? live : [];
    return declared.flatMap((item, index) => compareItem(item, listed, items, owners, [...path, String(index)]));
  }
  if (owners.ours) return [];
  if (live === undefined || live === null) return declared ? [{ path: path.join('.'), removed: true }] : [];
  const edited = owners.others.length > 0 && !agrees(declared, live, path, !owners.recorded);
  return edited ? [{ path: path.join('.'), removed: false }] : [];
}

/** An item of a list that is merged by key. The code may leave a part of the key, such as a port's protocol, to its default. */
function compareItem(item: unknown, live: unknown[], members: string[], owners: Owners, path: string[]): Edit[] {
  const removed = [{ path: path.join('.'), removed: true }];
  if (isLate(item)) return [];
  if (!isTree(item)) return live.includes(item) || owners.ours?.[`v:${JSON.stringify(item)}`] ? [] : removed;
  const readings = members.flatMap((member) => {
    const key = Object.entries(JSON.parse(member.slice(2)) as Tree);
    if (!key.every(([name, value]) => item[name] === undefined || isLate(item[name]) || item[name] === value)) {
      return [];
    }
    const found = live.find((each) => key.every(([name, value]) => Object(each)[name] === value));
    return [compare(item, found, within(owners, member), path)];
  });
  return readings.sort((a, b) => a.length - b.length)[0] ?? removed;
}

function within({ ours, others, recorded }: Owners, member: string): Owners {
  const inner = others.map((fields) => (Object.keys(fields).length === 0 ? fields : fields[member]));
  return { ours: ours?.[member], others: inner.filter((fields): fields is Fields => fields !== undefined), recorded };
}

/** Nothing, and a line break in base64. */
const BLANK_BUNDLES: unknown[] = ['', 'Cg=='];

/** Manifests declare these empty for a controller to fill, as with an aggregated role's rules. */
function isLeftOpen(declared: unknown, path: string[]): boolean {
  if (declared === null || declared === undefined) return true;
  return Array.isArray(declared)
    ? declared.length === 0
    : path.at(-1) === 'caBundle' && BLANK_BUNDLES.includes(declared);
}

/** The live value may have defaults that the declared one leaves out. */
function agrees(declared: unknown, live: unknown, path: string[], lateAgrees: boolean): boolean {
  if (isLate(declared)) return lateAgrees;
  if (declared === null || (!declared && live === undefined)) return true;
  if (Array.isArray(declared) && declared.length !== (Array.isArray(live) ? live.length : 0)) return false;
  if (typeof declared === 'object') {
    return Object.entries(declared).every(([key, value]) =>
      agrees(value, Object(live)[key], [...path, key], lateAgrees),
    );
  }
  const isQuantity = /^(limits|requests|hard|capacity)$/.test(path.at(-2) ?? '') || path.at(-1) === 'sizeLimit';
  return declared === live || (isQuantity && Math.abs(quantity(declared) / quantity(live) - 1) < 1e-12);
}
