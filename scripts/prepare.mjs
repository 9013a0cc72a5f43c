// npm's `prepare` script. It compiles, unless npm is asking for the second time.
import { execSync } from 'node:child_process';
import { existsSync, rmSync, writeFileSync } from 'node:fs';

// For an install from git, npm prepares its clone once when it installs the dependencies, and again when it packs.
const isInstallingInClone = Boolean(process.env._PACOTE_NO_PREPARE_);
const marker = new URL('../node_modules/.compiled', import.meta.url);

if (existsSync(marker)) {
  rmSync(marker);
} else if (!process.env.PACK_AS_COMPILED) {
  execSync('projen compile', { stdio: 'inherit' });
  if (isInstallingInClone) writeFileSync(marker, '');
}
