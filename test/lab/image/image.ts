import { createHash } from 'node:crypto';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { runOrThrow } from '../../support/run';
import { condaEnvironment, installOnce } from '../../support/tools';
import { buildImageStore } from './containers';
import { debian } from './debian';

export const OLD_VERSION = '1.33.4';
export const NEW_VERSION = '1.34.3';

/** They would change the shared kernel or the image, or wait for hardware. */
const MASKED_UNITS = [
  ...['binfmt', 'modules-load', 'pstore', 'random-seed', 'remount-fs', 'sysctl'].map(
    (name) => `systemd-${name}.service`,
  ),
  ...['sys-kernel-config', 'sys-kernel-debug', 'sys-kernel-tracing', 'sys-fs-fuse-connections', 'dev-hugepages'].map(
    (name) => `${name}.mount`,
  ),
  ...['proc-sys-fs-binfmt_misc.automount', 'systemd-journald-audit.socket', 'modprobe@.service'],
  ...['getty.target', 'timers.target', 'e2scrub_reap.service', 'ldconfig.service'],
];

export type LabImage = Awaited<ReturnType<typeof labImage>>;

/** What stands in for Amazon Linux and for the servers that hosts download from. It is built once, under .tools. */
export async function labImage() {
  const [system, programs] = await Promise.all([debian(), condaPrograms()]);
  const pins = [...Object.values(system), ...Object.values(programs), ...recipe()];
  const folder = await installOnce('lab-image', pins, async (prefix) => {
    const root = join(prefix, 'root');
    mkdirSync(join(root, 'opt'), { recursive: true });
    for (const [name, source] of Object.entries({ debian: system.newer, ...programs })) {
      await runOrThrow('cp', ['--archive', '--link', source, join(root, 'opt', name)]);
    }
    await runOrThrow('cp', ['--recursive', '--no-target-directory', join(__dirname, 'files/host'), root]);
    for (const unit of MASKED_UNITS) link('/dev/null', join(root, 'etc/systemd/system', unit));
    link('../user-data.service', join(root, 'etc/systemd/system/multi-user.target.wants/user-data.service'));
    // runc needs a newer libseccomp than Debian's.
    link('/opt/conda/lib/libseccomp.so.2', join(root, 'usr/lib/x86_64-linux-gnu/libseccomp.so.2'));
    addPackages(root);
    await buildImageStore(prefix, system.base, {
      [OLD_VERSION]: programs[OLD_VERSION],
      [NEW_VERSION]: programs[NEW_VERSION],
    });
    const release = `etcd-v${await etcdVersion(system.newer)}-linux-amd64`;
    const pack = ['--use-compress-program=gzip -1', '-cf', join(prefix, 'etcd.tar.gz'), `--transform=s,^,${release}/,`];
    await runOrThrow('tar', [...pack, '-C', join(system.newer, 'usr/bin'), 'etcd', 'etcdctl', 'etcdutl']);
  });
  const archive = readFileSync(join(folder, 'etcd.tar.gz'));
  return {
    layers: [join(folder, 'root'), system.base],
    containerStore: join(folder, 'store'),
    kubectl: join(programs[NEW_VERSION], 'bin/kubectl'),
    etcd: {
      version: await etcdVersion(system.newer),
      archive,
      sha256: createHash('sha256').update(archive).digest('hex'),
    },
  };
}

async function condaPrograms() {
  const kubernetes = (version: string) =>
    condaEnvironment(
      'lab-kubernetes',
      ['server', 'node', 'client'].map((part) => `kubernetes-${part}=${version}`),
    );
  return {
    [OLD_VERSION]: await kubernetes(OLD_VERSION),
    [NEW_VERSION]: await kubernetes(NEW_VERSION),
    conda: await condaEnvironment('lab-runtimes', ['nodejs=22', 'runc=1.4.1']),
  };
}

/** What the stand-in for dnf can install. */
function addPackages(root: string) {
  const links = (from: string, to: string, names: string[]) =>
    Object.fromEntries(names.map((name) => [`${to}/${name}`, `${from}/${name}`]));
  const packages: Record<string, Record<string, string>> = {
    nodejs22: { 'usr/bin/node-22': '/opt/conda/bin/node' },
    containerd: {
      ...links('/opt/debian/usr/bin', 'usr/bin', ['containerd', 'containerd-shim-runc-v2', 'ctr']),
      'usr/bin/runc': '/opt/conda/bin/runc',
    },
    'kubernetes-cni': links('/opt/debian/usr/lib/cni', 'opt/cni/bin', ['bridge', 'host-local', 'loopback', 'portmap']),
    'iptables-nft': {},
    'conntrack-tools': {},
    'amazon-cloudwatch-agent': { 'opt/aws/amazon-cloudwatch-agent/bin/amazon-cloudwatch-agent-ctl': '/usr/bin/true' },
  };
  for (const version of [OLD_VERSION, NEW_VERSION]) {
    for (const name of ['kubeadm', 'kubectl', 'kubelet']) {
      packages[`${name}-${version}`] = links(`/opt/${version}/bin`, 'usr/bin', [name]);
    }
  }
  for (const [name, files] of Object.entries(packages)) {
    const folder = join(root, 'opt/packages', name);
    const units = join(folder, 'usr/lib/systemd/system');
    mkdirSync(units, { recursive: true });
    for (const [path, target] of Object.entries(files)) link(target, join(folder, path));
    const unit = `${name.split('-')[0]}.service`;
    if (readdirSync(join(__dirname, 'files/units')).includes(unit)) {
      copyFileSync(join(__dirname, 'files/units', unit), join(units, unit));
    }
  }
}

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

/** The content of this folder, so that an edit to it builds a new image. */
function recipe() {
  return readdirSync(__dirname, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .sort();
}

async function etcdVersion(packages: string) {
  const { stdout } = await runOrThrow(join(packages, 'usr/bin/etcd'), ['--version']);
  return stdout.match(/^etcd Version: (\S+)/)![1];
}
