import { cpus, totalmem } from 'node:os';
import { type CommandMeasurements, MAX_HELP_RATIO } from './command';
import type { DeployCalls, DeployMeasurement } from './deploy';
import {
  CALL_DELAY_MS,
  callGrowth,
  FLEET_COMMANDS,
  type FleetMeasurements,
  MAX_TIME_RATIO,
  TIMED_CLUSTERS,
} from './fleet';
import { MAX_READ_ONLY_RATIO, type ReadOnlyMeasurement } from './read-only';
import type { PlanMeasurement } from './stack-set-plan';
import {
  BUILDERS,
  type Comparison,
  type ManifestCosts,
  MANIFESTS,
  OURS,
  REFERENCE,
  type Synthesis,
  WITH_TEMPLATES,
} from './synthesis';
import { MAX_WHEEL_RATIO, type WheelMeasurement } from './wheel';

export interface Measurements {
  /** By the number of node groups. */
  readonly validatorOff: Map<number, Comparison>;
  readonly validatorOn: Map<number, Comparison>;
  readonly command: CommandMeasurements;
  readonly readOnly: ReadOnlyMeasurement;
  readonly fleet: FleetMeasurements;
  readonly plans: PlanMeasurement[];
  readonly cdkVersion: string;
  readonly loadAtStart: number;
}

type Cell = string | number;

const times = (ratio: number): string => `${ratio.toFixed(2)}x`;
const count = (value: number): string => value.toLocaleString('en-US');
const verdictOf = (met: boolean): string => (met ? 'met' : '**missed**');

