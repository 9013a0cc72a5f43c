import type { Construct } from 'constructs';
import { type ControllerName, ControllerOutput } from '../../../contract/controllers';
import type { Part } from '../../../part/private/part';
import { fail } from '../../../private/errors';
import type { EksClusterBase } from '../../eks-cluster-base';

/** Where every controller is installed. */
export const NAMESPACE = 'kube-system';

export interface ControllerPart {
  readonly part: Part;
  /** Where its resources go. */
  readonly scope: Construct;
}

/** Adds the workload that holds a controller. `version` is as in `ControllerManifest`. */
export function addControllerPart(cluster: EksClusterBase, name: ControllerName, version: string): ControllerPart {
  const workloads = cluster._workloads;
  if (workloads.controllers.some((each) => each.name === name)) {
    fail(cluster, `${name} is added twice, and a cluster runs one; keep one call`);
  }
  const scope = workloads.add(name, false);
  const part = workloads.partOf(scope)!;
  part.output(ControllerOutput.NAME, name);
  part.output(ControllerOutput.VERSION, version);
  workloads.controllers.push({ name, part: part.identity.id, version });
  return { part, scope };
}
