/** `nodePoolSpec` and `nodeClassSpec`: any other field of the two objects. */
import type { IConstruct } from 'constructs';
import { isTree, type Tree } from '../../../common/records';
import { isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import { merged } from '../../workload/private/chart-values';
import type { PoolSpec } from './spec';
import { requireVersion } from './versions';

interface Rules {
  readonly prop: 'nodePoolSpec' | 'nodeClassSpec';
  /** By path, what the library has to know or to decide, each with what to do instead. */
  readonly refused: Record<string, string>;
  /** By path, the fields that Karpenter 1.14 has. */
  readonly fields: Record<string, string>;
}

const NODE_POOL: Rules = {
  prop: 'nodePoolSpec',
  refused: {
    'template.metadata.labels': 'use labels',
    'template.spec.taints': 'use taints',
    'template.spec.startupTaints': 'use startupTaints',
    'template.spec.requirements': 'use requirements, from which the images are chosen',
    'template.spec.nodeClassRef': "the pool has its own EC2NodeClass, so put that one's fields in nodeClassSpec",
  },
  fields: {
    '': 'disruption limits replicas template weight',
    disruption: 'budgets consolidateAfter consolidationPolicy',
    template: 'metadata spec',
    'template.metadata': 'annotations',
    'template.spec': 'expireAfter terminationGracePeriod',
  },
};

const NODE_CLASS: Rules = {
  prop: 'nodeClassSpec',
  refused: {
    amiSelectorTerms:
      'an alias or a search would replace nodes with no deploy, so use amiFamily and release, or customImage',
    role: "Karpenter may not make instance profiles, so use addKarpenter()'s nodeRole",
  },
  fields: {
    '': `amiFamily associatePublicIPAddress blockDeviceMappings capacityReservationSelectorTerms connectionTracking
      context cpuOptions detailedMonitoring instanceProfile instanceStorePolicy ipPrefixCount kubelet metadataOptions
      networkInterfaces placementGroupSelector securityGroupSelectorTerms subnetSelectorTerms tags userData`,
    kubelet: `clusterDNS cpuCFSQuota evictionHard evictionMaxPodGracePeriod evictionSoft evictionSoftGracePeriod
      imageGCHighThresholdPercent imageGCLowThresholdPercent kubeReserved maxPods podsPerCore systemReserved`,
    metadataOptions: 'httpEndpoint httpProtocolIPv6 httpPutResponseHopLimit httpTokens',
  },
};

export function overrideNodePool(scope: IConstruct, spec: PoolSpec, ours: Tree): Tree {
  const all = override(scope, spec, NODE_POOL, ours);
  if (all.replicas === undefined) return all;
  requireVersion(scope, spec.karpenterVersion, '1.8.0', 'nodePoolSpec.replicas');
  if (!spec.staticCapacity) {
    fail(
      scope,
      "nodePoolSpec.replicas makes a pool of a fixed size, which gets no node unless a feature gate is on; set settings.featureGates.staticCapacity to true in addKarpenter()'s values",
    );
  }
  const limits = Object.entries(Object(all.limits)).filter(([name, value]) => name !== 'nodes' && value !== undefined);
  if (all.weight !== undefined || limits.length > 0) {
    fail(
      scope,
      "nodePoolSpec.replicas makes a pool of a fixed size, which takes no weight and no limit but 'nodes'; leave those out",
    );
  }
  return all;
}

export function overrideNodeClass(scope: IConstruct, spec: PoolSpec, ours: Tree): Tree {
  const all = override(scope, spec, NODE_CLASS, ours);
  if (all.amiFamily !== ours.amiFamily && all.amiFamily !== 'Custom') {
    fail(
      scope,
      "nodeClassSpec.amiFamily can only be 'Custom', for userData that joins the node by itself; use the pool's amiFamily",
    );
  }
  if (ours.userData !== undefined && all.userData !== ours.userData) {
    fail(
      scope,
      'nodeClassSpec.userData would replace what preBootstrapCommands, nodeConfig, kubeletConfig or bottlerocketSettings write; keep one',
    );
  }
  return all;
}

function override(scope: IConstruct, { options, isNewer }: PoolSpec, rules: Rules, ours: Tree): Tree {
  const given = options[rules.prop] ?? {};
  const visit = (value: unknown, path: string): void => {
    const where = [rules.prop, path].filter(Boolean).join('.');
    if (Object.hasOwn(rules.refused, path)) fail(scope, `${where} cannot be set; ${rules.refused[path]}`);
    if (value === null) fail(scope, `${where} is null; give it a value, or leave it out`);
    if (!Object.hasOwn(rules.fields, path)) return;
    if (!isTree(value) || !isKnown(value)) fail(scope, `${where} must be a mapping; only what it holds may be tokens`);
    const fields = rules.fields[path].split(/\s+/);
    for (const [key, member] of Object.entries(value)) {
      if (member === undefined) continue;
      visit(member, [path, key].filter(Boolean).join('.'));
      if (!fields.includes(key) && !isNewer) {
        fail(scope, `${where} has '${key}', which is not a field there; Karpenter has ${fields.join(', ')}`);
      }
    }
  };
  visit(given, '');
  return merged(ours, given);
}
