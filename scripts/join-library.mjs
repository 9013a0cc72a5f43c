// Joins the JavaScript that jsii wrote into lib/index.js. Finding and loading it as many files slows every synthesis.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const lib = fileURLToPath(new URL('../lib', import.meta.url));
// Exported by name, so that an ES module can import them by name.
const names = Object.keys(createRequire(import.meta.url)(lib));
const { outputFiles } = await build({
  absWorkingDir: lib,
  stdin: { contents: `export { ${names} } from './index.js';`, resolveDir: lib },
  bundle: true,
  packages: 'external',
  platform: 'node',
  target: 'node20',
  keepNames: true,
  write: false,
});
for (const file of readdirSync(lib, { recursive: true })) if (file.endsWith('.js')) rmSync(join(lib, file));
writeFileSync(join(lib, 'index.js'), outputFiles[0].contents);
