import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { App, Stage } from 'aws-cdk-lib/core';
import { EksCluster, KubernetesVersion, StackLayout } from '../../../src';
import type { AwsCall } from '../../support/command';
import { ACCOUNT, REGION, type Release } from '../../support/emulator';
import { Accounts, AL2023, byStage, OTHER_ACCOUNT, Place } from './accounts';

// The tests follow one fleet through an upgrade and a patch, so each builds on those before it.
const dev = new Place('Dev', { account: ACCOUNT, region: REGION });
const europe = new Place('Prod-eu', { account: OTHER_ACCOUNT, region: REGION });
const america = new Place('Prod-us', { account: OTHER_ACCOUNT, region: 'us-west-2' });
const fleet = new Accounts([dev, europe, america]);

const ALL = '--all-clusters --assume-role Operator --output json';
const WAVES = `${ALL} --wave Dev --wave Prod-* --health-timeout 2`;
const UPGRADED = ['cluster version 1.36', 'nodegroup roll 1.36'];
const ROLLED = ['nodegroup roll 1.36'];
const each = <T>(first: T, second: T, third = second) => ({ Dev: first, 'Prod-eu': second, 'Prod-us': third });

function write(version: KubernetesVersion): void {
  const app = new App({ outdir: mkdtempSync(join(fleet.folder, 'assembly-')) });
  for (const place of fleet.places) {
    const layout = place === america ? StackLayout.NESTED : StackLayout.SEPARATE;
    new EksCluster(new Stage(app, place.stage, { env: place.env }), 'Cluster', { version, layout }).addNodeGroup('web');
  }
  fleet.app = app.synth().directory;
}

const baselines = () => Promise.all(fleet.places.map((place) => place.hasBaseline()));

beforeAll(async () => {
  write(KubernetesVersion.V1_35);
  for (const { name } of fleet.places) await fleet.run(`deploy --cluster ${name} --assume-role Operator --yes`);
  await fleet.connectKubernetes();
});

test('every cluster is read from one synthesis, and the other account only with a role', async () => {
  const [script, log] = ['app.js', 'runs'].map((name) => join(fleet.folder, name));
  writeFileSync(
    script,
    `const fs = require('node:fs');
     fs.appendFileSync(${JSON.stringify(log)}, 'run');
     fs.cpSync(${JSON.stringify(fleet.app)}, process.env.CDK_OUTDIR, { recursive: true });`,
  );
  const status = await fleet.run([...`status ${ALL} --app`.split(' '), `node ${script}`]);
  expect(byStage(status)).toEqual(each('ok', 'ok'));
  expect(readFileSync(log, 'utf8')).toBe('run');

  const listed = await fleet.run('get clusters --assume-role Operator');
  expect(listed.stdout).toMatch(
    /^Prod-us\/Cluster +222222222222 +us-west-2 +Prod-us-Cluster +eks +nested +1\.35 +1\.35 +ACTIVE +1 /m,
  );
  expect(byStage(await fleet.run('get clusters --output json', 5))).toEqual(each('read', 'unreadable'));
  expect(byStage(await fleet.run(`diff --fail ${ALL}`))).toEqual(each('ok', 'ok'));
});

