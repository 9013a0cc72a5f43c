import { EKS } from '@aws-sdk/client-eks';
import { StackLayout, TaintEffect } from '../../../src';
import { CLUSTER } from '../cli/site';
import { BUDGET, ofType, REPLICAS, Scene } from './scene';

const scene = new Scene(StackLayout.SEPARATE);
const { site, code } = scene;
const WEB = { minSize: 1, maxSize: 4 };

const declare = (groups: typeof code.groups) => code.edit(() => (code.groups = groups));
const eks = () => site.aws.client(EKS);
const maxSizeOf = async (nodegroupName: string) =>
  (await eks().describeNodegroup({ clusterName: CLUSTER, nodegroupName })).nodegroup!.scalingConfig!.maxSize;

test('it changes nothing without an edit that replaces, without consent or without Kubernetes', async () => {
  const before = await scene.inventory();
  const changed = await site.changedBy(async () => {
    expect(await site.json('replace nodegroup web --yes')).toMatchObject({ result: 'none' });
    expect((await site.run('replace nodegroup web --undo --yes', 4)).stderr).toContain('nothing to undo');
    await site.run('replace nodegroup wbe --with web --yes', 2);
    await site.run('replace nodegroup web --with web --yes', 2);
    declare({ web: { ...WEB, labels: { a: 'b' } } });
    expect((await site.run('replace nodegroup web --yes', 4)).stderr).toContain('does not replace');
    declare({ web: { ...WEB, selfManaged: true } });
    expect((await site.run('replace nodegroup web --yes', 4)).stderr).toContain('--with NEW');

    declare({ web: { ...WEB, ...ofType('m7i.large') } });
    expect((await site.run('diff')).stdout).toContain(
      "To move its pods first, run 'kube-stacks replace nodegroup web'",
    );
    await site.run('replace nodegroup web', 4);
    await site.connectKubernetes(() => false);
    const { stderr } = await site.run('replace nodegroup web --yes --skip-checks health', 4);
    expect(stderr).toContain('a replacement needs Kubernetes');
    await site.connectKubernetes();
  });
  expect(changed).toEqual([]);
  expect(await scene.inventory()).toEqual(before);
});

test('before any change it warns of a selector, a taint, the architecture and a volume in another zone', async () => {
  const [node] = (await site.group('web')).instances;
  const pod = (name: string, spec: object) =>
    site.kube.call('POST', '/api/v1/namespaces/default/pods', {
      metadata: { name },
      spec: {
        nodeName: node,
        containers: [{ name: 'main', image: 'unused' }],
        tolerations: [{ key: 'new', operator: 'Exists' }],
        ...spec,
      },
    });
  const zone = { key: 'topology.kubernetes.io/zone', operator: 'In', values: ['eu-west-1z'] };
  await site.kube.call('POST', '/api/v1/persistentvolumes', {
    metadata: { name: 'disk' },
    spec: {
      capacity: { storage: '1Gi' },
      accessModes: ['ReadWriteOnce'],
      csi: { driver: 'ebs.csi.aws.com', volumeHandle: 'vol-1' },
      claimRef: { namespace: 'default', name: 'data' },
      nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions: [zone] }] } },
    },
  });
  await pod('picky', { nodeSelector: { 'node.kubernetes.io/instance-type': 't3.medium' } });
  await pod('stored', { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] });
  await pod('plain', {});
  declare({ web: { ...WEB, ...ofType('m7g.large'), taints: [{ key: 'new', effect: TaintEffect.NO_SCHEDULE }] } });

  const { stderr } = await site.run('replace nodegroup web --dry-run');
  for (const name of ['picky', 'stored', 'plain']) {
    await site.kube.call('DELETE', `/api/v1/namespaces/default/pods/${name}`);
  }
  expect(stderr).toContain(
    'default/picky could not run on the new nodes: it selects node.kubernetes.io/instance-type=t3.medium',
  );
  expect(stderr).toContain(
    'default/stored could not run on the new nodes: its volume data needs topology.kubernetes.io/zone=eu-west-1z',
  );
  expect(stderr).toMatch(
    /default\/shop-\S+ could not run on the new nodes: it does not tolerate the taint new:NoSchedule/,
  );
  expect(stderr).toContain('pod default/plain would move from amd64 to arm64');
  expect(stderr).not.toContain('no regard for disruption budgets');
  expect(await scene.managedGroups()).toHaveLength(1);
});

