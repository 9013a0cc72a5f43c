// Prints the figures of docs/benchmarks.md. With --write, it also puts them in that page.
import { readFileSync, writeFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { goOffline } from '../test/support/offline';
import { PROJECT_ROOT } from '../test/support/tools';
import { measureCommand } from './command';
import { measureDeploys } from './deploy';
import { measureFleet } from './fleet';
import { measureReadOnly } from './read-only';
import { deployFigures, fleetFigures, manifestFigures, sectionsOf, wheelFigures, withSections } from './report';
import { measureStackSetPlan } from './stack-set-plan';
import { compareManifests, compareSynthesis, type Comparison } from './synthesis';
import { measureWheel } from './wheel';

const PAGE = join(PROJECT_ROOT, 'docs/benchmarks.md');

/** Rounds by the number of groups. Most go to the sizes that have a target. */
const ROUNDS_WITHOUT_VALIDATOR = { 3: 11, 30: 5, 100: 5, 300: 2 };
const ROUNDS_WITH_VALIDATOR = { 3: 3, 100: 1 };

async function compareSizes(validator: boolean, plan: Record<number, number>): Promise<Map<number, Comparison>> {
  const sizes = new Map<number, Comparison>();
  for (const [groups, rounds] of Object.entries(plan)) {
    console.error(`Synthesizing ${groups} groups, validator ${validator ? 'on' : 'off'}...`);
    sizes.set(Number(groups), await compareSynthesis(Number(groups), validator, rounds));
  }
  return sizes;
}

async function timedSections(): Promise<Record<string, string>> {
  return sectionsOf({
    loadAtStart: loadavg()[0],
    cdkVersion: JSON.parse(readFileSync(join(PROJECT_ROOT, 'node_modules/aws-cdk-lib/package.json'), 'utf8')).version,
    command: await measureCommand(),
    readOnly: await measureReadOnly(),
    fleet: await measureFleet(),
    plans: measureStackSetPlan(),
    validatorOff: await compareSizes(false, ROUNDS_WITHOUT_VALIDATOR),
    validatorOn: await compareSizes(true, ROUNDS_WITH_VALIDATOR),
  });
}

async function measure(only: {
  deploys?: boolean;
  fleet?: boolean;
  manifests?: boolean;
  wheel?: boolean;
}): Promise<Record<string, string>> {
  const { deploys, fleet, manifests, wheel } = only;
  if (Object.keys(only).length === 0) return { ...(await timedSections()), ...(await measure({ manifests: true })) };
  return {
    ...(manifests && { manifests: manifestFigures(await compareManifests()) }),
    ...(deploys && { deploys: deployFigures(await measureDeploys()) }),
    ...(fleet && { fleet: fleetFigures(await measureFleet()) }),
    ...(wheel && { wheel: wheelFigures(await measureWheel()) }),
  };
}

async function bench(): Promise<void> {
  const flag = { type: 'boolean' } as const;
  const { write, ...only } = parseArgs({
    options: { write: flag, deploys: flag, fleet: flag, manifests: flag, wheel: flag },
  }).values;
  goOffline();
  const sections = await measure(only);
  for (const [name, content] of Object.entries(sections)) console.log(`## ${name}\n\n${content}\n`);
  if (write) writeFileSync(PAGE, withSections(readFileSync(PAGE, 'utf8'), sections));
}

void bench();