describe('an upgrade', () => {
  beforeAll(() => write(KubernetesVersion.V1_36));

  test('changes nothing in a dry run, when declined, or while the last cluster fails a check', async () => {
    const changes = await fleet.watch();
    expect(byStage(await fleet.run(`diff --fail ${ALL}`, 3))).toEqual(each('differs', 'differs'));
    const dry = await fleet.run(`upgrade ${ALL} --wave Prod-eu --wave Dev --dry-run`);
    expect([byStage(dry), byStage(dry, 'wave')]).toEqual([each('planned', 'planned', 'skipped'), each(2, 1, null)]);
    const declined = await fleet.run(`upgrade ${WAVES}`, 4, { answers: ['n'] });
    expect(declined.stderr).toContain('Upgrade 3 clusters in 2 waves?');

    const { acceptsToken } = america.kube;
    america.kube.acceptsToken = () => false;
    try {
      const blocked = await fleet.run(`upgrade ${WAVES} --yes`, 4);
      expect(byStage(blocked)).toEqual(each('planned', 'planned', 'blocked'));
      expect(blocked.stderr).toContain('Prod-us/Cluster: the health gate needs Kubernetes');
      await fleet.run(`upgrade ${WAVES} --skip-checks health --dry-run`);
    } finally {
      america.kube.acceptsToken = acceptsToken;
    }
    const rbac = '/apis/rbac.authorization.k8s.io/v1';
    const metadata = { name: 'reader' };
    const rules = [{ apiGroups: ['', 'policy'], resources: ['*'], verbs: ['get', 'list'] }];
    const roleRef = { kind: 'ClusterRole', name: 'reader' };
    await america.kube.call('POST', `${rbac}/clusterroles`, { metadata, rules });
    await america.kube.call('POST', `${rbac}/clusterrolebindings`, {
      metadata,
      roleRef,
      subjects: [{ kind: 'User', name: 'caller' }],
    });
    america.kube.callerGroups = [];
    try {
      expect(byStage(await fleet.run(`upgrade ${WAVES} --yes`, 4), 'reason')['Prod-us']).toContain(
        'allow list on DaemonSets, Deployments, StatefulSets, and create, update, delete on ConfigMaps',
      );
    } finally {
      america.kube.callerGroups = ['system:masters'];
    }
    const unknown = await fleet.run(`upgrade ${WAVES} --alarm {cluster}-errors --yes`, 2);
    expect(byStage(unknown, 'reason')['Prod-us']).toContain(
      "no CloudWatch alarm 'Prod-us-Cluster-errors' in us-west-2",
    );
    expect(await changes()).toEqual(each([], []));
    expect(await baselines()).toEqual([false, false, false]);
  });

  test('whose first wave fails starts no other cluster', async () => {
    const changes = await fleet.watch();
    await dev.aws.failResource({ type: 'AWS::EKS::Nodegroup', operation: 'update', message: 'NodeCreationFailure' });
    const failed = await fleet.run(`upgrade ${WAVES} --yes`, 1);
    expect(byStage(failed)).toEqual(each('failed', 'untouched'));
    expect(byStage(failed, 'reason').Dev).toContain('NodeCreationFailure');
    expect(failed.stderr).toContain('0 done, 1 failed, 2 untouched');
    expect(await changes()).toEqual(each(['cluster version 1.36'], []));
  });

  test('is held by the gate of the first wave, even once that has no step left', async () => {
    const changes = await fleet.watch();
    await dev.join();
    dev.joins = false;
    for (const hasSteps of [true, false]) {
      const held = await fleet.run(`upgrade ${WAVES} --yes`, 4);
      expect(byStage(held)).toEqual(each('failed', 'untouched'));
      expect(byStage(held, 'reason').Dev).toContain('has not joined');
      expect(byStage(held, 'steps').Dev.length > 0).toBe(hasSteps);
    }
    expect(await changes()).toEqual(each(ROLLED, []));
  });

  test('carries on when it is run again: one question, the soak, and then the second wave', async () => {
    const changes = await fleet.watch();
    dev.joins = true;
    // The roles' sessions are due for renewal at once, so this run needs many of them.
    const intercept = async ({ operation }: AwsCall, send: () => Promise<any>) => {
      const output = await send();
      if (operation === 'AssumeRole') output.Credentials.Expiration = new Date(Date.now() + 14 * 60_000);
      return output;
    };
    const done = await fleet.run(`upgrade ${WAVES} --soak 2s`, 0, { answers: ['y'], intercept });
    expect(byStage(done)).toEqual(each('done', 'done'));
    expect(done.stderr.match(/\[y\/N\]|Wave \d( soaks)?/g)).toEqual(['[y/N]', 'Wave 1', 'Wave 1 soaks', 'Wave 2']);
    expect(done.calls.filter(({ operation }) => operation === 'AssumeRole').length).toBeGreaterThan(10);
    expect(await changes()).toEqual(each([], UPGRADED));
    expect(await baselines()).toEqual([false, false, false]);

    await fleet.run(`status ${ALL}`);
    expect(byStage(await fleet.run(`upgrade ${WAVES} --soak 1h`))).toEqual(each('current', 'current'));
  });
});

