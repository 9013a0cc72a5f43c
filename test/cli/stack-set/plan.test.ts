import fc from 'fast-check';
import { measureStackSetPlan } from '../../../bench/stack-set-plan';
import { inRegionOrder, placesIn, toBatches } from '../../../src/cli/stack-set/batches';
import { compare } from '../../../src/cli/stack-set/differences';
import { nameOf } from '../../../src/cli/stack-set/model';
import { planDeployment } from '../../../src/cli/stack-set/plan';
import { parseTemplate } from '../../../src/cli/templates/parse';

const ALL = placesIn({ accounts: ['a', 'b', 'c', 'd', 'e'], regions: ['r1', 'r2', 'r3'] });
const somePlaces = fc.subarray(ALL);
const seeded = { seed: 4, numRuns: 300 };

const definition = { template: { Resources: { Queue: { Type: 'AWS::SQS::Queue' } } }, parameters: {}, tags: {} };
const declared = (places, more = {}): any => ({
  ...definition,
  capabilities: [],
  preferences: {},
  instances: places.map((place) => ({ overrides: {}, ...place })),
  ...more,
});
const live = (places, more = {}): any => ({
  ...definition,
  instances: places.map((place) => ({ status: 'CURRENT', overrides: {}, ...place })),
  ...more,
});
const names = (places) => places.map(nameOf).sort();
const covered = (steps, ...kinds) =>
  names(steps.filter(({ kind }) => kinds.includes(kind)).flatMap(({ batch }) => placesIn(batch)));

test('batches cover each place once, with at most one batch for each region', () => {
  fc.assert(
    fc.property(somePlaces, (places) => {
      const batches = toBatches(places);
      expect(names(batches.flatMap(placesIn))).toEqual(names(places));
      expect(batches.length).toBeLessThanOrEqual(3);
    }),
    seeded,
  );
});

test('several operations keep to the region order between them', () => {
  const operations = [
    { batch: { accounts: ['a'], regions: ['r1', 'r2', 'r3'] } },
    { batch: { accounts: ['b'], regions: ['r1', 'r2'] } },
  ];
  expect(inRegionOrder(operations, ['r2']).map(({ batch }) => `${batch.accounts}:${batch.regions}`)).toEqual([
    'a:r2',
    'b:r2',
    'a:r1,r3',
    'b:r1',
  ]);
});

test('a change reaches exactly the listed instances, and unlisted ones are touched only to prune them', () => {
  fc.assert(
    fc.property(somePlaces, somePlaces, fc.boolean(), (wanted, existing, prune) => {
      const kept = wanted.filter((place) => existing.includes(place));
      const unlisted = existing.filter((place) => !wanted.includes(place));
      const plan = () => planDeployment(declared(wanted, { tags: { new: 'tag' } }), live(existing), { prune });
      const sparing = !prune && unlisted.length > 0;
      if (sparing && kept.length === 0) return void expect(plan).toThrow(/lists none that exists/);

      const { steps } = plan();
      expect(covered(steps, 'create-instances')).toEqual(names(wanted.filter((place) => !existing.includes(place))));
      expect(covered(steps, 'remove-instances')).toEqual(prune ? names(unlisted) : []);
      if (sparing) expect(covered(steps, 'update-set', 'catch-up')).toEqual(names(kept));
      else expect(steps).toContainEqual({ kind: 'update-set' });
    }),
    seeded,
  );
});

test('a new parameter reaches the instances before they override it', () => {
  const template = { ...definition.template, Parameters: { Tier: { Type: 'String' } } };
  const code = declared([{ ...ALL[0], overrides: { Tier: 'prod' } }], { template, parameters: { Tier: 'test' } });
  expect(planDeployment(code, live([ALL[0]])).steps.map(({ kind }) => kind)).toEqual(['update-set', 'set-overrides']);
});

test('SSM-typed parameters cause an update, but are no difference', () => {
  const template = { ...definition.template, Parameters: { Release: { Type: 'AWS::SSM::Parameter::Value<String>' } } };
  const { steps, differences } = planDeployment(declared(ALL, { template }), live(ALL, { template }));
  expect(steps).toEqual([{ kind: 'update-set' }]);
  expect(Object.values(differences).flat()).toEqual([]);
});

test('1,000 accounts by 4 regions take a handful of operations', () => {
  expect(measureStackSetPlan().map(({ instances, operations }) => [instances, operations])).toEqual([
    [4000, 2],
    [4000, 0],
    [4000, 1],
    [4000, 4],
  ]);
});

test('a YAML template with short forms equals the same template in JSON', async () => {
  const yaml = `
Resources:
  Queue:
    Type: AWS::SQS::Queue
    Properties:
      QueueName: !Join ['-', [!Ref Tier, !GetAtt Child.Outputs.Name]]
      DelaySeconds: 5`;
  const name = { 'Fn::Join': ['-', [{ Ref: 'Tier' }, { 'Fn::GetAtt': ['Child', 'Outputs.Name'] }]] };
  const template = {
    Resources: { Queue: { Type: 'AWS::SQS::Queue', Properties: { QueueName: name, DelaySeconds: 6 } } },
  };
  expect(compare(declared([], { template }), live([], { template: await parseTemplate(yaml) })).template).toEqual([
    { path: 'Resources.Queue.Properties.DelaySeconds', live: 5, code: 6 },
  ]);
});
