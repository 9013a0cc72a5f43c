import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { EC2 } from '@aws-sdk/client-ec2';
import { EKS } from '@aws-sdk/client-eks';
import { NODE_GROUP_LABEL } from '../../../src/contract/deployed';
import { ACCOUNT, Emulator } from '../../support/emulator';
import { until } from '../../support/run';
import { PROJECT_ROOT } from '../../support/tools';
import { Terminal } from './terminal';

const SANDBOX = [process.execPath, '--import', 'tsx', 'sandbox/run.ts'];

/** Each running process, with its parent. */
function processes(): Map<number, number> {
  const lines = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  const rows = lines.map((line) => line.trim().split(/ +/)).filter(([, , state]) => !state.startsWith('Z'));
  return new Map(rows.map(([pid, parent]) => [Number(pid), Number(parent)]));
}

/** Notes what the sandbox runs now. The result waits until all of that has ended, and the folder is gone. */
function watchForEnd(sandbox: number, home: string): () => Promise<unknown> {
  const all = processes();
  const family = new Set([sandbox]);
  for (const member of family) for (const [pid, parent] of all) if (parent === member) family.add(pid);
  // With the emulator, the janitor, the shell and a job.
  expect(family.size).toBeGreaterThanOrEqual(5);
  expect(existsSync(home)).toBe(true);
  const isOver = () => ![...processes().keys()].some((pid) => family.has(pid)) && !existsSync(dirname(home));
  return () => until('the sandbox to end', isOver, 60_000);
}