test('an update that rolls back leaves the old group serving, and --undo takes the policy off', async () => {
  const before = await scene.inventory();
  declare({ web: { ...WEB, ...ofType('m7i.large') } });
  await site.aws.failResource({ logicalId: 'Group', operation: 'update', message: 'NodeCreationFailure' });
  await scene.withinBudget(async () => {
    expect((await site.run('replace nodegroup web --yes', 1)).stderr).toContain('NodeCreationFailure');
    expect((await site.run('replace nodegroup web --undo --yes')).stderr).toContain('web was not replaced');
  });
  expect(await scene.inventory()).toEqual(before);
  declare({ web: WEB });
  expect((await site.run('deploy --yes')).stderr).not.toMatch(/Retain|ROLL|REPLACED/);
});

test('nodes that never turn Ready stop it, with or without the gate, and a corrected edit ends with one group', async () => {
  const [old, before] = [await site.group('web'), await scene.inventory()];
  declare({ web: { ...WEB, ...ofType('m7i.large') } });
  await scene.withinBudget(async () => {
    scene.kubelets.joinsReady = false;
    await site.run('replace nodegroup web --yes --health-timeout 1', 4);
    await scene.kubelets.look();
    const { stderr } = await site.run('replace nodegroup web --yes --health-timeout 1 --skip-checks health', 4);
    expect(stderr).toMatch(/node i-\w+ is not Ready/);
    expect([await site.kube.cordonedNodes(), (await scene.managedGroups()).length]).toEqual([[], 2]);
    scene.expectShopOn(old.instances);

    scene.kubelets.joinsReady = true;
    expect((await site.run('replace nodegroup web --undo --yes')).stderr).toContain('undo or correct your edit of web');
    declare({ web: { ...WEB, ...ofType('m6a.large') } });
    await site.run('replace nodegroup web --yes --max-unavailable 4');
  });
  scene.expectShopOn((await site.group('web')).instances);
  expect(await scene.inventory()).toEqual(before);
});

test('a budget stops it, other commands keep off, and --keep-old and --undo go back', async () => {
  const [old, before] = [await site.group('web'), await scene.inventory()];
  const { web } = code.groups;
  declare({ next: WEB });
  await scene.setBudget(REPLICAS);
  await scene.withinBudget(async () => {
    const { stderr } = await site.run('replace nodegroup web --with next --yes --timeout 1', 4);
    expect(stderr).toContain('is held by the disruption budget default/shop');
    expect(await site.kube.cordonedNodes()).toEqual(old.instances);
    expect(await maxSizeOf(old.managed!.nodegroupName!)).toBe(2);
    expect(await scene.inventory()).toMatchObject({ groups: 2, heldNodes: 4 });

    const changed = await site.changedBy(async () => {
      expect((await site.run('status', 3)).stdout).toContain('replacement/web: its pods are moving to next');
      expect((await site.run('prune --yes')).stderr).toContain('web is left alone');
      for (const line of ['delete nodegroup web', 'delete nodegroup next', 'scale nodegroup next --nodes 1']) {
        expect((await site.run(`${line} --yes`, 4)).stderr).toContain('web is being replaced with next');
      }
    });
    expect(changed).toEqual([]);

    await scene.setBudget(BUDGET);
    expect(await site.json('replace nodegroup web --keep-old --yes')).toMatchObject({ new: 'next', result: 'kept' });
    const next = await site.group('next');
    scene.expectShopOn(next.instances);
    expect((await site.run('replace nodegroup web --undo --yes')).stderr).toContain('declare web again as it was');
    scene.expectShopOn(old.instances);
    expect(await site.kube.cordonedNodes()).toEqual(next.instances);
    expect(await maxSizeOf(old.managed!.nodegroupName!)).toBe(4);
    declare({ web });
    await site.run('delete nodegroup next --yes');
  });
  expect(await scene.inventory()).toEqual(before);
});