describe('a patch', () => {
  const PATCH = `upgrade nodegroup --all ${WAVES} --yes`.split(' ');

  beforeAll(() => Promise.all(fleet.places.map(({ aws }) => aws.publishRelease(AL2023, '1.36'))));

  test('stops when its first wave turns unhealthy during the soak', async () => {
    const changes = await fleet.watch();
    await fleet.run(`status ${ALL} --fail-on-outdated`, 3);
    const log = join(fleet.folder, 'looks');
    // It passes before the step and after it, and never again.
    const check = `date +%s >> ${log} && test $(wc -l < ${log}) -le 2`;
    const stopped = await fleet.run([...PATCH, '--soak', '4s', '--health-check', check], 4);
    expect(byStage(stopped)).toEqual(each('failed', 'untouched'));
    expect(stopped.stderr).toMatch(/Wave 1 soaks[^]*did not pass the health gate/);
    const [, afterStep, afterSoak] = readFileSync(log, 'utf8').split('\n').map(Number);
    expect(afterSoak - afterStep).toBeGreaterThanOrEqual(4);
    expect(await changes()).toEqual(each(ROLLED, []));
    expect(await baselines()).toEqual([true, false, false]);
  });

  test('that is interrupted in its soak says where it stands, and leaves the wave to soak again', async () => {
    const interrupt = new AbortController();
    const onProgress = (text: string) => text.includes('Wave 1 soaks') && interrupt.abort();
    const { stderr } = await fleet.run([...PATCH, '--soak', '1h'], 130, { interrupt: interrupt.signal, onProgress });
    expect(stderr).toMatch(/Interrupted[^]*^Prod-eu\/Cluster .* untouched/m);
    expect(await baselines()).toEqual([true, false, false]);
  });

  test('stops at a cluster whose plan has grown since the question, and takes it when run again', async () => {
    const changes = await fleet.watch();
    let published: Promise<Release> | undefined;
    const onProgress = (text: string) => {
      if (text.includes('Wave 1 soaks')) published = europe.aws.publishRelease(AL2023, '1.36');
    };
    const intercept = async (_: AwsCall, send: () => Promise<any>) => (await published, send());
    const args = [...PATCH, '--soak', '1s', '--cluster-concurrency', '1'];
    const stopped = await fleet.run(args, 4, { onProgress, intercept });
    expect(byStage(stopped)).toEqual(each('done', 'failed', 'untouched'));
    const { release } = await published!;
    expect(byStage(stopped, 'reason')['Prod-eu']).toMatch(
      new RegExp(`changes that you did not confirm[^]*-> ${release}`),
    );
    expect(await changes()).toEqual(each([], []));

    expect(byStage(await fleet.run(PATCH))).toEqual(each('current', 'done'));
    expect(await changes()).toEqual(each([], ROLLED));
    await fleet.run(`status ${ALL} --fail-on-outdated`);
  });

  test('goes on without Kubernetes if the gate is skipped', async () => {
    const changes = await fleet.watch();
    await america.aws.publishRelease(AL2023, '1.36');
    america.kube.acceptsToken = () => false;
    expect(byStage(await fleet.run(PATCH, 4))).toEqual(each('current', 'current', 'blocked'));
    expect(byStage(await fleet.run([...PATCH, '--skip-checks', 'health']))).toEqual(each('current', 'current', 'done'));
    expect(await changes()).toEqual(each([], [], ROLLED));
  });
});
