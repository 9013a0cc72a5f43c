/** Adds the command, the manual and the files of wheel/ to the Python project that jsii-pacmak generated, and builds it. */
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runOrThrow } from '../../test/support/run';
import { pythonEnvironment } from '../../test/support/tools';
import { edit } from './edit';
import { readme, standaloneReadme } from './readme';

const LIBRARY = 'cdk_kube_stacks';
const COMMAND = 'cdk_kube_stacks_command';

export interface WheelInputs {
  readonly source: string;
  readonly outdir: string;
  readonly tarball: string;
  /** The file with Python's API reference. */
  readonly reference: string;
}

export async function buildWheel({ source, outdir, tarball, reference }: WheelInputs): Promise<void> {
  const builder = await pythonEnvironment('wheel-builder', ['build==1.5.0', 'setuptools==75.3.2']);
  await runOrThrow(join(builder, 'bin/python'), ['-m', 'tarfile', '--extract', tarball, source]);
  const [npm, library, command] = ['package', `src/${LIBRARY}`, `src/${COMMAND}`].map((name) => join(source, name));
  const copy = (from: string, to: string) => cpSync(from, to, { recursive: true });

  for (const name of ['docs', 'examples', 'CONTRIBUTING.md']) copy(join(npm, name), join(library, 'manual', name));
  copy(reference, join(library, 'manual/API.md'));
  writeFileSync(join(library, 'manual/README.md'), readme('python'));
  const description = standaloneReadme('python');
  writeFileSync(join(source, 'README.md'), description);
  edit(join(library, '__init__.py'), /^r'''\n.*?\n'''\n/s, () => `r'''\n${description}'''\n`);

  copy(join(__dirname, 'wheel/_structs.py'), join(library, '_structs.py'));
  const hook = 'from ._structs import accept_dicts as _accept_dicts\n\n_accept_dicts(globals())\n\n';
  edit(join(library, '__init__.py'), /^publication\.publish\(\)$/m, (line) => hook + line);

  // The second copy replaces file-app.js.
  copy(join(npm, 'assets/cli'), command);
  copy(join(__dirname, 'wheel/command'), command);
  copy(join(npm, 'assets/THIRD_PARTY_LICENSES.txt'), join(command, 'THIRD_PARTY_LICENSES.txt'));
  // Else an app's package.json above a virtual environment could make these files ES modules.
  writeFileSync(join(command, 'package.json'), '{ "type": "commonjs" }\n');
  rmSync(join(library, '_jsii/bin'), { recursive: true });

  edit(join(source, 'setup.py'), /(?<="""\n)\{.*\}(?=\n""")/s, (json) => {
    // The script would start jsii, and the two addresses are placeholders.
    const { scripts, url, project_urls, ...settings } = JSON.parse(json);
    settings.packages.push(COMMAND);
    settings.package_data[LIBRARY].push('manual/**/*');
    settings.package_data[COMMAND] = ['*'];
    settings.entry_points = { console_scripts: [`kube-stacks = ${COMMAND}:main`] };
    return JSON.stringify(settings, null, 4);
  });
  // Makes the source distribution, and the wheel from that.
  await runOrThrow(join(builder, 'bin/python'), ['-m', 'build', '--no-isolation', '--outdir', outdir, source]);
}
