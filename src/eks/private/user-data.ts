import type { IConstruct } from 'constructs';
import type { OperatingSystem } from '../../ami/private/catalog';
import { isTree, type Tree } from '../../common/records';
import { minorDistance } from '../../contract/versions';
import type { NodeGroupOptions } from '../../node-group/node-group-options';
import type { Taint } from '../../node-group/node-options';
import { formatTaint } from '../../node-group/private/labels';
import type { NodeGroupSpec } from '../../node-group/private/spec';
import { refuseOptions } from '../../private/checks';
import { fail, warn } from '../../private/errors';
import { powerShellQuote, shellQuote } from '../../private/quoting';
import { multipart, shellParts } from './mime';

/** What a node needs to join by itself. With its own images, EKS adds all this to a managed group's user data. */
export interface Joining {
  readonly clusterName: string;
  readonly endpoint: string;
  readonly certificateAuthority: string;
  readonly serviceCidr: string;
  readonly clusterDns: string;
  readonly ipv6: boolean;
  readonly labels: Record<string, string>;
  readonly taints: Taint[];
  /** Shell scripts to run once the node has joined. */
  readonly afterwards?: string[];
}

/** A node group, or a node pool. */
type Nodes = Pick<NodeGroupSpec, 'options' | 'system' | 'amiFamily' | 'hardware' | 'version'>;

type Writer = (scope: IConstruct, spec: Nodes, joining?: Joining) => string | undefined;

/** Undefined when there is nothing to say. */
export function eksUserData(scope: IConstruct, spec: Nodes, joining?: Joining): string | undefined {
  const { options, system, amiFamily } = spec;
  if (system !== 'al2023') {
    refuseOptions(scope, options, ['nodeConfig', 'kubeletConfig'], `is for AL2023, not ${amiFamily}; leave it out`);
  }
  if (system === 'bottlerocket') {
    const reason = 'needs a shell, and Bottlerocket has none; use a bootstrap container in bottlerocketSettings';
    refuseOptions(scope, options, ['preBootstrapCommands', 'bootstrapCommands'], reason);
    warnAboutNeuronDevices(scope, spec);
  } else {
    refuseOptions(scope, options, ['bottlerocketSettings'], `is for Bottlerocket, not ${amiFamily}; leave it out`);
  }
  const eksJoins =
    'cannot be set for a managed group with an EKS image, because EKS writes the commands that join its nodes; set customImage or selfManaged, or leave it out';
  if (!joining) refuseOptions(scope, options, ['bootstrapCommands'], eksJoins);
  if (system !== 'al2023' && system !== 'bottlerocket') {
    if (!joining) refuseOptions(scope, options, ['maxPods', 'clusterDns'], `on ${amiFamily} ${eksJoins}`);
  }
  return WRITERS[system](scope, spec, joining);
}

/** How often the user data holds the cluster's certificates. */
export function certificateCopies({ system, options }: NodeGroupSpec, joining: Joining): number {
  return 1 + (joining.afterwards ? 1 : 0) + (system === 'al2023' && options.bootstrapCommands ? 1 : 0);
}

/** Bottlerocket has this on by default from 1.32. Setting it here for older groups would roll them. */
function warnAboutNeuronDevices(scope: IConstruct, { hardware, version, options }: Nodes): void {
  const setting = 'device-ownership-from-security-context';
  const stated = Object(options.bottlerocketSettings?.kubernetes)[setting] !== undefined;
  if (hardware.accelerator !== 'neuron' || stated || minorDistance(version.minor, '1.32') >= 0) return;
  warn(
    scope,
    'neuronDeviceOwnership',
    `on Bottlerocket for ${version.minor}, only root can use the Neuron devices; set kubernetes.${setting} to true in the Bottlerocket settings, which rolls the nodes`,
  );
}

const bootstrapScript: Writer = (_scope, { options }, joining) => {
  const join = joining && [
    [
      '/etc/eks/bootstrap.sh',
      joining.clusterName,
      ...['--apiserver-endpoint', joining.endpoint, '--b64-cluster-ca', joining.certificateAuthority],
      ...['--dns-cluster-ip', options.clusterDns ?? joining.clusterDns],
      ...(joining.ipv6 ? ['--ip-family', 'ipv6', '--service-ipv6-cidr', joining.serviceCidr] : []),
      ...(options.maxPods === undefined ? [] : ['--use-max-pods', 'false']),
      ...['--kubelet-extra-args', kubeletFlags(joining, options.maxPods).join(' ')],
    ]
      .map(shellQuote)
      .join(' '),
  ];
  return multipart(
    shellParts(options.preBootstrapCommands, ownShellBootstrap(options, joining) ?? join, joining?.afterwards),
  );
};

