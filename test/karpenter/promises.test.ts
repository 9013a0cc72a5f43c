import { InstanceArchitecture } from 'aws-cdk-lib/aws-ec2';
import { Stack } from 'aws-cdk-lib/core';
import { AmiFamily, type NodePoolOptions, StackLayout } from '../../src';
import { WorkloadType } from '../../src/contract/workloads';
import { newApp, synth } from '../eks/apps';
import { attachedCluster, everyOption, follows, hostCluster, KARPENTER, objectsOf } from './apps';

const EDITS: Array<(imports: Stack) => NodePoolOptions> = [
  () => ({ amiFamily: AmiFamily.BOTTLEROCKET, architectures: [InstanceArchitecture.ARM_64] }),
  everyOption,
];

/** The ids of the templates that differ, or that only one of the two has. */
const changed = (before: object, after: object) =>
  Object.keys({ ...before, ...after })
    .filter((id) => before[id] !== after[id])
    .sort();

describe.each([
  [StackLayout.SEPARATE, []],
  [StackLayout.NESTED, ['Root']],
])('in the layout %s', (layout, parents) => {
  function build(add: (cluster: ReturnType<typeof hostCluster>, imports: Stack) => unknown) {
    const app = newApp();
    const cluster = hostCluster({ layout }, app);
    add(cluster, new Stack(app, 'Imports'));
    return synth(cluster).text;
  }
  const withPool = (options?: (imports: Stack) => NodePoolOptions) =>
    build((cluster, imports) => {
      const karpenter = cluster.addKarpenter();
      if (options) karpenter.addNodePool('subject', options(imports));
      karpenter.addNodePool('other');
    });
  let without: object;
  beforeAll(() => void (without = withPool()));

  test('adding Karpenter, and then its first pool, changes no other template', () => {
    const [none, alone] = [build(() => undefined), build((cluster) => cluster.addKarpenter())];
    expect(changed(none, alone)).toEqual([...parents, KARPENTER]);
    expect(changed(alone, without)).toEqual(['NodePool-other', ...parents]);
  });

  test('adding, editing or removing a pool leaves every other template byte-identical', () => {
    for (const edit of EDITS) expect(changed(without, withPool(edit))).toEqual(['NodePool-subject', ...parents]);
  });

  test("another Karpenter or another group leaves the pools' templates alone", () => {
    const edited = build((cluster) => {
      cluster.addNodeGroup('more');
      cluster.addKarpenter({ chartVersion: '1.13.1', replicas: 3, interruptionQueue: false }).addNodePool('other');
    });
    expect(changed(without, edited)).toEqual(['NodeGroup-more', ...parents, KARPENTER]);
  });
});

test('a Windows pool changes only NodeSupport besides', () => {
  const build = (amiFamily: AmiFamily) => synth(hostCluster().addKarpenter().addNodePool('p', { amiFamily })).text;
  expect(changed(build(AmiFamily.AL2023), build(AmiFamily.WINDOWS_2022_CORE))).toEqual(['NodePool-p', 'NodeSupport']);
});

test('in one stack, a pool follows the controller, which follows its nodes', () => {
  const karpenter = hostCluster({ layout: StackLayout.INLINE }).addKarpenter();
  karpenter.addNodePool('general');
  const { templates } = synth(karpenter);
  expect(Object.keys(templates)).toEqual(['Host']);
  const { Resources } = templates.Host;
  const ofType = (type: string) => Object.keys(Resources).filter((id) => Resources[id].Type === type);
  const [[pool], charts, [group]] = [WorkloadType.MANIFEST, WorkloadType.CHART, 'AWS::EKS::Nodegroup'].map(ofType);
  expect(charts).toHaveLength(2);
  for (const chart of charts) {
    expect([follows(templates.Host, pool, chart), follows(templates.Host, chart, group)]).toEqual([true, true]);
  }
});

test('on a cluster made elsewhere, a pool names its subnets and security group, and changes no other template', () => {
  const build = (...names: string[]) => {
    const karpenter = attachedCluster().addKarpenter();
    for (const name of names) karpenter.addNodePool(name);
    return synth(karpenter);
  };
  const app = build('general');
  expect(objectsOf(app, 'general').nodeClass).toMatchObject({
    subnetSelectorTerms: [{ id: 'subnet-0aaaaaaaaaaaaaaaa' }, { id: 'subnet-0bbbbbbbbbbbbbbbb' }],
    securityGroupSelectorTerms: [{ id: 'sg-0123456789abcdef0' }],
    tags: { Name: 'existing-general' },
  });
  expect(changed(build().text, app.text)).toEqual(['NodePool-general']);
});