function table(head: string[], rows: Cell[][]): string {
  return [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

/** A row for each size, and a column for each builder. */
function byBuilder(sizes: Map<number, Comparison>, cell: (result: Synthesis) => Cell): string {
  const row = (comparison: Comparison): Cell[] =>
    BUILDERS.map((builder) => comparison.get(builder)).map((result) => (result ? cell(result) : 'fails'));
  return table(
    ['Groups', ...BUILDERS],
    [...sizes].map(([groups, comparison]) => [groups, ...row(comparison)]),
  );
}

type Usage = 'cpuSeconds' | 'peakMegabytes';

/** The ratios are left to the targets, so that each figure stands once. */
function usage(sizes: Map<number, Comparison>): string {
  const of = (key: Usage, digits: number): string => byBuilder(sizes, (result) => result[key].toFixed(digits));
  const runs = [...sizes].map(([groups, comparison]) => `${comparison.get(OURS)!.runs} for ${groups} groups`);
  return [
    'CPU time, in seconds:',
    of('cpuSeconds', 2),
    'Peak memory, in MB:',
    of('peakMegabytes', 0),
    `Runs behind each figure: ${runs.join(', ')}.`,
  ].join('\n\n');
}

function targets({ validatorOff, command, readOnly }: Measurements): string {
  const at = (groups: number, builder = OURS): Synthesis => validatorOff.get(groups)!.get(builder)!;
  const ratio = (measure: string, value: number, limit: number): Cell[] => [
    measure,
    `at most ${limit}x`,
    times(value),
    verdictOf(value <= limit),
  ];
  const against = (key: Usage, groups: number, limit: number): Cell[] => {
    const what = key === 'cpuSeconds' ? 'Synthesis CPU time' : 'Peak memory';
    return ratio(`${what} against ${REFERENCE}, ${groups} groups`, at(groups)[key] / at(groups, REFERENCE)[key], limit);
  };
  const withTemplates = (groups: number): Cell[] => [
    `Synthesis CPU time against ${WITH_TEMPLATES}, ${groups} groups`,
    'none',
    times(at(groups).cpuSeconds / at(groups, WITH_TEMPLATES).cpuSeconds),
    '',
  ];
  return table(
    ['Measure', 'Target', 'Measured', 'Verdict'],
    [
      against('cpuSeconds', 3, 1.15),
      against('cpuSeconds', 100, 1.5),
      ...[3, 100].map(withTemplates),
      ...[3, 30, 100].map((groups) => against('peakMegabytes', groups, 1.15)),
      ratio('Synthesis CPU time for 300 groups against 30', at(300).cpuSeconds / at(30).cpuSeconds, 10),
      ratio(
        'A read-only command with default settings, against the same with the validator off',
        readOnly.seconds.default / readOnly.seconds.off,
        MAX_READ_ONLY_RATIO,
      ),
      ratio('`kube-stacks --help` against an empty Node program', command.help.ratio, MAX_HELP_RATIO),
    ],
  );
}

function oneGroupChange(sizes: Map<number, Comparison>): string {
  const met = [...sizes.values()].every((comparison) => comparison.get(OURS)!.resourcesUpdated! <= 8);
  const counts = byBuilder(sizes, ({ resourcesUpdated }) => resourcesUpdated!);
  return `${counts}\n\nThe target is at most 8 resources, at any size (${verdictOf(met)}).`;
}

function readOnlyFigures({ seconds, runs }: ReadOnlyMeasurement): string {
  return table(
    ['Settings', `Seconds, median of ${runs} runs`],
    [
      ['Default', seconds.default.toFixed(2)],
      ['`CDK_VALIDATION=false`', seconds.off.toFixed(2)],
      ['`CDK_VALIDATION=true`', seconds.on.toFixed(2)],
    ],
  );
}

export function wheelFigures({ runs, python, npmMs, wheelMs }: WheelMeasurement): string {
  const ratio = wheelMs / npmMs;
  return [
    `With ${python}, the wheel's command takes ${wheelMs.toFixed(0)} ms and the npm package's ${npmMs.toFixed(0)} ms, as medians of ${runs} runs.`,
    `That is ${times(ratio)}, and the target is at most ${MAX_WHEEL_RATIO}x (${verdictOf(ratio <= MAX_WHEEL_RATIO)}).`,
  ].join(' ');
}

function footprint(comparison: Comparison): string {
  const row = (title: string, key: 'templates' | 'functions' | 'assetBytes'): Cell[] => [
    title,
    ...BUILDERS.map((builder) => count(comparison.get(builder)![key])),
  ];
  const { functions, assetBytes } = comparison.get(OURS)!;
  return [
    table(
      ['With 3 groups', ...BUILDERS],
      [row('Templates', 'templates'), row('Lambda functions', 'functions'), row('Asset bytes', 'assetBytes')],
    ),
    `The target is at most one function and no asset (${verdictOf(functions <= 1 && assetBytes === 0)}).`,
  ].join('\n\n');
}

export function manifestFigures(costs: ManifestCosts): string {
  const row = (title: string, key: 'functions' | 'layers' | 'assetBytes' | 'templateBytes'): Cell[] => [
    title,
    ...[...costs.values()].map(([without, withManifests]) => count(withManifests[key] - without[key])),
  ];
  const [without, withManifests] = costs.get(OURS)!;
  const met = withManifests.layers === 0 && withManifests.functions - without.functions <= 1;
  return [
    table(
      [`Added by ${MANIFESTS} manifests`, ...costs.keys()],
      [
        row('Lambda functions', 'functions'),
        row('Layers', 'layers'),
        row('Asset bytes', 'assetBytes'),
        row('Template bytes', 'templateBytes'),
      ],
    ),
    `The target is at most one more function and no layer (${verdictOf(met)}).`,
  ].join('\n\n');
}

function commandFigures({ help, getNodeGroups }: CommandMeasurements): string {
  const calls = table(
    ['`get nodegroups`, groups', 'AWS calls', 'Most at once'],
    getNodeGroups.map(({ groups, calls, peakConcurrency }) => [groups, calls, peakConcurrency]),
  );
  return `\`--help\` takes ${help.helpMs.toFixed(0)} ms, and an empty Node program ${help.emptyNodeMs.toFixed(0)} ms.\n\n${calls}`;
}

function machine({ cdkVersion, loadAtStart }: Measurements): string {
  const hardware = `${cpus().length} cores of ${cpus()[0].model.trim()} and ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
  const software = `Node ${process.versions.node} on ${process.platform}, aws-cdk-lib ${cdkVersion}`;
  return `Measured on ${hardware}, with ${software}. The load average at the start was ${loadAtStart.toFixed(1)}.`;
}

/** Markdown, by the name of its place in docs/benchmarks.md. */
export function sectionsOf(measurements: Measurements): Record<string, string> {
  const { validatorOff, validatorOn, command, readOnly, fleet, plans } = measurements;
  return {
    machine: machine(measurements),
    targets: targets(measurements),
    'validator-off': usage(validatorOff),
    'validator-on': usage(validatorOn),
    'one-group-change': oneGroupChange(validatorOff),
    footprint: footprint(validatorOff.get(3)!),
    'read-only': readOnlyFigures(readOnly),
    command: commandFigures(command),
    fleet: fleetFigures(fleet),
    'stack-set-plan': table(
      ['Scenario', 'Instances', 'Operations', 'Time to plan'],
      plans.map((plan) => [
        plan.scenario,
        count(plan.instances),
        plan.operations,
        `${plan.milliseconds.toFixed(1)} ms`,
      ]),
    ),
  };
}

export function deployFigures(measurements: DeployMeasurement[]): string {
  const calls = (title: string, key: 'idle' | 'oneGroup'): string =>
    table(
      [title, 'Groups', "The command's calls", 'Of those, further pages', 'Other calls', 'Change sets'],
      measurements.map(({ layout, groups, [key]: { own, pages, others, changeSets } }) => [
        layout,
        ...[groups, own, pages, others, changeSets],
      ]),
    );
  const withoutPages = ({ own, pages }: DeployCalls): number => own - pages;
  const verdicts = [...new Set(measurements.map(({ layout }) => layout))].map((layout) => {
    const sizes = measurements.filter((each) => each.layout === layout);
    const ratio = withoutPages(sizes.at(-1)!.oneGroup) / withoutPages(sizes[0].oneGroup);
    return `${times(ratio)} in the ${layout} layout (${verdictOf(ratio <= 1.2)})`;
  });
  return [
    calls('Nothing to do', 'idle'),
    calls("One group's label", 'oneGroup'),
    `Without further pages, the command's calls for one group should grow at most 1.2x from 3 groups to 100. They grow ${verdicts.join(', and ')}.`,
  ].join('\n\n');
}

export function fleetFigures(fleet: FleetMeasurements): string {
  const { oneMs, manyMs } = fleet.status;
  const verdict = (ratio: number, limit: number): string => `${times(ratio)} (${verdictOf(ratio <= limit)})`;
  return [
    table(
      ['Clusters', ...FLEET_COMMANDS.map((command) => `Calls of \`${command}\``), 'Most at once'],
      fleet.sizes.map(({ clusters, calls, peakConcurrency }) => [clusters, ...calls.map(count), peakConcurrency]),
    ),
    `The calls for each cluster should not grow from ${fleet.sizes[1].clusters} clusters to ${fleet.sizes.at(-1)!.clusters}. They change by at most ${verdict(callGrowth(fleet), 1)}.`,
    `With ${CALL_DELAY_MS} ms added to each call, \`status --all-clusters\` should take at most ${MAX_TIME_RATIO}x as long for ${TIMED_CLUSTERS} clusters as for one. It takes ${manyMs.toFixed(0)} ms against ${oneMs.toFixed(0)} ms, which is ${verdict(manyMs / oneMs, MAX_TIME_RATIO)}.`,
  ].join('\n\n');
}

/** Puts each section between `<!-- name -->` and `<!-- /name -->`. */
export function withSections(page: string, sections: Record<string, string>): string {
  return Object.entries(sections).reduce((text, [name, content]) => {
    const place = new RegExp(`<!-- ${name} -->[^]*<!-- /${name} -->`);
    if (!place.test(text)) throw new Error(`The page has no place for ${name}`);
    return text.replace(place, () => `<!-- ${name} -->\n\n${content}\n\n<!-- /${name} -->`);
  }, page);
}
