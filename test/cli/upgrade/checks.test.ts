import { runChecks } from '../../../src/cli/plan/checks/named';
import { upgradeWaves } from '../../../src/cli/plan/upgrade-order';
import { addonFor, deployPart, eksState, selfManagedState } from './fixtures';

const NOW = new Date('2026-12-25T00:00:00Z');
const daysAgo = (days: number) => new Date(NOW.getTime() - days * 86_400_000);

/** The checks that did not pass, as `check result: messages`. */
function objections(state, edit: (world: any) => unknown = () => {}, rollback = false) {
  const freeAddresses = new Map(['s1', 's2', 's3'].map((id) => [id, 100]));
  const readiness = { insights: [], budgets: { blocked: [] }, freeAddresses, upgradedAt: daysAgo(1), now: NOW };
  const catalog = { ...state.catalog, releases: state.releases };
  const world = { state, catalog, readiness, hold: [], skip: [], framing: [], upgrade: true, only: undefined as any };
  edit(world);
  const waves = [...upgradeWaves(state, { rollback, hold: world.hold }), ...world.framing];
  const steps: any = waves
    .filter(({ stage }) => !world.only || stage === world.only)
    .map(({ stage, parts }) => ({
      kind: 'deploy',
      parts,
      effects: stage === 'node-groups' ? parts.map((part) => ({ kind: 'roll', part })) : [],
    }));
  return runChecks({ state, evidence: readiness as any, steps, rollback, upgrade: world.upgrade }, world.skip)
    .filter(({ result }) => result !== 'passed')
    .map(({ check, result, messages }) => `${check} ${result}: ${messages.join(' | ')}`);
}

type Case = [name: string, edit: (world: any) => unknown, expected: RegExp | undefined];

function cases(list: Case[], state: () => unknown, rollback = false) {
  test.each(list)('%s', (_name, edit, expected) => {
    expect(objections(state(), edit, rollback)).toEqual(expected ? [expect.stringMatching(expected)] : []);
  });
}

const foreignGroup = (version: string, managed = true) => ({
  name: 'other',
  type: managed ? 'managed' : 'auto-scaling',
  version,
  subnetIds: [],
});
const insight = (name: string, status: string) => (w) => w.readiness.insights.push({ name, status, reason: 'why' });
const guard = (Version: string, Settings: string) => ({
  Resources: { Guard: { Type: 'Custom::VersionGuard', Properties: { Version, Settings } } },
});
const budget = (w) => w.readiness.budgets.blocked.push('pod web-1 is held');

