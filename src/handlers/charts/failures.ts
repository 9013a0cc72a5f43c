import { isTree } from '../../common/records';
import type { ReleaseReference } from '../../contract/workloads';

/** Shorter text would be found all over a message. */
const MIN_HIDDEN_LENGTH = 4;
/** Text up to this length is hidden only as a whole word. */
const MAX_WORD_LENGTH = 7;
/** Where Helm or the API server starts to quote an object. */
const QUOTE = /Invalid value|error decoding|got [&"{]|map\[|\{\\*"/;
/** The values that choose nodes or objects. They are words such as `linux` and `Exists`, which an error needs. */
const SELECTOR = /\.(affinity|tolerations|nodeSelector|matchExpressions)\./;

/** Helm's account of a failed install or upgrade, without what may be secret, and with a remedy. */
export function explainFailure(message: string, values: unknown, release: ReleaseReference): string {
  return `${withoutSecrets(message, values, release)}; ${remedyFor(message)}`;
}

function remedyFor(message: string): string {
  if (message.includes('cannot be imported into the current release')) {
    return 'delete that object, or hand it to this release with the label and annotations named; if it is from this chart under its earlier release name or namespace, remove the chart in one deploy and add it again in the next';
  }
  if (/namespaces "[^"]*" not found/.test(message)) return 'declare the Namespace, or set createNamespace';
  if (message.includes('ensure CRDs are installed first')) {
    return 'install that CustomResourceDefinition first, and order the two with node.addDependency()';
  }
  if (message.includes('failed calling webhook')) return "deploy again once that webhook's pods are ready";
  if (/timed out|deadline exceeded|not ready/.test(message)) {
    return "'kubectl get events' shows what it waited for, and a higher timeout gives it longer";
  }
  return message.includes(' ended with SIG') ? 'deploy again' : 'correct the chart or its values';
}

/** Puts `<values.a.b>` for each of the chart's values, and leaves out what is said about a Secret's content. */
export function withoutSecrets(message: string, values?: unknown, release?: ReleaseReference): string {
  const hidden = leaves(values, 'values').filter(([path, text]) => !SELECTOR.test(path) && !isInName(text, release));
  // A Secret may hold what the chart made up, or a value in some form that is not looked for.
  const quote = /\bSecret\b/.test(message) ? message.search(QUOTE) : -1;
  return quote < 0
    ? withoutValues(message, hidden)
    : `${withoutValues(message.slice(0, quote), hidden)}<left out, as it may quote a Secret>`;
}

/** Hiding a word of a name that the reader knows would only give the value away. */
function isInName(text: string, release?: ReleaseReference): boolean {
  return (
    release !== undefined && [release.Release, release.Namespace].some((name) => `-${name}-`.includes(`-${text}-`))
  );
}

function withoutValues(message: string, hidden: Array<[string, string]>): string {
  const names = new Map(hidden.flatMap(([path, text]) => formsOf(text).map((form) => [form, `<${path}>`] as const)));
  const patterns = [...names.keys()]
    .filter((form) => form.length >= MIN_HIDDEN_LENGTH && message.includes(form))
    .sort((a, b) => b.length - a.length)
    .map((form) => {
      const literal = form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      return form.length > MAX_WORD_LENGTH ? literal : `(?<![A-Za-z0-9])${literal}(?![A-Za-z0-9])`;
    });
  return patterns.length === 0
    ? message
    : message.replace(new RegExp(patterns.join('|'), 'g'), (form) => names.get(form) ?? '');
}

function leaves(value: unknown, path: string): Array<[string, string]> {
  if (typeof value === 'string' || typeof value === 'number') return [[path, String(value)]];
  if (!isTree(value) && !Array.isArray(value)) return [];
  return Object.entries(value).flatMap(([key, item]) => leaves(item, `${path}.${key}`));
}

function formsOf(text: string): string[] {
  if (text.length < MIN_HIDDEN_LENGTH) return [];
  const quoted = (each: string): string => JSON.stringify(each).slice(1, -1);
  const lines = text.split('\n').map((line) => line.trim());
  return [text, ...lines, Buffer.from(text).toString('base64')].flatMap((form) => [
    form,
    quoted(form),
    quoted(quoted(form)),
  ]);
}
