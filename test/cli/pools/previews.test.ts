import { InstanceArchitecture, InstanceType, SubnetType } from 'aws-cdk-lib/aws-ec2';
import { CfnDynamicReference, CfnDynamicReferenceService, Duration, Size, Token } from 'aws-cdk-lib/core';
import {
  AmiRelease,
  ConsolidationPolicy,
  NodeLabel,
  type NodePoolOptions,
  NodeRequirement,
  TaintEffect,
} from '../../../src';
import { previewText } from '../../../src/cli/commands/views/previews';
import { driftsOf } from '../../../src/cli/plan/pools/drift';
import { needsConfirmation } from '../../../src/cli/plan/previews';
import { FIELD_MANAGER } from '../../../src/contract/workloads';
import { deploying, setLive } from '../workloads/world';
import { IMAGE, imageAt, NEW_IMAGE, onNodes, parameterFor, poolWorld } from './moving-world';

const edit = (before: NodePoolOptions, after: NodePoolOptions, nodes?: object[]) =>
  poolWorld({ pools: { general: before } }, { pools: { general: after } }, nodes);
const preview = (state: any) => deploying(state, 'pool:general');
const types = (...names: string[]) => ({ instanceTypes: names.map((name) => new InstanceType(name)) });
const taint = (key: string) => ({ key, effect: TaintEffect.NO_SCHEDULE });
const BOTH = { architectures: [InstanceArchitecture.X86_64, InstanceArchitecture.ARM_64] };

