import { isMap, isSeq, parseDocument, stringify } from 'yaml';
import { usageError } from '../framework/errors';
import type { Kubeconfig } from './kubeconfig-entry';

/** The file's text with the entry added, or put in place of one with its name. Everything else stays, comments too. */
export function mergeKubeconfig(path: string, text: string, entry: Kubeconfig, makeCurrent: boolean): string {
  const document = parseDocument(text);
  const broken = (why: string): Error => usageError(`${path} is not a kubeconfig (${why}); it was left as it is`);
  if (document.errors.length > 0) throw broken(document.errors[0].message.split('\n')[0].replace(/:$/, ''));
  if (document.toJS() === null) return `${text.replace(/[^\n]$/, '$&\n')}${stringify(entry)}`;
  if (!isMap(document.contents) || (document.get('kind') ?? 'Config') !== 'Config') {
    throw broken('its kind is not Config');
  }
  checkUserIsFree(path, document.toJS().contexts, entry);

  for (const key of ['clusters', 'users', 'contexts'] as const) {
    if ((document.get(key) ?? null) === null) document.set(key, document.createNode([]));
    const list = document.get(key);
    if (!isSeq(list)) throw broken(`${key} is not a list`);
    if (list.items.length === 0) list.flow = false;
    const [added] = entry[key];
    const index = list.items.findIndex((item) => isMap(item) && item.get('name') === added.name);
    if (index === -1) list.add(document.createNode(added));
    else if ('context' in added) {
      // The user may have chosen a namespace for the context.
      Object.entries(added.context).forEach(([field, value]) => list.setIn([index, 'context', field], value));
    } else list.set(index, document.createNode(added));
  }
  if (makeCurrent) document.set('current-context', entry['current-context']);
  // kubectl reads a file that starts with a brace as JSON.
  if (text.trimStart().startsWith('{')) return `${JSON.stringify(document.toJS(), undefined, 2)}\n`;
  return document.toString({
    lineWidth: 0,
    indentSeq: /^ +- (name|cluster|context):/m.test(text) && !/^- /m.test(text),
  });
}

/** The entry's user is named after its context, and an alias such as `admin` may be another cluster's user. */
function checkUserIsFree(path: string, contexts: unknown, { clusters: [cluster], users: [user] }: Kubeconfig): void {
  const other = (Array.isArray(contexts) ? contexts : []).find(
    (item) => item?.context?.user === user.name && item.name !== user.name && item.context.cluster !== cluster.name,
  );
  if (other) {
    throw usageError(
      `context ${other.name} in ${path} has a user named ${user.name}, which would be overwritten; choose another --alias`,
    );
  }
}