const WRITERS: Record<OperatingSystem, Writer> = {
  al2: bootstrapScript,
  ubuntu: bootstrapScript,

  al2023: (_scope, { options }, joining) => {
    const cluster = joining && {
      name: joining.clusterName,
      apiServerEndpoint: joining.endpoint,
      certificateAuthority: joining.certificateAuthority,
      cidr: joining.serviceCidr,
    };
    const config = merge(
      { maxPods: options.maxPods, clusterDNS: options.clusterDns && [options.clusterDns] },
      options.kubeletConfig,
    );
    const ours = merge({ cluster, kubelet: { config, flags: joining && kubeletFlags(joining) } });
    // nodeadm merges several documents itself, appending flags. JSON is YAML in which every string is quoted.
    const documents = [ours, options.nodeConfig ?? {}]
      .filter((spec) => Object.keys(spec).length > 0)
      .map((spec) => JSON.stringify({ apiVersion: 'node.eks.aws/v1alpha1', kind: 'NodeConfig', spec }, undefined, 1));
    return multipart([
      ...documents.map((body) => ({ type: 'application/node.eks.aws', body })),
      ...shellParts(options.preBootstrapCommands, ownShellBootstrap(options, joining), joining?.afterwards),
    ]);
  },

  bottlerocket: (scope, { options }, joining) => {
    const kubernetes = {
      'cluster-name': joining?.clusterName,
      'api-server': joining?.endpoint,
      'cluster-certificate': joining?.certificateAuthority,
      'cluster-dns-ip': options.clusterDns ?? joining?.clusterDns,
      'max-pods': options.maxPods,
      'node-labels': joining?.labels,
      'node-taints': joining && bottlerocketTaints(joining.taints),
    };
    if (options.bottlerocketSettings && 'settings' in options.bottlerocketSettings) {
      fail(
        scope,
        "bottlerocketSettings must not have the outer key 'settings'; give only what goes under it, as in { kubernetes: { ... } }",
      );
    }
    const settings = merge(merge({ kubernetes }), options.bottlerocketSettings);
    if (Object.keys(settings).length === 0) return undefined;
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- most apps never need it
    const toml: { stringify(value: Tree): string } = require('smol-toml');
    return toml.stringify({ settings });
  },

  windows: (scope, { options }, joining) => {
    const lines = [...(options.preBootstrapCommands ?? []), ...(joining ? windowsBootstrap(options, joining) : [])];
    const breaking = lines.find((line) => /<\/?(powershell|script|persist)/i.test(line));
    if (breaking) {
      fail(
        scope,
        `the command ${JSON.stringify(breaking)} contains a tag such as </powershell>, which would break the Windows user data; build that text from pieces, as in '<' + '/powershell>'`,
      );
    }
    return lines.length > 0 ? ['<powershell>', ...lines, '</powershell>', ''].join('\n') : undefined;
  },
};

/** The user's own commands, after variables that tell them what to join. The names are those that eksctl uses. */
function ownShellBootstrap(options: NodeGroupOptions, joining?: Joining): string[] | undefined {
  if (!joining || !options.bootstrapCommands) return undefined;
  const variables = {
    CLUSTER_NAME: joining.clusterName,
    API_SERVER_URL: joining.endpoint,
    B64_CLUSTER_CA: joining.certificateAuthority,
    CLUSTER_DNS: options.clusterDns ?? joining.clusterDns,
    NODE_LABELS: formatLabels(joining.labels),
    NODE_TAINTS: joining.taints.map(formatTaint).join(','),
    KUBELET_EXTRA_ARGS: kubeletFlags(joining, options.maxPods).join(' '),
  };
  return [
    ...Object.entries(variables).map(([name, value]) => `${name}=${shellQuote(value)}`),
    ...options.bootstrapCommands,
  ];
}

function windowsBootstrap(options: NodeGroupOptions, joining: Joining): string[] {
  const variables = Object.entries({
    EKSClusterName: joining.clusterName,
    APIServerEndpoint: joining.endpoint,
    Base64ClusterCA: joining.certificateAuthority,
    DNSClusterIP: options.clusterDns ?? joining.clusterDns,
    ServiceCIDR: joining.serviceCidr,
    KubeletExtraArgs: kubeletFlags(joining, options.maxPods).join(' '),
    ContainerRuntime: 'containerd',
  });
  return [
    '$EKSBootstrapScriptFile = "$env:ProgramFiles\\Amazon\\EKS\\Start-EKSBootstrap.ps1"',
    ...variables.map(([name, value]) => `$${name} = ${powerShellQuote(value)}`),
    ...(options.bootstrapCommands ?? [
      `& $EKSBootstrapScriptFile ${variables.map(([name]) => `-${name} $${name}`).join(' ')}`,
    ]),
  ];
}

function formatLabels(labels: Record<string, string>): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .join(',');
}

function kubeletFlags({ labels, taints }: Joining, maxPods?: number): string[] {
  return [
    `--node-labels=${formatLabels(labels)}`,
    ...(taints.length > 0 ? [`--register-with-taints=${taints.map(formatTaint).join(',')}`] : []),
    ...(maxPods === undefined ? [] : [`--max-pods=${maxPods}`]),
  ];
}

function bottlerocketTaints(taints: Taint[]): Tree {
  const byKey = new Map<string, string[]>();
  for (const { key, value, effect } of taints) byKey.set(key, [...(byKey.get(key) ?? []), `${value ?? ''}:${effect}`]);
  return Object.fromEntries(byKey);
}

/** Later values win. What is undefined or ends up empty is left out. */
function merge(base: Tree, overrides: Tree = {}): Tree {
  const entries = [...new Set([...Object.keys(base), ...Object.keys(overrides)])].map((key): [string, unknown] => {
    const [ours, theirs] = [base, overrides].map((tree) => (Object.hasOwn(tree, key) ? tree[key] : undefined));
    if (!isTree(ours) || (theirs !== undefined && !isTree(theirs))) return [key, theirs ?? ours];
    const merged = merge(ours, theirs);
    return [key, Object.keys(merged).length > 0 ? merged : undefined];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