describe('an edit', () => {
  test('of none deploys nothing', () => {
    expect(preview(edit({}, {})).steps).toEqual([]);
  });

  test('to labels, taints, lifetimes, disks, tags or boot settings replaces every node, and shows no value', () => {
    const draft = preview(
      edit(
        {},
        {
          labels: { team: 'secret' },
          taints: [taint('secret')],
          expireAfter: Duration.days(9),
          disk: { size: Size.gibibytes(99) },
          instanceTags: { a: 'secret' },
          preBootstrapCommands: ['echo secret'],
          maxPods: 30,
        },
      ),
    );
    const [line, ...others] = onNodes(draft);
    expect([line, others]).toEqual([
      expect.stringMatching(/^Karpenter REPLACES nodes .*: 3 of the pool's 3 nodes$/),
      [],
    ]);
    expect(/\((.*) changed\)/.exec(line)![1].split(', ').sort().join(' ')).toBe(
      'blockDeviceMappings expireAfter kubelet labels tags taints userData',
    );
    expect(previewText(draft.previews, true)).not.toContain('secret');
    expect(needsConfirmation(draft.previews)).toBe(true);
  });

  test('to limits, weight, budgets, the order of a list, or that widens the requirements replaces none', () => {
    const draft = preview(
      edit(
        { ...types('m7i.large'), taints: [taint('a'), taint('b')] },
        {
          ...types('m7i.large', 'm7i.xlarge'),
          spot: true,
          taints: [taint('b'), taint('a')],
          limits: { cpu: 10 },
          weight: 5,
          disruption: { budgets: [{ nodes: 2 }] },
          nodeClassSpec: { ipPrefixCount: 2 },
        },
      ),
    );
    expect(draft.previews).toMatchObject([{ action: 'update', nodes: undefined }]);
    expect([onNodes(draft), needsConfirmation(draft.previews)]).toEqual([[], false]);
  });

  test.each([
    [{}, types('m7i.large'), "REPLACES nodes (they no longer meet its requirements): 1 of the pool's 2"],
    [{ spot: true }, {}, "REPLACES nodes (they no longer meet its requirements): 1 of the pool's 2"],
    [
      {},
      { requirements: [NodeRequirement.greaterThan(NodeLabel.INSTANCE_GENERATION, 6)] },
      "REPLACES nodes (they no longer meet its requirements): 1 of the pool's 2",
    ],
    [
      {},
      { requirements: [NodeRequirement.greaterThan(NodeLabel.CPU, 4)] },
      "may REPLACE nodes (they may no longer meet its requirements): 2 of the pool's 2",
    ],
    [{}, types('m7i.large', 'c6a.large'), undefined],
    [
      {},
      { disruption: { consolidationPolicy: ConsolidationPolicy.WHEN_EMPTY_OR_UNDERUTILIZED } },
      "may REPLACE nodes (Karpenter may now consolidate nodes that run pods): 2 of the pool's 2",
    ],
    [
      {},
      { subnets: { subnetType: SubnetType.PUBLIC } },
      "REPLACES nodes (their subnet is no longer the pool's): 2 of the pool's 2",
    ],
  ])('that narrows the pool is judged node by node (%#)', (before: NodePoolOptions, after, said) => {
    const odd = { instanceType: 'c6a.large', capacityType: before.spot ? 'spot' : 'on-demand' };
    expect(onNodes(preview(edit(before, after, [{}, odd])))).toEqual(said ? [`Karpenter ${said} nodes`] : []);
  });

  test('to subnets and security groups follows what Karpenter compares', () => {
    const nodes: any[] = ['a', 'b'].map((subnetId) => ({ instanceId: subnetId, subnetId }));
    const ids = (...all: string[]) => all.map((id) => ({ id }));
    const drifts = (after: object) => {
      const before = { subnetSelectorTerms: ids('a', 'b'), securityGroupSelectorTerms: ids('x') };
      const side = { edited: true, putBack: [] };
      return driftsOf(
        { ...side, before: {}, after: {} },
        { ...side, before, after: { ...before, ...after } },
        nodes,
      ).map(({ certain, instances }) => [certain, ...instances.map(({ instanceId }) => instanceId)]);
    };
    expect(drifts({ subnetSelectorTerms: ids('c', 'b', 'a') })).toEqual([]);
    expect(drifts({ subnetSelectorTerms: ids('a') })).toEqual([[true, 'b']]);
    expect(drifts({ subnetSelectorTerms: [{ tags: { a: 'b' } }] })).toEqual([[false, 'a', 'b']]);
    expect(drifts({ securityGroupSelectorTerms: ids('x', 'y') })).toEqual([[true, 'a', 'b']]);
    expect(drifts({ securityGroupSelectorTerms: [{ name: 'x' }] })).toEqual([[false, 'a', 'b']]);
  });

  test('that lowers a fixed size shrinks the pool', () => {
    const sized = (replicas: number) => ({ nodePoolSpec: { replicas } });
    expect(onNodes(preview(edit(sized(3), sized(1))))).toEqual(['The pool SHRINKS (3 to 1 nodes)']);
  });

  test('that puts back a label which was changed by hand may replace nodes', () => {
    const labels = { team: 'a' };
    const state = edit({ labels }, { labels, weight: 2 });
    const fieldsV1 = { 'f:spec': { 'f:template': { 'f:metadata': { 'f:labels': { 'f:team': {} } } } } };
    const metadata = {
      annotations: { 'kube-stacks/owners': '["a"]' },
      managedFields: [
        { manager: FIELD_MANAGER, operation: 'Apply', fieldsV1: { 'f:spec': { 'f:template': { 'f:spec': {} } } } },
        { manager: 'kubectl', fieldsV1 },
      ],
    };
    const object = { metadata, spec: { template: { metadata: { labels: { team: 'b' } } } } };
    setLive(state, 'NodePool general', { state: 'object', object });
    expect(onNodes(preview(state))).toEqual([expect.stringMatching(/may REPLACE nodes \(settings that were edited/)]);
  });
});

describe('a release', () => {
  const published = (options: NodePoolOptions = {}, nodes?: object[]) => {
    const state = edit(options, options, nodes);
    state.ssm.set(parameterFor('1.35'), NEW_IMAGE);
    return state;
  };

  test('replaces the nodes of its own architecture, and not those that are on their way out', () => {
    const draft = preview(published(BOTH, [{}, { state: 'shutting-down' }, { architecture: 'arm64' }]));
    expect(onNodes(draft)).toEqual([
      `Karpenter REPLACES nodes, amd64 image ${IMAGE} -> ${NEW_IMAGE} (its image changed): 1 of the pool's 2 nodes`,
    ]);
    expect(draft.previews[0].nodes).toMatchObject({ effect: 'roll', fromRelease: IMAGE, toRelease: NEW_IMAGE });
    expect(draft.steps[0]).toMatchObject({
      updates: [{ replaced: ['i-0'], ssm: { [parameterFor('1.35')]: NEW_IMAGE } }],
    });
    // So what was edited by hand in that object is looked for, too.
    expect(previewText(draft.previews)).toContain('May change EC2NodeClass general');
  });

  test('that is older than the image of the pool changes nothing', () => {
    const state = published();
    state.imageDates = new Map(Object.entries({ [IMAGE]: '2026-02-01', [NEW_IMAGE]: '2026-01-01' }));
    expect(preview(state).previews).toMatchObject([{ action: 'none', effects: [] }]);
  });

  test('does not move a pinned pool, or one that is not a target', () => {
    expect(preview(published({ release: AmiRelease.pinned('1.35.2-20260101') })).steps).toEqual([]);
    expect(deploying(published(), 'workload:karpenter').steps).toEqual([]);
  });

  test("that is pinned by name shows that release's image", () => {
    const state = edit({}, { release: AmiRelease.pinned('1.35.2-20260101') });
    const to = imageAt(state.manifest.nodePools[0].images[0].pinnedParameter);
    expect(onNodes(preview(state))).toEqual([expect.stringContaining(`${IMAGE} -> ${to}`)]);
  });

  test('that is pinned to the image which runs replaces nothing', () => {
    expect(onNodes(preview(edit({}, { release: AmiRelease.pinned(IMAGE) })))).toEqual([]);
  });

  test('that only CloudFormation can read is unknown', () => {
    const options = { customImage: Token.asString(new CfnDynamicReference(CfnDynamicReferenceService.SSM, '/golden')) };
    const draft = preview(edit(options, options));
    expect(onNodes(draft)).toEqual([expect.stringMatching(/may REPLACE nodes \(its amd64 image is read at deploy/)]);
    expect([draft.previews[0].action, needsConfirmation(draft.previews)]).toEqual(['none', true]);
  });

  test('is named for a new pool, and for an architecture that a pool gains', () => {
    expect(onNodes(preview(poolWorld({ pools: {} }, {})))).toEqual([
      `Karpenter starts amd64 nodes on image ${IMAGE} as pods need them`,
    ]);
    expect(onNodes(preview(edit({}, BOTH)))).toEqual([
      `Karpenter starts arm64 nodes on image ${imageAt(parameterFor('1.35', 'arm64'))} as pods need them`,
    ]);
  });

  test('that Karpenter has yet to finish is a warning, and no roll of a later edit', () => {
    const draft = preview(edit({}, { weight: 1 }, [{}, { imageId: 'ami-old' }]));
    expect(onNodes(draft)).toEqual([]);
    expect(draft.problems).toEqual([
      { blocking: false, message: expect.stringMatching(/yet to move 1 node of pool:general/) },
    ]);
  });

  test('of Karpenter itself may replace nodes only if it crosses 1.12', () => {
    const moving = (from: string) => deploying(poolWorld({ chartVersion: from }, {}), 'workload:karpenter');
    expect(onNodes(moving('1.11.0'))).toEqual([
      expect.stringMatching(/^Nodes may ROLL \(Karpenter 1.12.0 .*: 3 nodes$/),
    ]);
    expect(onNodes(moving('1.12.0'))).toEqual([]);
  });
});
