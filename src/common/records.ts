export type Tree = Record<string, unknown>;

export function isTree(value: unknown): value is Tree {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function filterEntries<T>(
  record: Record<string, T> | undefined,
  keep: (value: T, key: string) => boolean,
): Record<string, T> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([key, value]) => keep(value, key)));
}

export function pick(record: Tree, keys: string[]): Tree {
  return filterEntries(record, (_, key) => keys.includes(key));
}

export function omit(record: Tree, keys: string[]): Tree {
  return filterEntries(record, (_, key) => !keys.includes(key));
}
