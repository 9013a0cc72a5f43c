import { quoted } from './findings';
import { placeholderIn, placeholderMessage, variableIn } from './placeholders';
import { inside, locate, type Place, type Report } from './report';
import { closest } from './suggest';
import { isNull, toData, type Entry, type Text, type Tree } from './tree';

/** What a field may hold. `decode` reports a value that does not fit, and then returns nothing. */
export interface Shape<T> {
  decode(tree: Tree, place: Place, report: Report): T | undefined;
  /** The fields of a section, or of the sections in a list or map. */
  readonly fields?: Fields;
  readonly required?: boolean;
  /** Only one value is valid, so decoding it is all that there is to do. */
  readonly constant?: boolean;
  /** Set on a field that never reaches the cluster. */
  readonly handling?: 'unsupported' | 'ignored';
}

type Fields = Record<string, Shape<unknown>>;
export type Decoded<S> = S extends Shape<infer T> ? T : never;
type Section<F extends Fields> = {
  readonly [K in keyof F]: F[K] extends { required: true } ? Decoded<F[K]> : Decoded<F[K]> | undefined;
};

function mismatch(tree: Tree, expected: string, place: Place, report: Report): undefined {
  const placeholder = tree.kind === 'text' && placeholderIn(tree.text);
  if (placeholder) return report.error(place, placeholderMessage(placeholder));
  return report.error(
    place,
    `Expected ${expected}, got ${tree.kind === 'text' ? quoted(tree.text) : `a ${tree.kind}`}.`,
  );
}

/** A scalar that `parse` accepts by returning a value. */
export function scalar<T>(expected: string, parse: (text: string) => T | undefined): Shape<T> {
  return {
    decode: (tree, place, report) =>
      (tree.kind === 'text' && !placeholderIn(tree.text) ? parse(tree.text) : undefined) ??
      mismatch(tree, expected, place, report),
  };
}

export const text = scalar('text', (value) => value);

/** Commands and other text in which `${NAME}` has a meaning of its own. */
export const script: Shape<string> = {
  decode: (tree, place, report) => (tree.kind === 'text' ? tree.text : mismatch(tree, 'text', place, report)),
};

export function matching(expected: string, pattern: RegExp): Shape<string> {
  return scalar(expected, (value) => (pattern.test(value.trim()) ? value.trim() : undefined));
}

/** eksctl reads YAML 1.1, where `yes` and `off` are booleans too. */
function parseFlag(value: string): boolean | undefined {
  if (/^(true|yes|y|on)$/i.test(value)) return true;
  return /^(false|no|n|off)$/i.test(value) ? false : undefined;
}

export const flag = scalar('true or false', parseFlag);

/** A leading zero is refused, because YAML 1.1 reads it as octal and YAML 1.2 does not. */
export const count = scalar('a whole number, without a sign, unit or leading zero', (value) =>
  /^(0|[1-9]\d{0,8})(\.0+)?$/.test(value) ? Number(value) : undefined,
);

export const decimal = scalar('a number such as 0.25', (value) =>
  /^(\d{1,9}(\.\d*)?|\.\d+)$/.test(value) ? Number(value) : undefined,
);

export function oneOf<const T extends string>(values: readonly T[]): Shape<T> {
  return {
    constant: values.length === 1,
    decode(tree, place, report) {
      const typed = tree.kind === 'text' ? tree.text : '';
      const suggestion = closest(typed, values);
      const expected = suggestion
        ? `${suggestion}${values.length > 1 ? ' or another known value' : ''}`
        : values.join(', ');
      return (
        values.find((value) => value.toLowerCase() === typed.toLowerCase()) ??
        mismatch(tree, suggestion || values.length === 1 ? expected : `one of ${expected}`, place, report)
      );
    },
  };
}

/** Free-form data that is passed on, such as an IAM policy. */
export const document: Shape<Record<string, unknown>> = {
  decode(tree, place, report) {
    if (tree.kind !== 'mapping') return mismatch(tree, 'a mapping', place, report);
    return toData(tree, (value) => {
      const variable = variableIn(value.text);
      if (variable) report.error({ ...place, line: value.line }, placeholderMessage(variable));
      return typedValue(value);
    }) as Record<string, unknown>;
  },
};

/** A number is made only where that loses nothing, so an account id keeps its leading zeros. */
function typedValue(value: Text): unknown {
  if (!value.bare) return value.text;
  if (isNull(value)) return null;
  if (/^(true|false|yes|no|on|off)$/i.test(value.text)) return parseFlag(value.text);
  const isNumber = /^-?(0|[1-9]\d{0,10})(\.\d+)?$/.test(value.text) || /^[1-9]\d{12,14}$/.test(value.text);
  return isNumber ? Number(value.text) : value.text;
}

export function listOf<T>(item: Shape<T>): Shape<T[]> {
  return {
    fields: item.fields,
    decode(tree, place, report) {
      if (tree.kind !== 'list') return mismatch(tree, 'a list', place, report);
      const values: T[] = [];
      const places = new Map<number, Place>();
      tree.items.forEach((element, index) => {
        const where = inside(place, index, element.line);
        const value = isNull(element) ? report.note(where, 'This item is empty.') : item.decode(element, where, report);
        if (value !== undefined) places.set(values.push(value) - 1, where);
      });
      return locate(values, place, places);
    },
  };
}

