import type { IConstruct } from 'constructs';
import { fail, warn } from '../../../private/errors';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { ControllerChartOptions } from '../controller-options';

export interface Needs {
  /** As a sentence names the controller. */
  readonly title: string;
  /** What the ids of its warnings start with. */
  readonly warningPrefix: string;
  /** The AWS services that it calls. */
  readonly services: string[];
}

/** The service from which a pod gets its credentials. */
export function credentialService(irsa: boolean | undefined): string {
  return irsa ? 'sts' : 'eks-auth';
}

/** Whether a controller has no route to the internet. Refuses what cannot work then, or warns where the VPC is not ours. */
export function checkIsolation(
  scope: IConstruct,
  cluster: EksClusterBase,
  options: ControllerChartOptions & { readonly isolatedVpc?: boolean },
  { title, warningPrefix, services }: Needs,
): boolean {
  const { vpc } = cluster;
  const { reaches } = cluster._context;
  const hasNoWayOut =
    vpc.publicSubnets.length === 0 &&
    (reaches !== undefined || (vpc.privateSubnets.length === 0 && vpc.isolatedSubnets.length > 0));
  if (!(options.isolatedVpc ?? hasNoWayOut)) return false;

  const missing = services.filter((service) => reaches?.(service) === false);
  if (missing.length > 0) {
    fail(
      scope,
      `${title} has no route to the internet; add ${missing.map((service) => `'${service}'`).join(' and ')} to network.endpoints`,
    );
  }
  const functionIsInside = cluster._workloads.support.handler.vpcConfig !== undefined;
  const mirrors = [
    ...(options.imageRepository === undefined ? ['imageRepository'] : []),
    ...(options.chartRepository === undefined && functionIsInside ? ['chartRepository'] : []),
  ];
  if (mirrors.length > 0) {
    // Not an error: a transit gateway or a proxy may lead out.
    warn(
      scope,
      `${warningPrefix}Mirror`,
      `${title}'s public registry cannot be reached from a VPC with no internet access; copy from it to ECR, and set ${mirrors.join(' and ')}`,
    );
  }
  if (!reaches && services.length > 0) {
    warn(
      scope,
      `${warningPrefix}Endpoints`,
      `${title} has no route to the internet; make sure that the VPC has endpoints for ${services.join(', ')}`,
    );
  }
  return true;
}
