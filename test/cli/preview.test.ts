import { mixedChanges } from '../../src/cli/deploy/mixed-changes';
import { groupEffect, hostEffect } from '../../src/cli/deploy/node-effect';
import { needsConfirmation } from '../../src/cli/deploy/preview-text';
import { diffTemplates } from '../../src/cli/templates/diff';
import { restoreText } from '../../src/cli/templates/template';
import { group } from './stand-in';

const [OLD, NEW] = ['1.35.0-20260101', '1.35.0-20260202'];
const live: any = { type: 'managed', version: '1.35', release: OLD, desiredSize: 4 };
const TYPES: any = {
  Group: 'AWS::EKS::Nodegroup',
  LaunchTemplate: 'AWS::EC2::LaunchTemplate',
  Role: 'AWS::IAM::Role',
  Lookup: 'Custom::X',
  Image: 'Custom::NodeImage',
};
const edit = (logicalId: string, path: string): any[] => [
  { logicalId, type: TYPES[logicalId], change: 'modify', values: [{ path: `Properties.${path}` }] },
];
const LABEL = edit('Group', 'Labels.a');
const USER_DATA = edit('LaunchTemplate', 'LaunchTemplateData.UserData');
const pinned = { release: { policy: 'pinned' as const } };

test.each<[string, object, string, any[], object | undefined]>([
  ['nothing changed', {}, OLD, [], undefined],
  ['a label changed', {}, OLD, LABEL, undefined],
  ['a release is out', {}, NEW, [], { effect: 'roll', fromRelease: OLD, toRelease: NEW }],
  ['the pointer went backwards', {}, '1.35.0-20251201', [], undefined],
  ['a release is out and a label changed', {}, NEW, LABEL, { effect: 'hold' }],
  ['a release is out and the role changed', {}, NEW, edit('Role', 'Policies'), { effect: 'roll', toRelease: NEW }],
  ['a release is out and the user data changed', {}, NEW, USER_DATA, { effect: 'roll', toRelease: OLD }],
  ['the pin went back', pinned, '1.35.0-20251201', [], { effect: 'roll', toRelease: '1.35.0-20251201' }],
  ['the minor rose', { version: '1.36' }, '1.36.0-20260202', [], { effect: 'roll', reason: 'Kubernetes 1.35 to 1.36' }],
  [
    'the instance type changed',
    {},
    NEW,
    edit('Group', 'InstanceTypes.0'),
    { effect: 'replace', reason: 'InstanceTypes changed', toRelease: NEW },
  ],
  [
    'the bounds exclude the live size',
    { maxSize: 2 },
    OLD,
    edit('Group', 'ScalingConfig.MaxSize'),
    { effect: 'shrink' },
  ],
  ['the declared size fell', { desiredSize: 2 }, OLD, edit('Lookup', 'DesiredSize'), { effect: 'shrink' }],
  ['the declared size is below the live one, as before', { desiredSize: 2 }, OLD, LABEL, undefined],
  [
    'an image is out for an Auto Scaling group',
    { type: 'auto-scaling', amiType: undefined },
    'ami-1',
    LABEL,
    { effect: 'roll', toRelease: 'ami-1' },
  ],
])('when %s', (_, declared, wanted, changes, expected) => {
  const effect = groupEffect({ declared: group('a', declared), live, wanted, changes });
  expect(effect).toEqual(expected && expect.objectContaining(expected));
});

describe('changes that a managed group refuses together', () => {
  const [VERSION, TEMPLATE, SETTINGS] = ['its version or pinned release', 'its launch template', 'its other settings'];
  const [DISK, LABELS] = ['Observed.LaunchTemplate.LaunchTemplateData.Disk', 'Observed.Settings.Labels.a'];
  const custom = { amiType: undefined };
  const moves = { toRelease: NEW };

  test.each<[string, object, object, string[], string[]]>([
    ['a disk and a label', {}, {}, [DISK, LABELS], [TEMPLATE, SETTINGS]],
    ['the version and the size', {}, moves, ['Version', 'DesiredSize'], [VERSION, SETTINGS]],
    ['a new pin and a disk', {}, moves, ['Pin', DISK], [VERSION, TEMPLATE]],
    ['a new custom image and a label', custom, moves, [LABELS], [TEMPLATE, SETTINGS]],
    ['a disk alone', {}, {}, [DISK], []],
    ['a pin of the running release and a disk', {}, {}, ['Pin', DISK], []],
    ["a custom image's version and its launch template", custom, moves, ['Version', DISK], []],
    ['any mix in a replacement', {}, { effect: 'replace' }, [DISK, LABELS], []],
  ])('%s', (_, declared, effect, paths, expected) => {
    const values = paths.map((path) => ({ path: `Properties.${path}` }));
    const preview: any = {
      nodes: { effect: 'roll', fromRelease: OLD, toRelease: OLD, ...effect },
      changes: [{ type: 'Custom::NodeGroupLookup', values }],
    };
    expect(mixedChanges(group('a', declared), preview)).toEqual(expected);
  });
});

test('etcd and controllers roll when their launch template or their image changes', () => {
  expect(hostEffect(USER_DATA)?.effect).toBe('roll');
  expect(hostEffect(edit('Image', 'Revision'))?.effect).toBe('roll');
  expect(hostEffect(edit('Role', 'Policies'))).toBeUndefined();
});

test.each<[object, boolean]>([
  [{ action: 'create', nodes: { effect: 'create' }, changes: edit('Role', 'Policies') }, false],
  [{ changes: LABEL, nodes: { effect: 'hold' } }, false],
  [{ nodes: { effect: 'roll' } }, true],
  [{ version: { from: '1.35', to: '1.36' } }, true],
  [{ changes: edit('Role', 'Policies') }, true],
  [{ changes: [{ ...LABEL[0], change: 'remove' }] }, true],
])('%j needs confirmation: %s', (preview, expected) => {
  expect(needsConfirmation([{ target: 'a', stack: 'a', action: 'update', changes: [], ...preview }])).toBe(expected);
});

test("a diff names each changed value, and skips the CDK's bookkeeping", () => {
  const template = (edition: number): any => ({
    Resources: {
      CDKMetadata: { Type: 'AWS::CDK::Metadata', Properties: { Analytics: edition } },
      Same: { Type: 'A::B::C', Metadata: { 'aws:cdk:path': edition } },
      Changed: { Type: 'A::B::C', Properties: { List: [0, edition] } },
      [`Only${edition}`]: { Type: 'A::B::C' },
    },
  });
  expect(
    diffTemplates(template(1), template(2)).map(({ logicalId, change, values }) => [logicalId, change, values]),
  ).toEqual([
    ['Changed', 'modify', [{ path: 'Properties.List.1', from: 1, to: 2 }]],
    ['Only1', 'remove', []],
    ['Only2', 'add', []],
  ]);
});

test('text that GetTemplate mangled is no change', () => {
  expect(restoreText({ a: ['Z?rich', 'why?'] }, { a: ['Zürich', 'because'] })).toEqual({ a: ['Zürich', 'why?'] });
});
