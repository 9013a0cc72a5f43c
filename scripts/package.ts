// Builds the packages from the last compile. jsii-pacmak generates their code, and scripts/packaging finishes each.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { runOrThrow } from '../test/support/run';
import { PROJECT_ROOT } from '../test/support/tools';
import { buildJar } from './packaging/jar';
import { referenceWriter } from './packaging/reference';
import { buildWheel } from './packaging/wheel';

const TARGETS = ['js', 'python', 'java'];

async function build(targets: string[], outdir: string, work: string): Promise<void> {
  const pacmak = require.resolve('jsii-pacmak/bin/jsii-pacmak');
  const args = ['--code-only', '--outdir', work, '--targets', ...new Set(['js', ...targets])];
  // Tells scripts/prepare.mjs not to compile, as npm 10 runs it even with --ignore-scripts.
  await runOrThrow(process.execPath, [pacmak, ...args], { cwd: PROJECT_ROOT, env: { PACK_AS_COMPILED: '1' } });
  const tarball = join(work, 'js', readdirSync(join(work, 'js'))[0]);
  if (targets.includes('js')) cpSync(join(work, 'js'), join(outdir, 'js'), { recursive: true });

  const languages = (['python', 'java'] as const).filter((language) => targets.includes(language));
  if (languages.length === 0) return;
  const referenceFor = await referenceWriter();
  mkdirSync(join(outdir, 'reference'), { recursive: true });
  const builds = languages.map(async (language) => {
    const reference = join(outdir, 'reference', `${language}.md`);
    writeFileSync(reference, referenceFor(language));
    const folders = { source: join(work, language), outdir: join(outdir, language) };
    await (language === 'java' ? buildJar(folders) : buildWheel({ ...folders, tarball, reference }));
  });
  // Each ends before its folder is removed.
  await Promise.allSettled(builds);
  await Promise.all(builds);
}

const { targets, outdir } = new Command('npm run package --')
  .addOption(new Option('-t, --targets <targets...>', 'the packages to build').choices(TARGETS).default(TARGETS))
  .option('-o, --outdir <folder>', 'where they go', 'dist')
  .parse()
  .opts();

const work = mkdtempSync(join(tmpdir(), 'package-'));
build(targets, resolve(outdir), work)
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 1;
  })
  .finally(() => rmSync(work, { recursive: true, force: true }));