test('a workload that does not come back stops it after that batch, and again when it resumes', async () => {
  const old = await site.group('web');
  const { web } = code.groups;
  const [first] = old.instances;
  await scene.addDeployment('pinned', 1, { nodeSelector: { 'kubernetes.io/hostname': first } });
  declare({ next: WEB });
  const line = 'replace nodegroup web --with next --yes';
  await site.run('deploy --targets next --yes');
  await site.run('scale nodegroup next --nodes 2 --yes');
  await scene.kubelets.look();
  await scene.withinBudget(async () => {
    for (const stops of ['Draining', 'the health gate comes first']) {
      const { stderr } = await site.run(`${line} --health-timeout 3`, 4);
      expect(stderr).toContain(stops);
      expect(stderr).toContain('Deployment default/pinned has 0 of 1 pods ready');
      expect(stderr).not.toContain(`Draining ${old.instances[1]}`);
    }
    await site.run(`${line} --undo`);
  });
  expect(scene.kubelets.serving('pinned')).toEqual([first]);
  await scene.removeDeployment('pinned');
  declare({ web });
  await site.run('delete nodegroup next --yes');
});

test('a group that something else made is drained and never deleted', async () => {
  const { managed, instances } = await site.group('web');
  await eks().createNodegroup({
    clusterName: CLUSTER,
    nodegroupName: 'legacy',
    nodeRole: managed!.nodeRole,
    subnets: managed!.subnets,
    scalingConfig: { minSize: 1, maxSize: 5, desiredSize: 1 },
  });
  await scene.kubelets.look();
  await scene.withinBudget(async () => {
    await site.run('drain nodegroup web --yes');
    const { stderr } = await site.run('replace nodegroup legacy --with web --yes');
    expect(stderr).toContain('Delete it with the tool that made it');
  });
  scene.expectShopOn(instances);
  expect(await site.kube.cordonedNodes()).toHaveLength(1);
  expect(await maxSizeOf('legacy')).toBe(5);
  expect(await scene.inventory()).toMatchObject({ groups: 2, records: 0, heldNodes: 0 });
  await eks().deleteNodegroup({ clusterName: CLUSTER, nodegroupName: 'legacy' });
});

test('status, deploy, upgrade and prune know the group that is outside the stack', async () => {
  const name = (await site.group('web')).managed!.nodegroupName!;
  const before = await scene.inventory();
  declare({ web: { ...WEB, ...ofType('c6i.large') }, spare: WEB });
  await scene.withinBudget(() => site.run('replace nodegroup web --keep-old --yes --max-unavailable 2'));
  const changed = await site.changedBy(async () => {
    expect((await site.run('status', 3)).stdout).toContain(`${name} still runs outside the stack`);
    expect((await site.run('deploy --yes', 4)).stderr).toContain('node group web is being replaced');
    await site.run('deploy --targets spare --yes');
    await site.aws.publishRelease('AL2023_x86_64_STANDARD', '1.35');
    expect((await site.run('upgrade nodegroup web --yes', 4)).stderr).toContain('node group web is being replaced');
    await site.run('prune --yes');
  });
  expect(changed).toEqual(['spare']);

  declare({ spare: WEB });
  await scene.withinBudget(() => site.run('prune --yes'));
  expect(await scene.inventory()).toEqual(before);
});

test('delete cluster deletes the group that is outside the stack', async () => {
  const name = (await site.group('spare')).managed!.nodegroupName!;
  declare({ spare: { ...WEB, ...ofType('c6i.large') } });
  await site.run('replace nodegroup spare --keep-old --yes');
  expect((await site.run('delete cluster --yes')).stderr).toContain(`to delete first:\n  ${name}`);
  expect(await site.parts()).toEqual([]);
  expect((await eks().listClusters({})).clusters).toEqual([]);
  expect((await site.run('status', 3)).stdout).not.toContain('replacement');
});
