// Hands a run of `kubectl` or `pretend` to the sandbox's process, which has their state and the AWS SDK loaded.
const { readFileSync } = require('node:fs');
const { connect } = require('node:net');
const { json } = require('node:stream/consumers');

module.exports = async (socket, program) => {
  const args = process.argv.slice(2);
  // At any other time stdin may hold the rest of the user's script.
  const input = args.includes('--filename=-') ? readFileSync(0, 'utf8') : '';
  const request = JSON.stringify({ program, args, input, cwd: process.cwd() });
  const { stdout, stderr, exitCode } = await json(connect(socket).end(request)).catch((error) => ({
    stdout: '',
    stderr: `${program}: the sandbox does not answer (${error.message}). Leave it, and start it again.\n`,
    exitCode: 1,
  }));
  process.stdout.on('error', () => undefined).write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode;
};