describe('an upgrade from 1.35 to 1.36', () => {
  cases(
    [
      ['a ready cluster', () => {}, undefined],
      ['a minor that EKS lacks', (w) => w.catalog.versions.splice(3), /^version blocked: EKS does not offer 1.36/],
      ['an attached cluster', (w) => (w.state.manifest.kind = 'attached'), /^version blocked: .*tool that owns it/],
      [
        'a failed stack',
        (w) => (w.state.parts.get('Addons').status = 'UPDATE_ROLLBACK_FAILED'),
        /^stacks blocked: Addons is UPDATE_ROLLBACK_FAILED.*cdk rollback Cluster\/Addons/,
      ],
      ['a stack that rolled back', (w) => (w.state.parts.get('Addons').status = 'UPDATE_ROLLBACK_COMPLETE'), undefined],
      ['an update under way', (w) => (w.state.groups[1].status = 'UPDATING'), /^stacks blocked: b is UPDATING/],
      ['a degraded add-on', (w) => (w.state.addons[1].status = 'DEGRADED'), /^stacks warning: .*coredns as DEGRADED/],
      ['kubelets at the limit of the skew', (w) => w.state.groups.push(foreignGroup('1.33', false)), undefined],
      ['kubelets past it', (w) => w.state.groups.push(foreignGroup('1.32', false)), /^skew blocked: .*other runs 1.32/],
      ['a lagging managed group', (w) => w.state.groups.push(foreignGroup('1.34')), /^managed-skew blocked: .*other/],
      [
        'another edit of the control plane',
        (w) => w.state.templates.set('ControlPlane', { deployed: guard('1.35', 'a'), declared: guard('1.36', 'b') }),
        /^edits blocked: ControlPlane/,
      ],
      ['a failing insight', insight('Old APIs', 'ERROR'), /^insights blocked: Old APIs is ERROR: why/],
      ['a warning insight', insight('Old APIs', 'WARNING'), /^insights warning/],
      ['a passing insight', insight('Old APIs', 'PASSING'), undefined],
      [
        'an add-on pinned to the old minor',
        (w) => Object.assign(w.state.manifest.addons[0], { policy: 'pinned', version: addonFor('1.35') }),
        /^addons blocked: kube-proxy v1.35.0-eksbuild.1 is not compatible with 1.36; v1.36.0-eksbuild.1 is/,
      ],
      ['an add-on with no version', (w) => w.catalog.addons.delete('coredns'), /^addons blocked: coredns has no/],
      [
        'an incompatible add-on that the code does not hold',
        (w) => w.state.addons.push({ name: 'vendor', version: 'v1' }),
        /^addons blocked: vendor v1 .*does not move it/,
      ],
      ['a group with no image', (w) => w.catalog.releases.delete('b'), /^amis blocked: .*b has no image.*\/ami\/1.36/],
      ['a held group with no image', (w) => w.catalog.releases.delete('b') && w.hold.push('b'), undefined],
      ['a custom image', (w) => (w.state.manifest.nodeGroups[0].release = { policy: 'custom' }), /^amis warning/],
      [
        'full control plane subnets',
        (w) => w.readiness.freeAddresses.set('s1', 4).set('s2', 0),
        /^subnets blocked: the control plane needs 5 free addresses, and s1, s2 have 4/,
      ],
      ['just enough addresses', (w) => w.readiness.freeAddresses.set('s1', 5).set('s2', 0).set('s3', 2), undefined],
      ['full node subnets', (w) => w.readiness.freeAddresses.set('s3', 1), /^subnets blocked: node group a needs 2/],
      ['a deleted subnet', (w) => w.readiness.freeAddresses.delete('s2'), /^subnets blocked: .*s2, which no longer/],
      ['an exhausted budget', budget, /^budgets blocked: pod web-1/],
      ['a skipped check', (w) => budget(w) && w.skip.push('budgets'), /^budgets skipped/],
      [
        'no way to read budgets',
        (w) => (w.readiness.budgets = { unreadable: 'timeout' }),
        /^budgets warning: .*timeout/,
      ],
      [
        'a resumed upgrade, whose insights are about the next minor',
        (w) => insight('Old APIs', 'ERROR')(w) && deployPart(w.state, 'ControlPlane', '1.36'),
        undefined,
      ],
    ],
    () => eksState('1.36', '1.35'),
  );
});

test('no group rolls while an add-on that nodes need is degraded', () => {
  const degraded = (w) => (w.state.addons[0].status = 'DEGRADED');
  expect(objections(eksState('1.36', '1.35'), degraded).at(-1)).toMatch(/^health blocked: .*kube-proxy as DEGRADED/);
  const held = (w) => degraded(w) && w.hold.push('a', 'b', 'c');
  expect(objections(eksState('1.36', '1.35'), held)).toEqual([expect.stringMatching(/^stacks warning/)]);
});

test('a deploy of the control plane alone runs the checks of that step, and may leave its own add-ons behind', () => {
  const edit = (w) => insight('Old APIs', 'ERROR')(w) && Object.assign(w, { upgrade: false, only: 'control-plane' });
  expect(objections(eksState('1.36', '1.35'), edit)).toEqual([
    expect.stringMatching(/^insights blocked/),
    expect.stringMatching(/^addons warning/),
  ]);
});

test('a skipped minor names the next one', () => {
  expect(objections(eksState('1.37', '1.35'))).toEqual([
    'version blocked: 1.35 to 1.37 skips a minor; set version to 1.36 in Cluster (app.ts:7) first',
  ]);
});

