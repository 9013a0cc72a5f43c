import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, readdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { run, runOrThrow } from '../../support/run';
import type { LabImage } from '../image/image';
import { AWS_URL, ECR_HOST, GATEWAY, PREFIX_LENGTH } from './addresses';
import type { Vpc } from './vpc';

/** Every process on a host finds AWS and the instance metadata at the lab's own address. */
const ENVIRONMENT = [`AWS_ENDPOINT_URL=${AWS_URL}`, `AWS_EC2_METADATA_SERVICE_ENDPOINT=${AWS_URL}`];

interface Launch {
  readonly userData: string;
  /** The one name that resolves to the load balancer. */
  readonly apiHost: string;
}

/** Stands in for an instance: systemd in namespaces of its own, on a fresh overlay of the lab's image. */
export class Host {
  static async powerOn(vpc: Vpc, image: LabImage, id: string, address: string, { userData, apiHost }: Launch) {
    const folder = join(vpc.state, id);
    const files = {
      [`etc/containerd/certs.d/${ECR_HOST}/hosts.toml`]: `server = "${AWS_URL}"`,
      'etc/hostname': id,
      'etc/hosts': `127.0.0.1 localhost\n${address} ${id}\n${GATEWAY} ${apiHost}`,
      'etc/resolv.conf': 'nameserver 127.0.0.1',
      'etc/machine-id': id.slice(2).padStart(32, '0'),
      'etc/systemd/system.conf.d/lab.conf': `[Manager]\nDefaultEnvironment=${ENVIRONMENT.join(' ')}`,
      'var/lib/cloud/data/instance-id': id,
      'var/lib/cloud/user-data': userData,
    };
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, 'disk', path)), { recursive: true });
      writeFileSync(join(folder, 'disk', path), `${content}\n`, { mode: path.endsWith('user-data') ? 0o700 : 0o644 });
    }
    for (const name of ['work', 'kubelet']) mkdirSync(join(folder, name));
    await cloneContainerStore(image.containerStore, join(folder, 'containerd'));

    const machine = spawn('nsenter', [`--target=${vpc.pid}`, '--pid', join(__dirname, 'power-on.sh')], {
      stdio: ['ignore', 'pipe', 'pipe'],
      env: {
        PATH: process.env.PATH,
        NAME: id,
        PORT: portOf(id),
        FOLDER: folder,
        LAYERS: image.layers.join(':'),
        ADDRESS: `${address}/${PREFIX_LENGTH}`,
        GATEWAY,
        VPC_NETWORK: `/proc/${vpc.pid}/ns/net`,
      },
    });
    let errors = '';
    machine.stderr.on('data', (text) => (errors += text));
    const ended = once(machine, 'close');
    const [pid] = await Promise.race([once(machine.stdout, 'data'), ended.then(() => [])]);
    if (!pid) throw new Error(`${id} did not power on: ${errors}`);
    return new Host(vpc, id, address, Number(pid), ended);
  }

  private constructor(
    private readonly vpc: Vpc,
    readonly id: string,
    readonly address: string,
    private readonly pid: number,
    private readonly ended: Promise<unknown>,
  ) {}

  /** Where this machine sees one of the host's files. */
  path(onHost: string) {
    return `/proc/${this.pid}/root${onHost}`;
  }

  /** Runs a shell line as root. */
  try(line: string) {
    return run('nsenter', this.entering(line));
  }

  /** Like `try`, but it has to succeed. Returns what it printed. */
  async shell(line: string) {
    return (await runOrThrow('nsenter', this.entering(line))).stdout.trim();
  }

  /** Ends every process at once, with no shutdown. */
  async powerOff() {
    process.kill(this.pid, 'SIGKILL');
    await this.ended;
    // Closing sockets can keep its network alive for a minute, in which it would answer for its successor's address.
    await this.vpc.run('ip', ['link', 'delete', portOf(this.id)]);
  }

  private entering(line: string) {
    const environment = ['PATH=/usr/local/bin:/usr/bin:/usr/sbin', 'HOME=/root', ...ENVIRONMENT];
    return [`--target=${this.pid}`, '--all', '--root', '--wd', 'env', '-i', ...environment, 'bash', '-c', line];
  }
}

/** The host's port on the bridge. */
function portOf(id: string) {
  return `host${id.slice(-8)}`;
}

/** Layers never change, so hosts share them through links. Each needs databases of its own. */
async function cloneContainerStore(source: string, target: string) {
  await runOrThrow('cp', ['--archive', '--link', source, target]);
  for (const plugin of readdirSync(target)) {
    for (const name of readdirSync(join(target, plugin)).filter((file) => file.endsWith('.db'))) {
      copyFileSync(join(source, plugin, name), join(target, 'copy'));
      renameSync(join(target, 'copy'), join(target, plugin, name));
    }
  }
}
