// Follows docs/tutorial.md in a terminal. In that page:
// - a `sh` block is a command, which must exit with 0 unless the prose after it says "exits with N";
// - a `text` or `ts` block is a part of what that command prints, and a line `...` skips lines;
// - a `diff` block is an edit of app.ts.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROJECT_ROOT } from '../../support/tools';
import { SOCKET_VARIABLE } from '../../support/warm-cdk/protocol.cjs';
import { Terminal } from './terminal';

interface Block {
  readonly language: string;
  readonly lines: string[];
  /** The prose up to the next block or heading. */
  readonly after: string;
}

function blocksOf(markdown: string): Block[] {
  return [...markdown.matchAll(/^( *)```(\w*)\n([^]*?)\n *```\n([^]*?)(?=^ *```|(?![^]))/gm)].map(
    ([, indent, language, body, after]) => ({
      language,
      lines: body.split('\n').map((line) => line.slice(indent.length)),
      after,
    }),
  );
}

/** Without what differs from run to run: generated names, times and the widths of columns. */
function steady(text: string): string {
  return text
    .replace(/\bi-[0-9a-f]{17}\b/g, 'i-ID')
    .replace(/\bGroup-\w{12}\b/g, 'Group-ID')
    .replace(/\((\d+m ?)?\d+s\)/g, '(TIME)')
    .replace(/\d+ days old/g, 'N days old')
    .replace(/ +/g, ' ')
    .replace(/^ | $/gm, '');
}

function shows(output: string, excerpt: string[]): boolean {
  let rest = `\n${steady(output)}\n`;
  return steady(excerpt.join('\n'))
    .split(/^\.\.\.$/m)
    .map((piece) => `\n${piece.trim()}\n`)
    .filter((piece) => piece.trim() !== '')
    .every((piece) => {
      const at = rest.indexOf(piece);
      rest = rest.slice(at + piece.length - 1);
      return at >= 0;
    });
}

function edited(source: string, diff: string[]): string {
  const without = (sign: string) => diff.flatMap((line) => (line.startsWith(sign) ? [] : line.slice(1))).join('\n');
  const pieces = source.split(without('+'));
  if (pieces.length !== 2) throw new Error(`app.ts has this ${pieces.length - 1} times:\n${without('+')}`);
  return pieces.join(without('-'));
}

const [, ...sections] = readFileSync(join(PROJECT_ROOT, 'docs/tutorial.md'), 'utf8')
  .split(/^## /m)
  .map((text) => ({ title: text.split('\n')[0], blocks: blocksOf(text) }))
  .filter(({ blocks }, index) => index === 0 || blocks.length > 0);
const [opening, ...lessons] = sections;
const closing = lessons.pop();

let terminal: Terminal;
let app: string;
let lost = false;

afterAll(() => terminal?.hangUp());

async function follow(blocks: Block[]): Promise<void> {
  for (const [index, { language, lines }] of blocks.entries()) {
    if (language === 'diff') writeFileSync(app, edited(readFileSync(app, 'utf8'), lines));
    else if (language !== 'sh') expect([blocks[index - 1].language, language].join()).toMatch(/^sh,(text|ts)$/);
    else {
      const shown = blocks.slice(index + 1, index + 2).filter((next) => /^(text|ts)$/.test(next.language));
      const excerpt = shown.flatMap((next) => next.lines);
      const prose = [blocks[index], ...shown].map(({ after }) => after).join();
      const promised = Number(prose.match(/exits with (\d)/)?.[1] ?? 0);
      expect(lines).toHaveLength(1);
      const { output, exitCode } = await terminal.run(lines[0]);
      const hidesQuestion = output.includes('[y/N]') && !excerpt.join().includes('[y/N]');
      if (exitCode !== promised || !shows(output, excerpt) || hidesQuestion) {
        const page = `The page says that it exits with ${promised}, and shows:\n${excerpt.join('\n')}`;
        throw new Error(`'${lines[0]}' exited with ${exitCode}, and printed:\n${output}\n\n${page}`);
      }
    }
  }
}

test('an excerpt matches only whole lines, in their order', () => {
  const output = 'web:  updating\nweb: updated (7s)\nDeployed web.';
  expect(shows(output, ['web: updating', '...', 'Deployed web.'])).toBe(true);
  expect(shows(output, ['web: updated (1s)', 'Deployed web.'])).toBe(true);
  expect(shows(output, ['web: updating', 'Deployed web.'])).toBe(false);
  expect(shows(output, ['Deployed web.', '...', 'web: updating'])).toBe(false);
  expect(shows(output, ['Deployed'])).toBe(false);
});

test(opening.title, async () => {
  lost = true;
  const [{ lines }, prompt] = opening.blocks;
  expect(lines).toEqual(['npm ci', 'npm run sandbox']);
  terminal = new Terminal(lines[1].split(' '), { npm_config_update_notifier: 'false' });
  const welcome = await terminal.read();
  expect(shows(welcome, prompt.lines)).toBe(true);
  app = welcome.match(/The app +(.*)/)[1];
  // The shortcuts of docs/testing.md, which the sandbox drops with the rest of the environment.
  for (const name of ['NODE_OPTIONS', SOCKET_VARIABLE]) {
    await terminal.run(`export ${name}='${process.env[name] ?? ''}'`);
  }
  lost = false;
});

test.each(lessons)('$title', async ({ blocks }) => {
  if (lost) throw new Error('An earlier part of the tutorial failed');
  lost = true;
  await follow(blocks);
  lost = false;
});

test(closing.title, async () => {
  const [{ lines }, ...others] = closing.blocks;
  expect(others).toEqual([]);
  await terminal.run('true');
  terminal.type(`${lines.join('\n')}\n`);
  await terminal.read(/\[ended with 0\]/);
  expect(() => readFileSync(app)).toThrow('ENOENT');
});
