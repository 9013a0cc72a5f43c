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

/** Bottlerocket's settings that Karpenter always overwrites, each with the option to use. */
const OVERWRITTEN = {
  'node-taints': 'taints',
  'max-pods': 'maxPods',
  'cluster-dns-ip': 'clusterDns',
};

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
  for (const [setting, option] of Object.entries(OVERWRITTEN)) {
    if (Object(options.bottlerocketSettings?.kubernetes)[setting] !== undefined) {
      fail(scope, `bottlerocketSettings has kubernetes.${setting}, which Karpenter overwrites; use ${option}`);
    }
  }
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

/** The rules of Karpenter's CRD. `prop` is what the user knows the mapping as. */
export function checkKubelet(scope: IConstruct, prop: string, kubelet: Tree): void {
  for (const [field, max] of Object.entries(NUMBERS)) {
    checkInteger(scope, `${prop}.${field}`, kubelet[field] as number | undefined, 0, max);
  }
  for (const [field, { keys, pattern, example }] of Object.entries(MAPPINGS)) {
    const mapping = kubelet[field] ?? {};
    if (!isTree(mapping)) fail(scope, `${prop}.${field} must be a mapping, such as { '${keys[0]}': '${example}' }`);
    for (const [key, value] of Object.entries(mapping)) {
      if (!keys.includes(key))
        fail(scope, `${prop}.${field} has '${key}', and Karpenter takes only ${keys.join(', ')}`);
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
  if (alone)
    fail(scope, `${prop} has '${alone}' in only one of evictionSoft and evictionSoftGracePeriod; put it in both`);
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
