import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT_ROOT } from './support/tools';

type Graph = Map<string, string[]>;

/** What each file loads at run time, lazily or not. Imports of types are not in it. */
function importGraph(): Graph {
  const files = readdirSync(join(PROJECT_ROOT, 'src'), { recursive: true, encoding: 'utf8' });
  const { metafile } = buildSync({
    absWorkingDir: PROJECT_ROOT,
    stdin: {
      contents: files.flatMap((file) => (file.endsWith('.ts') ? [`import './src/${file}';`] : [])).join('\n'),
      resolveDir: PROJECT_ROOT,
    },
    bundle: true,
    packages: 'external',
    platform: 'node',
    write: false,
    metafile: true,
  });
  const sources = Object.entries(metafile.inputs).filter(([file]) => file.startsWith('src/'));
  return new Map(sources.map(([file, { imports }]) => [file, imports.map(({ path }) => path)]));
}

function reachable(graph: Graph, from: string): Set<string> {
  const seen = new Set(graph.get(from));
  for (const file of seen) for (const next of graph.get(file) ?? []) seen.add(next);
  return seen;
}

function inCycles(graph: Graph): string[] {
  return [...graph.keys()].filter((file) => reachable(graph, file).has(file));
}

const graph = importGraph();

test('no source file imports itself, however indirectly', () => {
  expect(inCycles(graph)).toEqual([]);
  expect(inCycles(new Map([...graph, ['src/private/errors.ts', ['src/index.ts']]]))).toContain(
    'src/eks-cluster/eks-cluster.ts',
  );
});

test('the library loads no handler, host code, command or AWS SDK', () => {
  const loaded = [...reachable(graph, 'src/index.ts')];
  expect(loaded).toContain('src/contract/manifest.ts');
  expect(loaded.filter((file) => /^(src\/(handlers|host|cli)\/|@aws-sdk\/)/.test(file))).toEqual([]);
});

test('what every program shares loads neither the CDK nor the AWS SDK', () => {
  const contract = [...graph.keys()].filter((file) => /^src\/(common|contract)\//.test(file));
  const loaded = contract.flatMap((file) => [...reachable(graph, file)]);
  expect(loaded).toContain('node:fs');
  expect(loaded.filter((file) => /^(aws-cdk-lib|constructs|@aws-sdk)/.test(file))).toEqual([]);
});

// A folder imports only from the rows below its own.
const LAYERS = {
  src: [
    ['cli', 'handlers', 'host'],
    ['eks-cluster'],
    ['config'],
    ['eks', 'self-managed', 'stack-set'],
    ['cluster'],
    ['node-group'],
    ['ami', 'network'],
    ['part', 'roles', 'versions'],
    ['private'],
    ['contract'],
    ['common'],
  ],
  'src/cli': [
    ['commands'],
    ['apply'],
    ['observe'],
    ['plan'],
    ['kinds', 'layouts', 'stack-set', 'terraform', 'config', 'lock'],
    ['model'],
    ['app', 'kubernetes'],
    ['aws'],
    ['templates'],
    ['framework'],
  ],
};

test.each(Object.entries(LAYERS))('the folders of %s import downwards only, types included', (folder, layers) => {
  const root = join(PROJECT_ROOT, folder);
  const files = readdirSync(root, { recursive: true, encoding: 'utf8' }).filter((file) => /\/.*\.ts$/.test(file));
  const folderOf = (file: string) => file.split('/')[0];
  const layerOf = (file: string) => layers.findIndex((layer) => layer.includes(folderOf(file)));
  const goesUp = (from: string, to: string) =>
    !['..', folderOf(from)].includes(folderOf(to)) && layerOf(to) <= layerOf(from);

  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  const edges = files.flatMap((file) =>
    [...readFileSync(join(root, file), 'utf8').matchAll(/(?:from |import\(|require\()'(\.[^']*)'/g)].map(([, path]) => [
      file,
      join(file, '..', path),
    ]),
  );
  expect(edges.filter(([from, to]) => goesUp(from, to))).toEqual([]);
  // The check can fail: it refuses some of these imports when they are reversed, and one within a row.
  expect(edges.some(([from, to]) => layerOf(to) >= 0 && goesUp(to, from))).toBe(true);
  const [left, right] = layers.find((layer) => layer.length > 1) ?? [];
  expect(goesUp(`${left}/a.ts`, `${right}/b`)).toBe(true);
});

describe("the command's folders", () => {
  test('keep the planner from AWS, files and programs', () => {
    const planner = [...graph.keys()].filter((file) => /^src\/cli\/(plan|model)\//.test(file));
    const outside = new Set(
      planner.flatMap((file) => [...reachable(graph, file)]).filter((file) => !file.startsWith('src/')),
    );
    expect([...outside]).toEqual(['node:util']);
  });
});
