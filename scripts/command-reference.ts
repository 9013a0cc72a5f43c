// Writes docs/commands.md from the command's own descriptions.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Option } from 'commander';
import type { CommandSpec } from '../src/cli/framework/command';
import { EXIT_CODE_MEANINGS } from '../src/cli/framework/errors';
import { createRegistry, globalOptions, optionsOf } from '../src/cli/program';

export const REFERENCE_FILE = join(__dirname, '../docs/commands.md');

const INTRODUCTION = `# Commands

<!-- Generated. Edit the descriptions in src/cli, then run \`npx tsx scripts/command-reference.ts\`. -->

Run \`kube-stacks\` beside your \`cdk.json\`, or give it \`--app\` or \`-f cluster.yaml\`. It works from the synthesized app (the cloud assembly), so the app can be in any language. It runs your \`cdk\` to synthesize and deploy, and your \`kubectl\` to drain. The [glossary](glossary.md) explains the terms on this page.

Data goes to stdout, and previews, progress and errors go to stderr. A destructive command shows what it would do and asks. Without a terminal it stops, unless you pass \`--yes\`. Ctrl-C ends the command and says what is still running in AWS.`;

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [header, header.map(() => '---'), ...rows].map(line).join('\n');
}

function optionTable(options: Option[]): string {
  const meaning = ({ description, argChoices, defaultValue }: Option): string =>
    description.replace(/^./, (first) => first.toUpperCase()) +
    (argChoices ? `: ${argChoices.join(', ')}` : '') +
    (defaultValue === undefined || String(defaultValue) === '' ? '' : `; ${defaultValue} by default`);
  return options.length === 0
    ? ''
    : table(
        ['Option', 'Meaning'],
        options.map((option) => [`\`${option.flags}\``, meaning(option)]),
      );
}

const title = ({ usage }: CommandSpec<never>): string => usage.replace(/ [<[].*/, '');

function section(spec: CommandSpec<never>): string[] {
  return [
    `## ${title(spec)}`,
    `\`kube-stacks ${spec.usage}\``,
    [`${spec.summary}.`, spec.details].filter(Boolean).join(' '),
    optionTable(optionsOf(spec)),
    ['```sh', ...spec.examples, '```'].join('\n'),
  ];
}

export function commandReference(): string {
  const { commands } = createRegistry();
  const link = (spec: CommandSpec<never>): string => `[\`${title(spec)}\`](#${title(spec).replaceAll(' ', '-')})`;
  const blocks = [
    INTRODUCTION,
    table(
      ['Command', 'Purpose'],
      commands.map((spec) => [link(spec), spec.summary]),
    ),
    '## Options of every command',
    optionTable(globalOptions()),
    '## Exit codes',
    table(['Code', 'Meaning'], Object.entries(EXIT_CODE_MEANINGS)),
    ...commands.flatMap(section),
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}

if (require.main === module) writeFileSync(REFERENCE_FILE, commandReference());