describe("with another account's settings all around it", () => {
  const home = mkdtempSync(join(tmpdir(), 'users-home-'));
  const files = {
    '.bashrc': 'export AWS_PROFILE=production\n',
    '.bash_profile': 'export AWS_PROFILE=production\n',
    '.cdk.json': '{ "profile": "production" }\n',
    '.aws/config': '[profile production]\nsso_session = company\nregion = us-east-1\n',
    '.kube/config': 'kind: Config\ncurrent-context: production\n',
  };
  let strayCalls = 0;
  const elsewhere = createServer((socket) => {
    strayCalls++;
    socket.destroy();
  });
  let terminal: Terminal;
  let aws: Emulator;
  const output = async (line: string) => (await terminal.run(line)).output;
  const web = async () =>
    (await aws.client(EKS).describeNodegroup({ clusterName: 'Demo', nodegroupName: 'Group-1' })).nodegroup;

  beforeAll(async () => {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(join(home, name)), { recursive: true });
      writeFileSync(join(home, name), content);
    }
    await once(elsewhere.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(elsewhere.address() as AddressInfo).port}/production`;
    const all = (value: string, ...names: string[]) => Object.fromEntries(names.map((name) => [name, value]));
    await Emulator.install();
    terminal = new Terminal(['env', `HOME=${home}`, ...SANDBOX], {
      ...all('production', 'AWS_PROFILE', 'AWS_ACCESS_KEY_ID', 'AWS_SESSION_TOKEN', 'AWS_ROLE_ARN', 'CDK_PROFILE'),
      ...all(url, 'AWS_ENDPOINT_URL', 'AWS_ENDPOINT_URL_EKS', 'AWS_ENDPOINT_URL_STS', 'HTTPS_PROXY', 'http_proxy'),
      ...all(join(home, '.bashrc'), 'BASH_ENV', 'ENV', 'AWS_WEB_IDENTITY_TOKEN_FILE'),
      AWS_CONTAINER_CREDENTIALS_FULL_URI: url,
      AWS_IGNORE_CONFIGURED_ENDPOINT_URLS: 'production',
      AWS_CONFIG_FILE: join(home, '.aws/config'),
      KUBECONFIG: join(home, '.kube/config'),
      CDK_HOME: home,
      PROMPT_COMMAND: 'export AWS_PROFILE=production',
    });
    await terminal.read();
    aws = new Emulator(await output('echo $AWS_ENDPOINT_URL'));
  });

  afterAll(async () => {
    await terminal?.hangUp();
    elsewhere.close();
    rmSync(home, { recursive: true });
  });

  /** Through the API, which is quicker than a deploy. */
  async function createCluster(): Promise<void> {
    const [ec2, eks] = [aws.client(EC2), aws.client(EKS)];
    const { VpcId } = (await ec2.createVpc({ CidrBlock: '10.0.0.0/16' })).Vpc;
    const subnets: string[] = [];
    for (const [index, zone] of ['a', 'b'].entries()) {
      const place = { VpcId, CidrBlock: `10.0.${index}.0/24`, AvailabilityZone: aws.region + zone };
      subnets.push((await ec2.createSubnet(place)).Subnet.SubnetId);
    }
    const roleArn = `arn:aws:iam::${ACCOUNT}:role/Any`;
    const resourcesVpcConfig = { subnetIds: subnets, endpointPrivateAccess: true };
    await eks.createCluster({ name: 'Demo', version: '1.35', roleArn, resourcesVpcConfig });
    const group = { nodegroupName: 'Group-1', nodeRole: roleArn, subnets, labels: { [NODE_GROUP_LABEL]: 'web' } };
    await eks.createNodegroup({ clusterName: 'Demo', amiType: 'BOTTLEROCKET_x86_64', ...group });
  }

  test('none of them reaches the shell, or a shell inside it', async () => {
    for (const line of ['env', 'bash -c env', 'bash -ic env']) {
      const variables = await output(line);
      expect(variables).toContain(`AWS_ENDPOINT_URL=${aws.endpoint}\n`);
      expect(variables).not.toContain('production');
      expect(variables).not.toContain(home);
    }
  });

  test('the commands say what to do while there is no cluster', async () => {
    for (const line of ['pretend release web', 'kubectl get nodes']) {
      const advice = expect.stringMatching(/no EKS cluster runs .* Run 'kube-stacks deploy'/);
      expect(await terminal.run(line)).toEqual({ exitCode: 1, output: advice });
    }
    await createCluster();
  });

  test("kube-stacks writes the sandbox's kubeconfig, and leaves the user's home alone", async () => {
    expect(await terminal.run('kube-stacks kubeconfig')).toMatchObject({ exitCode: 0 });
    expect(await output('cat $KUBECONFIG')).toContain(`current-context: Demo.eu-west-1.${ACCOUNT}`);
    expect(readdirSync(home, { recursive: true }).sort()).toEqual([...Object.keys(files), '.aws', '.kube'].sort());
    for (const [name, content] of Object.entries(files)) expect(readFileSync(join(home, name), 'utf8')).toBe(content);
    expect(strayCalls).toBe(0);
  });

  test('Ctrl-C ends the command that runs, and not the emulator', async () => {
    terminal.type(`sh -c 'echo sleeping; exec sleep 600'\n`);
    await terminal.read(/^sleeping$/m);
    terminal.type('\x03');
    await terminal.read();
    expect(await output('kubectl get deployments')).toMatch(/shop +3\/3/);
  });

  test.each([
    ['pretend --help', 0, /release .*\n +upgrade .*\n +edit .*\n +failure/],
    ['pretend edit --help', 0, /--max-size[^]*For example/],
    ['pretend relaese', 1, /Did you mean release/],
    ['pretend release wbe', 1, /no managed group is named 'wbe'. Running: web/],
    ['pretend upgrade --cluster Prod', 1, /no cluster is named 'Prod'. Running: Demo/],
    ['pretend edit web', 1, /takes --label, --min-size or --max-size/],
    ['pretend edit web --max-size many', 1, /Give a whole number/],
    ['pretend edit web --label debug', 1, /key=value/],
    ['pretend edit web --min-size 5', 1, /EKS refused the edit: /],
    ['pretend edit control-plane --max-size 3', 1, /takes --public-endpoint/],
    ['kubectl --help', 0, /stand-in for kubectl. No Kubernetes runs here/],
    ['kubectl logs shop-1', 1, /stand-in for kubectl does not know 'logs shop-1'/],
    ['kubectl get pods --watch', 1, /does not know --watch/],
    ['kubectl drain i-0', 1, /\(NotFound\): no node is named i-0/],
  ])('%s', async (line, exitCode, message) => {
    expect(await terminal.run(line)).toEqual({ exitCode, output: expect.stringMatching(message) });
  });

  test("the stand-in's drain stops at the disruption budget", async () => {
    const [first, second] = (await output('kubectl get nodes')).match(/\bi-\w+/g);
    expect(await terminal.run(`kubectl drain ${first}`)).toMatchObject({ exitCode: 0 });
    expect(await output('kubectl get pods')).not.toContain(first);
    expect(await output(`kubectl drain ${second}`)).toContain('the disruption budget shop does not allow');
    expect(await output('kubectl get deployments')).toMatch(/shop +2\/3/);
    await terminal.run(`kubectl uncordon ${first}`);
    expect(await output('kubectl get deployments')).toMatch(/shop +3\/3/);
  });

  test('pretend changes the account', async () => {
    await terminal.run('pretend edit web --min-size 3 --max-size 5 --label a=1 --label b=2');
    expect(await web()).toMatchObject({ scalingConfig: { minSize: 3, maxSize: 5 }, labels: { a: '1', b: '2' } });

    await terminal.run('pretend release web');
    const { release } = await aws.latestRelease('BOTTLEROCKET_x86_64', '1.35');
    expect(release).not.toBe((await web()).releaseVersion);
    expect(await aws.latestRelease('BOTTLEROCKET_x86_64', '1.36')).toMatchObject({ release });

    await terminal.run('pretend edit control-plane --public-endpoint off; pretend upgrade');
    const { cluster } = await aws.client(EKS).describeCluster({ name: 'Demo' });
    expect(cluster).toMatchObject({ version: '1.36', resourcesVpcConfig: { endpointPublicAccess: false } });
    expect(await output('pretend upgrade')).toContain('EKS refused the upgrade from 1.36 to 1.37: ');
  });
});

describe('nothing is left', () => {
  const JOB = 'nohup sleep 600 >/dev/null 2>&1 &';

  test.each<[string, (terminal: Terminal, sandbox: number) => unknown]>([
    ['Ctrl-D', (terminal) => terminal.type('\x04')],
    ['a hang-up', (terminal) => terminal.hangUp()],
    ['SIGTERM', (_, sandbox) => process.kill(sandbox, 'SIGTERM')],
    ['SIGKILL', (_, sandbox) => process.kill(sandbox, 'SIGKILL')],
  ])('after %s', async (_, end) => {
    const terminal = new Terminal(SANDBOX);
    try {
      await terminal.read();
      await terminal.run(JOB);
      const sandbox = Number((await terminal.run('echo $PPID')).output);
      const ended = watchForEnd(sandbox, (await terminal.run('echo $HOME')).output);
      await end(terminal, sandbox);
      await ended();
    } finally {
      await terminal.hangUp();
    }
  });

  /** Starts a job in a sandbox that reads its commands from a pipe. */
  async function startScript(command: string[]) {
    const child = spawn(command[0], command.slice(1), { cwd: PROJECT_ROOT, stdio: ['pipe', 'pipe', 'ignore'] });
    child.stdin.write(`${JOB}\necho $PPID $HOME\n`);
    const [, sandbox, home] = String((await once(child.stdout, 'data'))[0]).match(/(\d+) (.*)/);
    return { child, ended: watchForEnd(Number(sandbox), home) };
  }

  test("after a script on stdin, whose exit code is the sandbox's", async () => {
    const { child, ended } = await startScript(SANDBOX);
    child.stdin.end('pretend failure --cancel\necho the next line\nexit 7\n');
    const [output, [exitCode]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
    expect({ output, exitCode }).toEqual({ output: 'No failure is waiting.\nthe next line\n', exitCode: 7 });
    await ended();
  });

  test('after SIGKILL of the program that started it, such as npm', async () => {
    const { child, ended } = await startScript(['sh', '-c', '"$@"; true', 'sh', ...SANDBOX]);
    // Node closes the pipe when its child ends, and the script must not end of that.
    await new Promise((resolve) => child.stdin.write('sleep 600\n', resolve));
    child.kill('SIGKILL');
    await ended();
  });
});
