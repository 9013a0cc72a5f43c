/** The README of the wheel and the jar: README.md, with its language's section of docs/languages.md to start with. */
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { PROJECT_ROOT } from '../../test/support/tools';

export type Language = 'python' | 'java';

const LANGUAGES_PAGE = 'docs/languages.md';
const LINK = /\[([^\]]+)\]\((?!https?:)([^)]+)\)/g;

const LANGUAGES = {
  python: { heading: 'Python', command: 'kube-stacks', manual: '`cdk_kube_stacks/manual`, in your `site-packages`' },
  java: { heading: 'Java', command: 'npx kube-stacks', manual: '`node_modules/cdk-kube-stacks`, with the command' },
};

const read = (page: string) => readFileSync(join(PROJECT_ROOT, page), 'utf8');

function find(page: string, pattern: RegExp): string {
  const match = pattern.exec(read(page));
  if (!match) throw new Error(`The packages' READMEs need a part of ${page} that matches ${pattern}`);
  return match[1].trim();
}

/** With links that work beside docs/. */
export function readme(language: Language): string {
  const { heading, command, manual } = LANGUAGES[language];
  const own = find(LANGUAGES_PAGE, new RegExp(`\n## ${heading}\n(.*?)(\n## |$)`, 's'))
    .replace(/^### /gm, '## ')
    .replace(LINK, (_, text, to) => `[${text}](${to.startsWith('#') ? LANGUAGES_PAGE + to : posix.join('docs', to)})`);
  const shared = find('README.md', /\n(## On a real account\n.*)/s)
    .replaceAll('npx kube-stacks', command)
    .replace(/^## Manual\n/m, `$&\nThese pages are in the folder ${manual}.\n`);
  const introduction = find('README.md', /^(# .*\n\n.*)/);
  const warning = find('README.md', /\n(\*\*Nothing here has been run against AWS.*)/);
  return `${[introduction, warning, own, shared].join('\n\n')}\n`;
}

/** For `help()`, a package index and Javadoc, where no relative link works and a table may not. */
export function standaloneReadme(language: Language): string {
  return readme(language)
    .replace(LINK, (_, text: string, to: string) => {
      const page = to.replace(/#.*/, '');
      return page === 'API.md' && language === 'java' ? `${text} (this Javadoc)` : `${text} (\`${page}\`)`;
    })
    .replace(/^\|.*\|\n\|[-| ]+\|\n/gm, '')
    .replace(/^\| (.*?) \| (.*) \|$/gm, '- $1: $2');
}
