import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { brokenLinks, linksOf, pagesIn } from './support/links';
import { PROJECT_ROOT } from './support/tools';

const pages = pagesIn(PROJECT_ROOT);

test('every relative link and anchor resolves', () => {
  expect(brokenLinks(PROJECT_ROOT, pages)).toEqual([]);
});

test('no page links to a file that the packages leave out', () => {
  const { files } = JSON.parse(readFileSync(join(PROJECT_ROOT, 'package.json'), 'utf8'));
  const links = pages.flatMap((page) => linksOf(PROJECT_ROOT, page).map(({ file }) => ({ page, file })));
  expect(links.filter(({ file }) => ![...files, 'README.md'].includes(file.split('/')[0]))).toEqual([]);
});

test('the README lists every page of the manual', () => {
  const listed = linksOf(PROJECT_ROOT, 'README.md').map(({ file }) => file);
  expect(pages.filter((page) => page.startsWith('docs/') && !listed.includes(page))).toEqual([]);
});

test('a missing file or anchor is found', () => {
  const root = mkdtempSync(join(tmpdir(), 'links-'));
  const links = '[a](#the---wave-flag) [b](page.md#the---wave-flag-1) [`c`](gone.md) [d](#comment)';
  writeFileSync(join(root, 'page.md'), `${'# The `--wave` flag\n'.repeat(2)}\`\`\`sh\n# comment\n\`\`\`\n${links}\n`);
  expect(brokenLinks(root, ['page.md'])).toEqual(['page.md: gone.md', 'page.md: #comment']);
  rmSync(root, { recursive: true });
});
