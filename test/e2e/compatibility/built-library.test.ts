/** lib/ is the source after scripts/join-library.mjs has rewritten its imports. */
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as source from '../../../src';
import { assemblyFolder } from '../../support/cdk';
import { runOrThrow } from '../../support/run';
import { PROJECT_ROOT } from '../../support/tools';
import { synthesize } from './identities';
import { REFERENCE_APPS } from './reference-apps';

const LIB = join(PROJECT_ROOT, 'lib');

async function node(script: string, ...flags: string[]): Promise<any> {
  const outdir = assemblyFolder();
  try {
    const env = { CDK_OUTDIR: outdir, NODE_OPTIONS: undefined };
    return JSON.parse(
      (await runOrThrow(process.execPath, [...flags, '-e', script], { cwd: PROJECT_ROOT, env })).stdout,
    );
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}

test('a plain cluster loads nothing of the features that it does not use', async () => {
  const files: string[] = await node(`
    const { App } = require('aws-cdk-lib/core');
    const { EksCluster, KubernetesVersion } = require('./lib');
    const app = new App();
    new EksCluster(app, 'Cluster', { version: KubernetesVersion.of('1.35') }).addNodeGroup('general');
    app.synth();
    console.log(JSON.stringify(Object.keys(require.cache)));`);
  const named = (pattern: RegExp): string[] =>
    [...new Set(files.flatMap((file) => pattern.exec(file)?.[1] ?? []))].sort();

  // Every cluster holds these two lists, which stay empty.
  expect(files.flatMap((file) => (file.startsWith(LIB) ? relative(LIB, file) : [])).sort()).toEqual([
    'eks/workload/private/bindings.js',
    'eks/workload/private/workloads.js',
    'index.js',
  ]);
  expect(named(/aws-cdk-lib\/aws-([^/]+)\//)).toEqual(['ec2', 'eks', 'iam', 'lambda', 'logs', 'ssm']);
  expect(named(/node_modules\/(yaml|smol-toml)\//)).toEqual([]);
});

test('an ES module can import everything by name, and each class keeps its own', async () => {
  const names = await node(
    `import * as built from './lib/index.js';
    const name = ([key, value]) => [key, typeof value === 'function' ? value.name : typeof value];
    console.log(JSON.stringify(Object.fromEntries(Object.entries(built).map(name))));`,
    '--input-type=module',
  );
  const expected = Object.entries(source).map(([key, value]) => [key, typeof value === 'function' ? key : 'object']);
  expect(names).toMatchObject(Object.fromEntries(expected));
  expect(Object.values(names)).not.toContain('undefined');
});

test('the reference apps have the same templates as from the source', () => {
  const fromSource = Object.values(REFERENCE_APPS).map((build) => JSON.stringify(synthesize(build)));
  jest.resetModules();
  jest.doMock('../../../src', () => jest.requireActual(LIB));
  const built = { ...jest.requireActual('./identities'), ...jest.requireActual('./reference-apps') };
  Object.keys(REFERENCE_APPS).forEach((name, index) => {
    expect([name, JSON.stringify(built.synthesize(built.REFERENCE_APPS[name]))]).toEqual([name, fromSource[index]]);
  });
});
