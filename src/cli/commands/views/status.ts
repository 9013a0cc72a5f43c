import { document, literal, markdownTable } from '../../framework/markdown';
import { type Cell, counted, table } from '../../framework/text';
import type { OfferedVersion } from '../../model/catalog';
import type { StatusReport } from '../../plan/status-report';
import { labelOf, type StatusRow } from '../../plan/status-rows';

const HEADER = ['COMPONENT', 'CODE', 'STACK', 'LIVE', 'NEWEST', 'STATE'];
const SETTINGS_HEADER = ['COMPONENT', 'SETTING', 'CODE', 'STACK', 'LIVE', 'STATE'];

export function statusText(report: StatusReport): string {
  const { support } = report;
  const settings = settingCells(report);
  return document(
    table(HEADER, cellsOf(report)),
    agesOf(report).join('\n'),
    settings.length > 0 && table(SETTINGS_HEADER, settings),
    agreeing(report),
    support && describeSupport(support),
    adviceOf(report).join('\n'),
  );
}

export function statusMarkdown(report: StatusReport): string {
  const { cluster, inSync, support } = report;
  const settings = settingCells(report);
  return document(
    `### Cluster ${literal(cluster)} ${inSync ? 'agrees with' : 'differs from'} its code`,
    markdownTable(HEADER.map(capitalized), cellsOf(report)),
    agesOf(report)
      .map((line) => `- ${literal(line)}`)
      .join('\n'),
    settings.length > 0 && markdownTable(SETTINGS_HEADER.map(capitalized), settings),
    agreeing(report),
    support && describeSupport(support),
    adviceOf(report)
      .map((line) => `- ${literal(line)}`)
      .join('\n'),
  );
}

function capitalized(name: string): string {
  return name[0] + name.slice(1).toLowerCase();
}

function isSetting({ component, setting }: StatusRow): boolean {
  return setting !== undefined || component === 'access-entry' || component === 'pod-identity';
}

function settingCells({ rows }: StatusReport): Cell[][] {
  return rows
    .filter(isSetting)
    .map(({ setting, ...row }) => [labelOf(row), setting, row.code, row.stack, row.live, row.state]);
}

function agreeing({ settingsInSync, contentsInSync = 0 }: StatusReport): string {
  return [
    settingsInSync > 0 && `Settings that agree with the code: ${settingsInSync}.`,
    contentsInSync > 0 && `Objects and releases that agree with the code: ${contentsInSync}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function cellsOf({ rows }: StatusReport): Cell[][] {
  return rows
    .filter((row) => !isSetting(row))
    .map((row) => [labelOf(row), row.code, row.stack, row.live, row.newest, row.state]);
}

function agesOf({ rows }: StatusReport): string[] {
  return rows.flatMap(({ component, name, architecture, nodes, releasedOn, ageDays = 0, outdated, newest }) => {
    if (component === 'node-pool' && nodes !== undefined) return `Node pool ${name} has ${counted(nodes, 'node')}.`;
    if (!releasedOn && !outdated) return [];
    const age = releasedOn ? `that is ${counted(ageDays, 'day')} old (${releasedOn})` : 'of unknown age';
    const subject = architecture
      ? `Node pool ${name} has an ${architecture} image`
      : `Node group ${name} runs a release`;
    return `${subject} ${age}${outdated ? `, and ${newest} is out` : ''}.`;
  });
}

function adviceOf({ rows }: StatusReport): string[] {
  const advice = new Map<string, string[]>();
  for (const row of rows) {
    if (row.advice) advice.set(row.advice, [...(advice.get(row.advice) ?? []), labelOf(row)]);
  }
  return [...advice].map(([text, labels]) => `${labels.join(', ')}: ${text}`);
}

function describeSupport({ version, support, standardSupportEnds, extendedSupportEnds }: OfferedVersion): string {
  const [standard, extended] = [standardSupportEnds, extendedSupportEnds].map((day) => day ?? 'a date to be announced');
  return {
    standard: `${version} has standard support until ${standard}, and extended support until ${extended}.`,
    extended: `Standard support for ${version} ended on ${standard}. Extended support ends on ${extended}.`,
    ended: `Support for ${version} ended on ${extended}.`,
  }[support];
}
