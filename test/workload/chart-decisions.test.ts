import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { nvidiaAffinity } from '../../src/eks/controllers/private/nvidia-nodes';
import { ecrRegion } from '../../src/handlers/charts/download';
import { withoutSecrets } from '../../src/handlers/charts/failures';
import { Helm } from '../../src/handlers/charts/helm';
import { isRetainedDocument } from '../../src/handlers/charts/retention';
import { Deadline } from '../../src/handlers/workloads/waiting';
import { scratchFolder } from '../eks/apps';

test.each([
  ['111111111111.dkr.ecr.eu-west-1.amazonaws.com', 'eu-west-1'],
  ['111111111111.dkr.ecr-fips.us-gov-west-1.amazonaws.com', 'us-gov-west-1'],
  ['111111111111.dkr.ecr.cn-north-1.amazonaws.com.cn', 'cn-north-1'],
  ['111111111111.dkr-ecr.us-east-2.on.aws', 'us-east-2'],
  ['111111111111.dkr.ecr.eu-west-1.amazonaws.com.example.com', undefined],
  ['public.ecr.aws', undefined],
])('the login for %s is that of %s', (host, region) => {
  expect(ecrRegion(host)).toBe(region);
});

test.each([
  ['# Source: a.yaml\napiVersion: v1\nkind: PersistentVolumeClaim\n', true],
  ['# Source: a.yaml\n\n  apiVersion: v1\n  kind: "Namespace" # ours\n', true],
  ['spec:\n  names:\n    kind: Widget\nkind: CustomResourceDefinition\n', true],
  ['{"apiVersion": "v1", "kind": "PersistentVolume"}\n', true],
  ['kind: List\nitems:\n- kind: ConfigMap\n- kind: PersistentVolumeClaim\n', true],
  ['kind: List\nitems:\n- kind: ConfigMap\n', false],
  ['spec:\n  volumeClaimTemplates:\n  - kind: PersistentVolumeClaim\nkind: StatefulSet\n', false],
  ['kind: NamespaceQuota\n', false],
])('%j is retained: %s', (document, retained) => {
  expect(isRetainedDocument(document)).toBe(retained);
});

test('a message names each value that it would quote, in any of its usual forms', () => {
  const values = { db: { login: 'pa"ss.word', pin: 4711 }, keys: ['first line\nsecond line'], on: 'yes', tag: 'read' };
  const message = `pa"ss.word pa\\"ss.word ${btoa('pa"ss.word')} 4711 'second line' yes read ready`;
  expect(withoutSecrets(message, values)).toBe(
    "<values.db.login> <values.db.login> <values.db.login> <values.db.pin> '<values.keys.0>' yes <values.tag> ready",
  );
});

test("the release's name and the rules that place its pods stay readable", () => {
  const release = { Release: 'nvidia-device-plugin', Namespace: 'kube-system' };
  const values = {
    affinity: nvidiaAffinity(),
    tolerations: [{ operator: 'Exists' }],
    serviceAccount: { name: 'nvidia-device-plugin' },
    password: 'vice-plug',
    token: 'linux',
  };
  const message = 'DaemonSet kube-system/nvidia-device-plugin: no nvidia.com/gpu on g5.xlarge, Exists';
  expect(withoutSecrets(message, { ...values, password: undefined }, release)).toBe(message);
  expect(withoutSecrets('vice-plug linux', values, release)).toBe('<values.password> <values.token>');
});

test('what is said about the content of a Secret is left out, and that of any other kind is not', () => {
  const about = (kind: string) =>
    `cannot patch "a" with kind ${kind}: patch: Invalid value: "{\\"data\\":\\"bWFkZQ==\\"}"`;
  expect(withoutSecrets(about('Secret'))).toBe(
    'cannot patch "a" with kind Secret: patch: <left out, as it may quote a Secret>',
  );
  expect(withoutSecrets(about('ConfigMap'))).toBe(about('ConfigMap'));
});

test('a Helm that overruns is asked to stop, then killed, and its folder goes', async () => {
  const layer = scratchFolder();
  const seen = (name: string) => join(layer, name);
  const script = `const { writeFileSync } = require('node:fs');
    process.on('SIGTERM', () => writeFileSync(${JSON.stringify(seen('asked'))}, ''));
    writeFileSync(${JSON.stringify(seen('started'))}, '');
    setTimeout(() => undefined, 600000);`;
  mkdirSync(join(layer, 'bin'));
  writeFileSync(join(layer, 'bin/helm'), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  jest.replaceProperty(process, 'env', { PATH: join(layer, 'bin') });
  jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate'] });
  const untilSeen = async (name: string) => {
    while (!existsSync(seen(name))) await sleep(20);
  };
  try {
    let folder = '';
    const outcome = Helm.with(undefined as any, 'shop', (helm) => {
      folder = helm.folder;
      return helm.run('upgrade', [], [], new Deadline({ TimeoutSeconds: '720' }));
    }).catch((error) => error.message);
    await untilSeen('started');
    jest.advanceTimersByTime(735_000);
    await untilSeen('asked');
    jest.advanceTimersByTime(10_000);
    expect([await outcome, existsSync(folder)]).toEqual(['helm upgrade timed out after 720 seconds', false]);
  } finally {
    jest.useRealTimers();
    jest.restoreAllMocks();
  }
});
