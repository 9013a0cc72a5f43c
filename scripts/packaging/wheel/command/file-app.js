// Stands in for the CDK app behind `kube-stacks -f`. Only that app needs aws-cdk-lib, which pip installs as an archive.
const { spawnSync } = require('node:child_process');
const { rmSync } = require('node:fs');
const { join } = require('node:path');

const { status, stdout, error } = spawnSync(process.env.KUBE_STACKS_PYTHON, [join(__dirname, 'unpack.py')], {
  stdio: ['ignore', 'pipe', 'inherit'],
  encoding: 'utf8',
});
if (error) throw error;
if (status !== 0) process.exit(1);

const { folder, temporary } = JSON.parse(stdout);
if (temporary) process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
require(join(folder, 'node_modules/cdk-kube-stacks/assets/cli/file-app.js'));