test('code that is behind needs --rollback, and code that is ahead cannot use it', () => {
  expect(objections(eksState('1.35', '1.36'))).toEqual([
    expect.stringMatching(/^version blocked: .*set version to 1.36 in Cluster \(app.ts:7\).*--rollback/),
  ]);
  expect(objections(eksState('1.36', '1.35'), undefined, true)).toEqual([
    expect.stringMatching(/nothing to roll back/),
  ]);
});

describe('a rollback from 1.36 to 1.35', () => {
  const upgraded = (days: number) => (w) => (w.readiness.upgradedAt = daysAgo(days));
  const lowerNodes = (w) =>
    ['NodeSupport', 'Addons', ...['a', 'b', 'c'].map((name) => `NodeGroup-${name}`)].map((id) =>
      deployPart(w.state, id, '1.35'),
    );
  cases(
    [
      ['inside the window', upgraded(6), undefined],
      ['near its end', upgraded(6.9), /^rollback warning: the window closes on 2026-12-25T02:24/],
      ['at its end', upgraded(7), /^rollback blocked: .*2026-12-18.*seven-day window closed on 2026-12-25/],
      ['of a cluster created at 1.36', (w) => delete w.readiness.upgradedAt, /^rollback blocked: .*by an upgrade/],
      [
        'to an ended minor',
        (w) => (w.catalog.versions[2].support = 'ended'),
        /^rollback blocked: .*no longer supports/,
      ],
      [
        'to extended support without the policy',
        (w) => {
          w.catalog.versions[2].support = 'extended';
          w.state.controlPlane.extendedSupport = false;
        },
        /^rollback blocked: .*EXTENDED/,
      ],
      [
        'of an upgrade that the stack never saw',
        (w) => (w.state.parts.get('ControlPlane').outputs.Version = '1.35'),
        /^rollback blocked: control-plane went to 1.36 outside its stack.*deploy ControlPlane alone at 1.36/,
      ],
      ['with a held group', (w) => w.hold.push('c'), /^skew blocked: node group c would stay at 1.36/],
      ["with another tool's group", (w) => w.state.groups.push(foreignGroup('1.36')), /^skew blocked: .*other/],
      ['with an insight that its own steps fix', insight('Kubelet version skew', 'ERROR'), /^insights warning/],
      [
        'with that insight after them',
        (w) => lowerNodes(w) && insight('Kubelet version skew', 'ERROR')(w),
        /^insights blocked/,
      ],
      [
        'with that insight and a second step that lowers nothing',
        (w) => lowerNodes(w) && w.framing.push({ stage: 'root', parts: [] }) && insight('Kubelet skew', 'ERROR')(w),
        /^insights blocked/,
      ],
      ['with another failing insight', insight('API usage', 'ERROR'), /^insights blocked/],
    ],
    () => eksState('1.35', '1.36'),
    true,
  );

  test('goes one minor at most', () => {
    expect(objections(eksState('1.34', '1.36'), undefined, true)).toEqual([
      expect.stringMatching(/one minor version at most/),
    ]);
  });
});

describe('a self-managed cluster', () => {
  cases(
    [
      ['that is ready', () => {}, undefined],
      ['with a member down', (w) => w.state.etcd.pop(), /^etcd blocked: only 2 of 3/],
      [
        'whose etcd would skip a minor',
        (w) => (w.state.manifest.details.etcdVersion = '3.7.0'),
        /^etcd blocked: .*3.6/,
      ],
    ],
    () => selfManagedState('1.34.3', '1.33.5'),
  );

  test('can go back a patch release, and not a minor', () => {
    expect(objections(selfManagedState('1.34.2', '1.34.3'), undefined, true)).toEqual([]);
    const found = objections(selfManagedState('1.33.5', '1.34.3'), undefined, true);
    expect(found).toEqual([expect.stringMatching(/^rollback blocked: kubeadm cannot.*etcd restore/)]);
  });
});
