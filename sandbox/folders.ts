import { mkdirSync, mkdtempSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CDK_BIN } from '../test/support/cdk';
import { PROJECT_ROOT } from '../test/support/tools';

/** Everything that a sandbox writes is under `root`. */
export interface Folders {
  readonly root: string;
  readonly app: string;
  readonly bin: string;
  readonly home: string;
  readonly tmp: string;
  readonly socket: string;
}

export function makeFolders(): Folders {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'kube-stacks-sandbox-')));
  const folder = (path: string): string => {
    mkdirSync(join(root, path), { recursive: true });
    return join(root, path);
  };
  return {
    root,
    app: folder('app'),
    // kube-stacks and npx both look here before they look on the PATH.
    bin: folder('app/node_modules/.bin'),
    home: folder('home'),
    tmp: folder('tmp'),
    socket: join(root, 'socket'),
  };
}

/** Writes the example app as if the library were installed in it, and a program for each of the served commands. */
export function furnish({ app, bin, socket }: Folders, served: string[]): void {
  const source = readFileSync(join(__dirname, 'app.ts'), 'utf8');
  writeFileSync(join(app, 'app.ts'), source.replace("'../src'", "'cdk-kube-stacks'"));
  writeFileSync(join(app, 'cdk.json'), '{ "app": "node --require tsx/cjs app.ts" }\n');
  writeFileSync(join(app, 'package.json'), '{ "name": "sandbox", "private": true }\n');
  // tsx checks no types, so a misspelt option is ignored until an editor or tsc finds it.
  const compilerOptions = { noEmit: true, strict: true, skipLibCheck: true, module: 'node16', types: ['node'] };
  writeFileSync(join(app, 'tsconfig.json'), `${JSON.stringify({ compilerOptions }, null, 2)}\n`);

  // The source, since lib/ may be older than the command that was just bundled.
  symlinkSync(join(PROJECT_ROOT, 'src'), join(app, 'node_modules/cdk-kube-stacks'));
  for (const name of ['@types', 'aws-cdk-lib', 'constructs', 'tsx']) {
    symlinkSync(join(PROJECT_ROOT, 'node_modules', name), join(app, 'node_modules', name));
  }

  // A version manager's `node` may not work with another home.
  symlinkSync(process.execPath, join(bin, 'node'));
  symlinkSync(CDK_BIN, join(bin, 'cdk'));
  symlinkSync(join(PROJECT_ROOT, 'node_modules/typescript/bin/tsc'), join(bin, 'tsc'));
  symlinkSync(join(PROJECT_ROOT, 'assets/cli/kube-stacks.js'), join(bin, 'kube-stacks'));
  for (const name of served) {
    const [client, ...args] = [join(__dirname, 'client.cjs'), socket, name].map((text) => JSON.stringify(text));
    writeFileSync(join(bin, name), `#!/usr/bin/env node\nrequire(${client})(${args.join(', ')});\n`, { mode: 0o755 });
  }
}
