import { isDeepStrictEqual } from 'node:util';
import { isMap, isSeq, type ParsedNode, type YAMLMap, type YAMLSeq } from 'yaml';
import type { FileText } from '../../config/file-text';
import { ClusterFileError, refuse } from '../../config/findings';
import { isNull, type Mapping, parseClusterFile, toData, type Tree } from '../../config/tree';
import { appendItem, pairOf, removeItem, setScalar } from './splice';

const GROUP_LISTS = ['managedNodeGroups', 'nodeGroups'] as const;
export type GroupList = (typeof GROUP_LISTS)[number];
export type Sizes = Partial<Record<'desiredCapacity' | 'minSize' | 'maxSize', number>>;

type Data = Record<string, unknown>;

interface GroupPosition {
  readonly list: GroupList;
  readonly index: number;
  readonly line: number;
}

export function withVersion(file: FileText, version: string): FileText {
  const { root, syntax } = parseClusterFile(file.path, file.text);
  const metadata = member(root, 'metadata');
  if (textOf(member(metadata, 'version')) === version) return file;
  return checkedEdit(
    file,
    metadata?.line ?? root.line,
    () => setScalar(file.text, written(pairOf(syntax, 'metadata')?.value, isMap), 'version', version),
    (data) => assign(data[keyIn(data, 'metadata')] as Data, 'version', version),
  );
}

export function withGroup(file: FileText, list: GroupList, group: { name: string }): FileText {
  const { root, syntax } = parseClusterFile(file.path, file.text);
  const existing = groupsIn(root).get(group.name);
  if (existing) refuse(file.path, existing.line, `There is already a node group named '${group.name}'.`);
  return checkedEdit(
    file,
    member(root, list)?.line ?? root.line,
    () => appendItem(file.text, syntax, list, group),
    (data) => assign(data, list, [...((data[keyIn(data, list)] ?? []) as unknown[]), group]),
  );
}

export function withSizes(file: FileText, name: string, sizes: Sizes): FileText {
  return Object.entries(sizes).reduce((current, [key, size]) => {
    if (size === undefined) return current;
    const { root, syntax } = parseClusterFile(current.path, current.text);
    const { list, index, line } = findGroup(current, root, name);
    const groups = member(root, list);
    if (groups?.kind === 'list' && textOf(member(groups.items[index], key)) === String(size)) return current;
    return checkedEdit(
      current,
      line,
      () => setScalar(current.text, written(listSyntax(syntax, list).items[index], isMap), key, size),
      (data) => assign((data[keyIn(data, list)] as Data[])[index], key, size),
    );
  }, file);
}

export function withoutGroup(file: FileText, name: string): FileText {
  const { root, syntax } = parseClusterFile(file.path, file.text);
  const { list, index, line } = findGroup(file, root, name);
  return checkedEdit(
    file,
    line,
    () => removeItem(file.text, listSyntax(syntax, list), index),
    (data) => (data[keyIn(data, list)] as unknown[]).splice(index, 1),
  );
}

export function clusterNameIn(file: FileText): string | undefined {
  return textOf(member(member(parseClusterFile(file.path, file.text).root, 'metadata'), 'name'));
}

function groupsIn(root: Mapping): Map<string, GroupPosition> {
  const groups = new Map<string, GroupPosition>();
  for (const list of GROUP_LISTS) {
    const tree = member(root, list);
    (tree?.kind === 'list' ? tree.items : []).forEach((item, index) => {
      const name = textOf(member(item, 'name'));
      if (name) groups.set(name, { list, index, line: item.line });
    });
  }
  return groups;
}

function findGroup(file: FileText, root: Mapping, name: string): GroupPosition {
  const groups = groupsIn(root);
  const group = groups.get(name);
  if (group) return group;
  throw new Error(`${file.path} has no node group named '${name}'. It has: ${[...groups.keys()].join(', ') || 'none'}`);
}

class NotWrittenHere extends Error {}

/** The node itself, where the file could have had an alias or a merge key instead. */
function written<T>(node: unknown, is: (node: unknown) => boolean): T {
  if (!is(node)) throw new NotWrittenHere();
  return node as T;
}

function listSyntax(root: YAMLMap.Parsed, list: GroupList): YAMLSeq.Parsed<ParsedNode> {
  return written(pairOf(root, list)?.value, isSeq);
}

/** Reads the edited text back, and accepts it only if it means what `change` makes of the old content. */
function checkedEdit(file: FileText, line: number, edit: () => string, change: (data: Data) => void): FileText {
  const expected = contentOf(file);
  try {
    const edited = { ...file, text: edit() };
    change(expected);
    if (isDeepStrictEqual(comparable(contentOf(edited)), comparable(expected))) return edited;
  } catch (error) {
    if (!(error instanceof NotWrittenHere || error instanceof ClusterFileError)) throw error;
  }
  const cause = 'The edit would also change other parts of the file, probably because they share a YAML anchor.';
  return refuse(file.path, line, `${cause} The file is unchanged; edit it yourself and deploy.`);
}

function contentOf({ path, text }: FileText): Data {
  return toData(parseClusterFile(path, text).root, (value) => (isNull(value) ? null : value.text)) as Data;
}

/** Scalars compare as text, and a list that has lost its last item equals an empty value. */
function comparable(data: Data): unknown {
  return JSON.parse(
    JSON.stringify(data, (_, value) => {
      if (Array.isArray(value) && value.length === 0) return null;
      return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
    }),
  );
}

/** Keys match in any case, as they do when the file is read. */
function keyIn(data: Data, key: string): string {
  return Object.keys(data).find((candidate) => candidate.toLowerCase() === key.toLowerCase()) ?? key;
}

function assign(data: Data, key: string, value: unknown): void {
  data[keyIn(data, key)] = value;
}

function member(tree: Tree | undefined, key: string): Tree | undefined {
  if (tree?.kind !== 'mapping') return undefined;
  return tree.entries.get(keyIn(Object.fromEntries(tree.entries), key))?.value;
}

function textOf(tree: Tree | undefined): string | undefined {
  return tree?.kind === 'text' ? tree.text : undefined;
}
