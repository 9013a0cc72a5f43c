import { isAlias, isMap, isScalar, LineCounter, parseAllDocuments } from 'yaml';
import type { Document, ParsedNode, YAMLError, YAMLMap } from 'yaml';
import { quoted, refuse } from './findings';
import { placeholderIn, placeholderMessage } from './placeholders';

const MAX_VALUES = 100_000;
const MAX_CHARACTERS = 4_000_000;
const MAX_DEPTH = 64;

/** The file's content with aliases and merge keys resolved. Scalars stay as typed, so `1.30` is never 1.3. */
export type Tree = Text | List | Mapping;

interface Located {
  readonly line: number;
}
export interface Text extends Located {
  readonly kind: 'text';
  readonly text: string;
  /** Written without quotes, so it may also stand for a number, a boolean or null. */
  readonly bare: boolean;
}
export interface List extends Located {
  readonly kind: 'list';
  readonly items: Tree[];
}
export interface Mapping extends Located {
  readonly kind: 'mapping';
  readonly entries: Map<string, Entry>;
}
export interface Entry extends Located {
  readonly value: Tree;
  readonly anchored: boolean;
}

export interface ParsedFile {
  readonly root: Mapping;
  /** The syntax of the same document, with source ranges. */
  readonly syntax: YAMLMap.Parsed;
}

export function parseClusterFile(path: string, source: string): ParsedFile {
  // A carriage return alone ends a line too. The swap keeps every offset.
  const text = source.replace(/\r(?!\n)/g, '\n');
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => Math.max(lineCounter.linePos(offset).line, 1);
  const documents = parseAllDocuments(text, {
    lineCounter,
    schema: 'failsafe',
    uniqueKeys: false,
    prettyErrors: false,
  });
  const [error] = documents.flatMap((document) => document.errors);
  if (error) refuse(path, lineAt(error.pos[0]), explain(error, text.split('\n')[lineAt(error.pos[0]) - 1] ?? ''));

  const [first, second] = documents.filter(hasContent).map((document) => document.contents as ParsedNode);
  if (!first) refuse(path, 1, "The file is empty. 'kube-stacks init' writes a starter file.");
  if (second) {
    refuse(path, lineAt(second.range[0]), 'A second document starts here. Give each cluster a file of its own.');
  }
  const root = new TreeBuilder(path, text, lineAt).build(first, 0);
  if (root.kind !== 'mapping') {
    refuse(path, root.line, 'The file must hold one ClusterConfig: a mapping with apiVersion, kind and metadata.');
  }
  return { root, syntax: first as YAMLMap.Parsed };
}

export function isNull(tree: Tree): boolean {
  return tree.kind === 'text' && tree.bare && /^(|~|null|Null|NULL)$/.test(tree.text);
}

/** Plain data, with `scalar` deciding what each scalar becomes. */
export function toData(tree: Tree, scalar: (text: Text) => unknown): unknown {
  if (tree.kind === 'text') return scalar(tree);
  if (tree.kind === 'list') return tree.items.map((item) => toData(item, scalar));
  return Object.fromEntries([...tree.entries].map(([key, { value }]) => [key, toData(value, scalar)]));
}

function hasContent({ contents }: Document.Parsed): boolean {
  return contents !== null && !(isScalar(contents) && !contents.value);
}

