/** How a pool's nodes start. Karpenter adds what joins them to the cluster. */
import type { IConstruct } from 'constructs';
import { isTree, omit, pick, type Tree } from '../../../common/records';
import { checkUserDataSize } from '../../../node-group/private/launch-template';
import { checkInteger, isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import { eksUserData } from '../../private/user-data';
import { hardwareFor } from './images';
import type { PoolSpec } from './spec';

/** About what Karpenter adds to the user data: the cluster's certificate, the labels and the kubelet's settings. */
const KARPENTER_BYTES = 4000;

const RESERVED = ['cpu', 'memory', 'ephemeral-storage', 'pid'];
const SIGNALS =
  `memory.available nodefs.available nodefs.inodesFree imagefs.available imagefs.inodesFree pid.available`.split(' ');
const QUANTITY = /^\+?(\d+(\.\d*)?|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d+)?$/;
const THRESHOLD = new RegExp(`${QUANTITY.source}|^(\\d{1,2}(\\.\\d{1,2})?|100(\\.0{1,2})?)%$`);

const MAPPINGS: Record<string, { keys: string[]; pattern: RegExp; example: string }> = {
  kubeReserved: { keys: RESERVED, pattern: QUANTITY, example: '500Mi' },
  systemReserved: { keys: RESERVED, pattern: QUANTITY, example: '500Mi' },
  evictionHard: { keys: SIGNALS, pattern: THRESHOLD, example: '5%' },
  evictionSoft: { keys: SIGNALS, pattern: THRESHOLD, example: '5%' },
  evictionSoftGracePeriod: { keys: SIGNALS, pattern: /^(\d+(\.\d+)?(ms|s|m|h))+$/, example: '1m30s' },
};
/** With the highest value of each. */
const NUMBERS: Record<string, number | undefined> = {
  maxPods: undefined,
  podsPerCore: undefined,
  evictionMaxPodGracePeriod: undefined,
  imageGCHighThresholdPercent: 100,
  imageGCLowThresholdPercent: 100,
};
/** Karpenter has to be told these, to know what fits on a node. In user data it would overwrite them. */
const KUBELET_FIELDS = [...Object.keys(MAPPINGS), ...Object.keys(NUMBERS), 'clusterDNS', 'cpuCFSQuota'];

/** Bottlerocket's settings that Karpenter always overwrites, each with what to do instead. */
const OVERWRITTEN: Record<string, string> = {
  'node-taints': 'use taints',
  'max-pods': 'use maxPods',
  'cluster-dns-ip': 'use clusterDns',
  'cluster-name': 'leave it out',
  'api-server': 'leave it out',
  'cluster-certificate': 'leave it out',
};
/** The others under `kubernetes` that Karpenter 1.14 passes on. It drops the rest, and says so only in its log. */
const PASSED_ON = `allowed-unsafe-sysctls cloud-provider cluster-domain container-log-max-files container-log-max-size
  container-log-max-workers container-log-monitor-interval cpu-cfs-quota-enforced cpu-manager-policy
  cpu-manager-policy-options cpu-manager-reconcile-period credential-providers
  device-ownership-from-security-context event-burst event-qps eviction-hard
  eviction-max-pod-grace-period eviction-soft eviction-soft-grace-period hostname-override-source
  ids-per-pod image-gc-high-threshold-percent image-gc-low-threshold-percent kube-api-burst
  kube-api-qps kube-reserved log-level memory-manager-policy node-labels pod-pids-limit registry-burst
  registry-qps seccomp-default server-tls-bootstrap shutdown-grace-period
  shutdown-grace-period-for-critical-pods single-process-oom-kill static-pods system-reserved
  topology-manager-policy topology-manager-policy-options topology-manager-scope`.split(/\s+/);

/** The `kubelet` and `userData` of an EC2NodeClass. */
export function bootSettings(scope: IConstruct, spec: PoolSpec): { kubelet?: Tree; userData?: string } {
  const { options, system, amiFamily } = spec;
  const { maxPods, clusterDns, kubeletConfig = {} } = options;
  const others = omit(kubeletConfig, KUBELET_FIELDS);
  const [other] = Object.keys(others);
  if (other !== undefined && system !== 'al2023') {
    fail(
      scope,
      `kubeletConfig.${other} is for AL2023; on ${amiFamily}, Karpenter takes only ${KUBELET_FIELDS.join(', ')}`,
    );
  }
  if (system === 'bottlerocket') checkBottlerocket(scope, spec);
  const kubelet = {
    ...(maxPods !== undefined && { maxPods }),
    ...(clusterDns !== undefined && { clusterDNS: [clusterDns] }),
    ...pick(kubeletConfig, KUBELET_FIELDS),
  };

  const written = eksUserData(scope, {
    ...spec,
    hardware: hardwareFor(spec, spec.architectures[0]),
    options: {
      ...pick({ ...options }, ['preBootstrapCommands', 'nodeConfig', 'bottlerocketSettings']),
      kubeletConfig: other === undefined ? undefined : others,
    },
  });
  // Karpenter puts PowerShell between those tags itself.
  const userData = system === 'windows' ? written?.replace(/^<powershell>\n|\n<\/powershell>\n$/g, '') : written;
  if (userData !== undefined) checkUserDataSize(scope, userData, KARPENTER_BYTES);
  return { kubelet: Object.keys(kubelet).length > 0 ? kubelet : undefined, userData };
}

function checkBottlerocket(scope: IConstruct, { options, isNewer }: PoolSpec): void {
  if (options.kubeletConfig?.podsPerCore !== undefined) {
    fail(scope, 'kubeletConfig.podsPerCore has no effect on Bottlerocket; use maxPods');
  }
  for (const [setting, value] of Object.entries(Object(options.bottlerocketSettings?.kubernetes))) {
    if (value === undefined) continue;
    const start = `bottlerocketSettings has kubernetes.${setting}, which Karpenter`;
    if (Object.hasOwn(OVERWRITTEN, setting)) fail(scope, `${start} overwrites; ${OVERWRITTEN[setting]}`);
    if (!PASSED_ON.includes(setting) && !isNewer) {
      fail(scope, `${start} drops from the user data; check its spelling, or use a node group for nodes that need it`);
    }
  }
}

/** The rules of Karpenter's CRD. `prop` is what the user knows the mapping as. */
export function checkKubelet(scope: IConstruct, prop: string, kubelet: Tree): void {
  for (const [field, max] of Object.entries(NUMBERS)) {
    checkInteger(scope, `${prop}.${field}`, kubelet[field] as number | undefined, 0, max);
  }
  for (const [field, { keys, pattern, example }] of Object.entries(MAPPINGS)) {
    const mapping = kubelet[field] ?? {};
    if (!isTree(mapping)) fail(scope, `${prop}.${field} must be a mapping, such as { '${keys[0]}': '${example}' }`);
    for (const [key, value] of Object.entries(mapping)) {
      if (!keys.includes(key)) {
        fail(scope, `${prop}.${field} has '${key}', and Karpenter takes only ${keys.join(', ')}`);
      }
      if (typeof value !== 'string' || (isKnown(value) && !pattern.test(value))) {
        fail(
          scope,
          `${prop}.${field} has ${JSON.stringify(value)} for '${key}'; write it as text, such as '${example}'`,
        );
      }
    }
  }
  const [soft, periods] = [kubelet.evictionSoft, kubelet.evictionSoftGracePeriod].map((each) =>
    Object.keys(each ?? {}),
  );
  const alone = [...soft, ...periods].find((signal) => !soft.includes(signal) || !periods.includes(signal));
  if (alone) {
    fail(scope, `${prop} has '${alone}' in only one of evictionSoft and evictionSoftGracePeriod; put it in both`);
  }
  const [high, low] = [kubelet.imageGCHighThresholdPercent, kubelet.imageGCLowThresholdPercent] as number[];
  if (isKnown(high) && isKnown(low) && high <= low) {
    fail(
      scope,
      `${prop}.imageGCHighThresholdPercent is ${high}; raise it above imageGCLowThresholdPercent, which is ${low}`,
    );
  }
  const { clusterDNS = [], cpuCFSQuota = false } = kubelet;
  if (!Array.isArray(clusterDNS)) fail(scope, `${prop}.clusterDNS must be a list of addresses`);
  if (typeof cpuCFSQuota !== 'boolean') fail(scope, `${prop}.cpuCFSQuota must be true or false`);
}