export function mapOf<T>(item: Shape<T>): Shape<Record<string, T>> {
  return {
    fields: item.fields,
    decode(tree, place, report) {
      if (tree.kind !== 'mapping') return mismatch(tree, 'a mapping', place, report);
      const values: [string, T][] = [];
      const places = new Map<string, Place>();
      for (const [key, entry] of tree.entries) {
        const where = inside(place, key, entry.line);
        const placeholder = placeholderIn(key);
        if (placeholder) report.error(where, placeholderMessage(placeholder));
        const content = isNull(entry.value) ? { ...entry.value, text: '' } : entry.value;
        const value = item.decode(content, where, report);
        if (value !== undefined) values.push([key, value]);
        places.set(key, where);
      }
      return locate(Object.fromEntries(values), place, places);
    },
  };
}

/** A mapping with known keys. An empty value counts as an omitted one. */
export function section<F extends Fields>(fields: F): Shape<Section<F>> {
  return {
    fields,
    decode(tree, place, report) {
      if (tree.kind !== 'mapping' && !isNull(tree)) return mismatch(tree, 'a mapping', place, report);
      const given =
        tree.kind === 'mapping' ? knownEntries(tree.entries, fields, place, report) : new Map<string, Entry>();
      const result = {};
      const places = new Map<string, Place>();
      let complete = true;
      for (const [name, shape] of Object.entries(fields)) {
        const entry = given.get(name);
        const where = inside(place, name, entry?.line ?? place.line);
        if (!entry || isEmpty(entry.value, shape)) {
          if (shape.required) report.error(where, 'This field is required.');
          complete &&= !shape.required;
          continue;
        }
        places.set(name, where);
        const markRead = report.awaitReading(where);
        const value = shape.decode(entry.value, where, report);
        if (value === undefined || shape.constant || isOff(entry.value)) markRead();
        if (value === undefined) complete &&= !shape.required;
        else Object.defineProperty(result, name, { enumerable: true, get: () => (markRead(), value) });
      }
      return complete ? locate(result as Section<F>, place, places) : undefined;
    },
  };
}

function isEmpty(tree: Tree, shape: Shape<unknown>): boolean {
  return isNull(tree) || (tree.kind === 'text' && tree.text === '' && !shape.fields);
}

/** Whether a value asks for nothing. */
function isOff(tree: Tree): boolean {
  if (tree.kind === 'list') return tree.items.length === 0;
  if (tree.kind === 'mapping') return [...tree.entries.values()].every((entry) => isOff(entry.value));
  return isNull(tree) || tree.text === '' || parseFlag(tree.text) === false;
}

/** Finding a suggestion is slow enough to matter in a file of nothing but unknown keys. */
const MAX_HINTS = 200;

/** Like eksctl, takes a key in any case. */
function knownEntries(entries: Map<string, Entry>, fields: Fields, place: Place, report: Report): Map<string, Entry> {
  const names = Object.keys(fields);
  const known = new Map<string, Entry>();
  for (const [key, entry] of entries) {
    const where = inside(place, key, entry.line);
    const name = names.find((candidate) => candidate.toLowerCase() === key.toLowerCase());
    if (name && known.has(name)) {
      report.error(where, `This key is already set on line ${known.get(name)!.line}. Keep one of them.`);
    } else if (name) {
      known.set(name, entry);
    } else if (place.field === '' && (/^(x-|[._])/.test(key) || (entry.anchored && !closest(key, names)))) {
      report.note(where, 'This is not a ClusterConfig field. Only its anchors are used.');
    } else {
      report.unsupported(where, `There is no such field.${report.size < MAX_HINTS ? hint(key, fields) : ''}`);
    }
  }
  return known;
}

function hint(key: string, fields: Fields): string {
  const parent = Object.keys(fields).find((name) => Object.hasOwn(fields[name].fields ?? {}, key));
  const suggestion = closest(key, Object.keys(fields));
  if (suggestion) return ` Did you mean '${suggestion}'?`;
  return parent ? ` It belongs under '${parent}'; check its indentation.` : '';
}

export function required<T>(shape: Shape<T>): Shape<T> & { required: true } {
  return { ...shape, required: true };
}

/** A field that would change the cluster, unless it is empty or false. */
export function unsupported(reason: string): Shape<never> {
  return {
    handling: 'unsupported',
    decode: (tree, place, report) => (isOff(tree) ? undefined : report.unsupported(place, reason)),
  };
}

/** A field that an earlier release refused. A file that waives it goes on without it, whatever it holds. */
export function unlessWaived<T>(shape: Shape<T>, what: string): Shape<T> {
  const refused = unsupported(what);
  return {
    ...shape,
    decode: (tree, place, report) =>
      (isOff(tree) || report.isWaived(place) ? refused : shape).decode(tree, place, report),
  };
}

/** A field that makes no difference to the cluster. */
export function ignored(reason: string): Shape<never> {
  return { handling: 'ignored', decode: (_tree, place, report) => report.note(place, reason) };
}
