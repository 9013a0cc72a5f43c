// Joins the JavaScript that jsii wrote into lib/index.js. Finding and loading it as many files slows every synthesis.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const lib = fileURLToPath(new URL('../lib', import.meta.url));
const { outputFiles } = await build({
  absWorkingDir: lib,
  entryPoints: ['index.js'],
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  keepNames: true,
  write: false,
});
for (const file of readdirSync(lib, { recursive: true })) if (file.endsWith('.js')) rmSync(join(lib, file));
writeFileSync(join(lib, 'index.js'), outputFiles[0].contents);
