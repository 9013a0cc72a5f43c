import { moveStep } from '../../src/cli/apply/move';
import { currentGroup } from '../../src/cli/apply/replace';
import { resize } from '../../src/cli/apply/resize';
import type { Run } from '../../src/cli/apply/run';
import { machinesOf } from '../../src/cli/kinds/members';
import type { StepOf } from '../../src/cli/model/plan';
import type { LiveGroup } from '../../src/cli/model/snapshot';

// The emulator's EKS always knows its Auto Scaling group's size, so it cannot show this.
jest.mock('../../src/cli/apply/replace', () => ({ currentGroup: jest.fn() }));
jest.mock('../../src/cli/apply/resize', () => ({ resize: jest.fn() }));
jest.mock('../../src/cli/kinds/members', () => ({ machinesOf: jest.fn(), ownNodes: () => [] }));
jest.mock('../../src/cli/kinds/kind', () => ({ connectKubectl: () => ({ json: () => ({ items: [] }) }) }));

test.each([
  [2, [{ maxSize: 2 }]],
  [3, []],
])('an old group of size 2 that runs %i instances is resized by %j', async (running, sizes) => {
  const old = { type: 'managed', physicalName: 'old', status: 'ACTIVE', desiredSize: 2, maxSize: 5 } as LiveGroup;
  jest.mocked(resize).mockClear();
  jest.mocked(currentGroup).mockImplementation(async (_, ref) => ({ ...old, ...ref }));
  jest.mocked(machinesOf).mockResolvedValue(Array(running).fill({}));
  const run = { cluster: { session: { warn: jest.fn() } }, intent: {}, gate: { pass: jest.fn() }, drained: [] };
  // The instances are no nodes here, and force does not wait for them.
  const step = { request: { new: 'web', draining: { force: true } }, from: [old], to: { physicalName: 'new' } };
  await moveStep(run as unknown as Run, step as StepOf<'move'>);
  expect(jest.mocked(resize).mock.calls.map((call) => call[2])).toEqual(sizes);
});
