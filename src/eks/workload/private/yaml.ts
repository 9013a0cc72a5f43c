import type { Construct } from 'constructs';
import { type Document, isNode, LineCounter, parseAllDocuments, type ScalarTag, type Tags } from 'yaml';
import { fail } from '../../../private/errors';
import type { Source } from './sources';

/** The parser would take these, such as `.` and `e5`, for numbers. */
const NO_DIGITS = /(?![-+]?(?:\.?_*(?:[eE].*)?|0[xb]?_+)$)/;

const NEW_OCTAL: ScalarTag = {
  tag: 'tag:yaml.org,2002:int',
  default: true,
  test: /^0o[0-7]+$/,
  resolve: (text) => Number(text),
};

/**
 * Kubernetes reads YAML 1.1, where `yes` is true and `0644` is octal, but it leaves dates and `12:30` as text. The tags
 * that give what JSON cannot hold are left out, and so refused.
 */
function asKubernetesDoes(tags: Tags): Tags {
  const kept = tags.flatMap((tag): Tags => {
    if (typeof tag === 'string') return [tag];
    if (/:(timestamp|binary|set|omap|pairs)$/.test(tag.tag) || tag.format === 'TIME') return [];
    if (!/:(int|float)$/.test(tag.tag) || !tag.test) return [tag];
    return [{ ...tag, test: new RegExp(`^${NO_DIGITS.source}(?:${tag.test.source})`, tag.test.flags) }];
  });
  return [...kept, NEW_OCTAL];
}

/** The documents of a YAML or JSON text, without the empty ones. */
export function parseDocuments(scope: Construct, name: string, text: string): Source[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): string => `${name}:${Math.max(lineCounter.linePos(offset).line, 1)}`;
  const options = { lineCounter, version: '1.1', customTags: asKubernetesDoes, prettyErrors: false } as const;
  // The reason's second half quotes the text, which may be a Secret's.
  const refuse = (where: string, { message }: Error): never =>
    fail(scope, `${where}: this is not valid YAML: ${message.split(': ')[0]}`);

  return (parseAllDocuments(text.replace(/\r(?!\n)/g, '\n'), options) as Document.Parsed[]).flatMap((document) => {
    const [problem] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
    if (problem) refuse(lineAt(problem.pos[0]), problem);
    const at = (...path: Array<string | number>): string => {
      const node = path.length > 0 ? document.getIn(path, true) : document.contents;
      if (isNode(node) || path.length === 0) return lineAt((node as typeof document.contents)?.range[0] ?? 0);
      return at(...path.slice(0, -1));
    };
    let value: unknown;
    try {
      value = document.toJS();
    } catch (error) {
      refuse(at(), error as Error);
    }
    return value === null ? [] : [{ value, at }];
  });
}