function explain(error: YAMLError, line: string): string {
  const placeholder = placeholderIn(line.replace(/(^|\s)#.*/, ''));
  if (placeholder) return placeholderMessage(placeholder);
  if (/^(<{7}|={7}|>{7})/.test(line)) return 'This line is left over from a merge conflict.';
  if (/^\s*(```|\/\/)/.test(line)) return 'This line is neither YAML nor JSON. Remove it, or start it with #.';
  if (line.includes('\u00A0')) return 'This line has a non-breaking space. Replace it with an ordinary one.';
  if (error.code === 'RESOURCE_EXHAUSTION') return TOO_DEEP;
  return `This is not valid YAML: ${error.message.slice(0, 200)}.`;
}

const TOO_DEEP = `Values are nested more than ${MAX_DEPTH} deep, which is the limit.`;

interface Anchor {
  readonly tree: Tree;
  readonly values: number;
  readonly characters: number;
}

/** An alias shares its anchor's tree and only adds to the count, so an exploding file is refused before it expands. */
class TreeBuilder {
  private readonly anchors = new Map<string, Anchor>();
  private readonly heights = new WeakMap<Tree, number>();
  private values = 0;
  private characters = 0;

  constructor(
    private readonly path: string,
    private readonly source: string,
    private readonly lineAt: (offset: number) => number,
  ) {}

  build(node: ParsedNode, depth: number): Tree {
    const line = this.lineAt(node.range[0]);
    if (depth > MAX_DEPTH) refuse(this.path, line, TOO_DEEP);
    if (isAlias(node)) {
      const anchor = this.anchors.get(node.source);
      if (!anchor) refuse(this.path, line, `The alias *${node.source} has no anchor that is complete before it.`);
      if (depth + this.heightOf(anchor.tree) > MAX_DEPTH) refuse(this.path, line, TOO_DEEP);
      this.count(line, anchor.values, anchor.characters);
      return anchor.tree;
    }
    if (node.tag && !/^tag:yaml.org,2002:(str|int|float|bool|null|map|seq)$/.test(node.tag)) {
      refuse(this.path, line, `The tag ${quoted(node.tag)} has no meaning in a cluster file. Put the value in.`);
    }
    const { values, characters } = this;
    const tree = this.content(node, line, depth);
    this.count(line, 1, tree.kind === 'text' ? tree.text.length : 0);
    if (node.anchor) {
      this.anchors.set(node.anchor, { tree, values: this.values - values, characters: this.characters - characters });
    }
    return tree;
  }

  private content(node: Exclude<ParsedNode, { source: string; resolve: unknown }>, line: number, depth: number): Tree {
    if (isScalar(node)) {
      const bare = node.type === 'PLAIN' && !node.tag?.endsWith(':str');
      return { kind: 'text', line, text: node.source, bare };
    }
    if (isMap(node)) return { kind: 'mapping', line, entries: this.entries(node as YAMLMap.Parsed, depth) };
    return { kind: 'list', line, items: node.items.map((item) => this.build(item as ParsedNode, depth + 1)) };
  }

  private entries(node: YAMLMap.Parsed, depth: number): Map<string, Entry> {
    const own = new Map<string, Entry>();
    const merged: Tree[] = [];
    for (const pair of node.items) {
      const key = this.build(pair.key, depth + 1);
      const line = this.lineAt(pair.key.range[0]);
      if (key.kind !== 'text') {
        // `name: {{ .Name }}` is valid YAML: a mapping whose key is a mapping.
        const placeholder = placeholderIn(this.source.slice(node.range[0], node.range[1]));
        refuse(this.path, line, placeholder ? placeholderMessage(placeholder) : 'A key must be text.');
      }
      const value: Tree = pair.value ? this.build(pair.value, depth + 1) : { kind: 'text', line, text: '', bare: true };
      const earlier = own.get(key.text);
      if (earlier) {
        refuse(
          this.path,
          line,
          `The key ${quoted(key.text)} is already set on line ${earlier.line}. Keep one of them.`,
        );
      }
      if (key.bare && key.text === '<<') merged.push(...(value.kind === 'list' ? value.items : [value]));
      else own.set(key.text, { line, value, anchored: Boolean(pair.value?.anchor) });
    }
    for (const source of merged) {
      if (source.kind !== 'mapping') {
        refuse(this.path, this.lineAt(node.range[0]), 'Only mappings can be merged with <<.');
      }
      for (const [key, entry] of source.entries) if (!own.has(key)) own.set(key, entry);
    }
    return own;
  }

  private heightOf(tree: Tree): number {
    if (tree.kind === 'text') return 0;
    if (!this.heights.has(tree)) {
      const children = tree.kind === 'list' ? tree.items : [...tree.entries.values()].map((entry) => entry.value);
      this.heights.set(tree, 1 + children.reduce((most, child) => Math.max(most, this.heightOf(child)), 0));
    }
    return this.heights.get(tree)!;
  }

  private count(line: number, values: number, characters: number): void {
    this.values += values;
    this.characters += characters;
    if (this.values > MAX_VALUES || this.characters > MAX_CHARACTERS) {
      const limit = `${MAX_VALUES} values or ${MAX_CHARACTERS} characters`;
      refuse(this.path, line, `With its aliases expanded, the file passes the limit of ${limit} here.`);
    }
  }
}
