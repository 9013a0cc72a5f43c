import { readdirSync } from 'node:fs';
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
    'src/eks/eks-cluster.ts',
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
