import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** The pages that people write, relative to a checkout or a package. */
export function pagesIn(root: string): string[] {
  const manual = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));
  return ['README.md', 'CONTRIBUTING.md', 'examples/README.md', ...manual.map((name) => `docs/${name}`)];
}

const withoutCodeBlocks = (markdown: string) => markdown.replace(/^ *```.*?^ *```/gms, '');

/** A page's relative links, each with its file relative to the root. */
export function linksOf(root: string, page: string): { written: string; file: string; anchor?: string }[] {
  const text = withoutCodeBlocks(readFileSync(join(root, page), 'utf8')).replace(/`[^`\n]*`/g, '');
  return [...text.matchAll(/\]\((?![a-z]+:)([^)\s]+)\)/g)].map(([, written]) => {
    const [path, anchor] = written.split('#');
    return { written, file: path ? join(dirname(page), path) : page, anchor };
  });
}

/** Those that GitHub gives the headings, and those written as HTML. */
function anchorsOf(markdown: string): string[] {
  const seen = new Map<string, number>();
  const headings = [...withoutCodeBlocks(markdown).matchAll(/^#+ (.*)/gm)].map(([, heading]) => {
    const words = heading.replace(/\]\(.*?\)/g, '').toLowerCase();
    const slug = words.replace(/[^\p{L}\p{N}_ -]/gu, '').replaceAll(' ', '-');
    const earlier = seen.get(slug) ?? 0;
    seen.set(slug, earlier + 1);
    return earlier ? `${slug}-${earlier}` : slug;
  });
  return [...headings, ...[...markdown.matchAll(/<a [^>]*\bid="([^"]+)"/g)].map(([, id]) => id)];
}

/** The links whose file or anchor does not exist, as `page: link`. */
export function brokenLinks(root: string, pages: string[]): string[] {
  const resolves = (file: string, anchor?: string) =>
    existsSync(file) && (!anchor || anchorsOf(readFileSync(file, 'utf8')).includes(anchor));
  return pages.flatMap((page) =>
    linksOf(root, page)
      .filter(({ file, anchor }) => !resolves(join(root, file), anchor))
      .map(({ written }) => `${page}: ${written}`),
  );
}
