import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from './support/tools';

const read = (file: string) => readFileSync(join(PROJECT_ROOT, 'src', `${file}.ts`), 'utf8');

/** The text of each struct that src/index.ts exports. jsii takes a name such as `ICluster` for a behavioural interface. */
function publicStructs(): Array<{ name: string; body: string }> {
  return [...read('index').matchAll(/export \{([^}]*)\} from '(.*)'/g)].flatMap(([, names, file]) =>
    [...read(file).matchAll(/^export interface (?!I[A-Z])(\w+)[^{]*\{$(.*?)^\}/gms)]
      .filter(([, name]) => names.split(/\W+/).includes(name))
      .map(([, name, body]) => ({ name, body })),
  );
}

test('every optional property of a public struct documents its default, and no required one does', () => {
  const properties = publicStructs().flatMap(({ name, body }) =>
    [...body.matchAll(/(.*?)^ {2}readonly (\w+)(\??):/gms)].map(([, comment, property, optional]) => ({
      name: `${name}.${property}`,
      optional: optional === '?',
      hasDefault: /@default +[^\s*]/.test(comment),
    })),
  );
  expect(properties).toContainEqual({ name: 'NodeGroupOptions.minSize', optional: true, hasDefault: true });
  expect(properties).toContainEqual({ name: 'Taint.key', optional: false, hasDefault: false });
  expect(properties.filter(({ optional, hasDefault }) => optional !== hasDefault)).toEqual([]);
});
