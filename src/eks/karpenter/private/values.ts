import { Aws } from 'aws-cdk-lib/core';
import type { Tree } from '../../../common/records';
import { identityValues } from '../../controllers/private/identity';
import { merged } from '../../workload/private/chart-values';
import type { KarpenterOptions } from '../karpenter';

export const SERVICE_ACCOUNT = 'karpenter';
const DEFAULT_REPLICAS = 2;

export interface Wiring {
  readonly clusterName: string;
  readonly roleArn: string;
  readonly queueName?: string;
  readonly isolated: boolean;
}

/** The values of the controller's chart, with the user's over them. */
export function controllerValues(options: KarpenterOptions, wiring: Wiring): Tree {
  const { irsa, imageRepository, values = {} } = options;
  const ours = {
    replicas: options.replicas ?? DEFAULT_REPLICAS,
    settings: {
      clusterName: wiring.clusterName,
      interruptionQueue: wiring.queueName,
      isolatedVPC: wiring.isolated || undefined,
    },
    ...identityValues({ serviceAccount: SERVICE_ACCOUNT, irsa }, wiring.roleArn),
    controller: {
      // The chart names a digest too, which a copy made with `docker push` does not keep.
      image: imageRepository === undefined ? undefined : { repository: imageRepository, digest: '' },
      resources: { requests: { cpu: '500m', memory: '1Gi' }, limits: { memory: '1Gi' } },
    },
  };
  return withRegion(merged(ours, values));
}

/** Karpenter would ask the instance metadata service, which pods do not reach. The user's variables stay. */
function withRegion(values: Tree): Tree {
  const { env } = Object(values.controller) as Tree;
  const given: Array<{ name?: string }> = Array.isArray(env) ? env : [];
  if (given.some((variable) => variable?.name === 'AWS_REGION')) return values;
  return merged(values, { controller: { env: [...given, { name: 'AWS_REGION', value: Aws.REGION }] } });
}
