import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { LOCK_FILE_NAME, LOCK_FORMAT } from '../../src/contract/lock-file';
import { runCommand } from '../support/command';
import { manifestWith, standInAws, writeAssembly } from './stand-in';

let folder: string;
beforeEach(() => (folder = mkdtempSync(join(tmpdir(), 'lock-'))));
afterEach(() => rmSync(folder, { recursive: true }));

test.each(['lock', 'upgrade --to 1.36 --yes'])('%s refuses a newer lock file, and leaves it alone', async (line) => {
  const lockFile = join(folder, LOCK_FILE_NAME);
  const text = JSON.stringify({ format: LOCK_FORMAT + 1, future: true });
  writeFileSync(lockFile, text);
  writeAssembly(folder, manifestWith(['web'], { lockFile, configFile: join(folder, 'cluster.yaml') }));
  expect(
    await runCommand([...line.split(' '), '--app', folder], { intercept: standInAws([]).intercept }),
  ).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(new RegExp(`has format ${LOCK_FORMAT + 1}, .*upgrade cdk-kube-stacks`)),
  });
  expect(readFileSync(lockFile, 'utf8')).toBe(text);
});
