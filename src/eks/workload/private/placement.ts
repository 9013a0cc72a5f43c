import type { IVpc } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';
import type { Network } from '../../../network/private/network';
import { selectSubnets } from '../../../network/private/subnets';
import { refuseOptions } from '../../../private/checks';
import { fail, warn } from '../../../private/errors';
import type { WorkloadFunctionOptions } from '../workload-function-options';

/** It finds the cluster through EKS, and answers CloudFormation through S3. */
const NEEDED_SERVICES = ['s3', 'eks'];

/** The subnets of the function, or undefined if it stays outside the VPC. `network` is given if the VPC is ours. */
export function placeFunction(
  scope: Construct,
  vpc: IVpc,
  options: WorkloadFunctionOptions = {},
  joinsByDefault: boolean,
  network?: Network,
): string[] | undefined {
  if (options.joinVpc === false) {
    refuseOptions(scope, options, ['subnets'], 'of workloadFunction has no effect with joinVpc: false; leave one out');
  }
  if (!(options.joinVpc ?? (options.subnets !== undefined || joinsByDefault))) return undefined;

  const selected = selectSubnets(scope, vpc, 'workloadFunction.subnets', options.subnets);
  if (selected.hasPublic && !selected.isPendingLookup) {
    fail(
      scope,
      'the function that applies manifests would run in public subnets, where Lambda has no route out; choose private ones in workloadFunction.subnets',
    );
  }
  const missing = NEEDED_SERVICES.filter((service) => network?.reaches(service) === false);
  if (missing.length > 0) {
    fail(
      scope,
      `the function that applies manifests runs in subnets with no NAT gateway; add ${missing.map((service) => `'${service}'`).join(' and ')} to network.endpoints`,
    );
  }
  if (selected.subnets.some((subnet) => vpc.isolatedSubnets.includes(subnet))) {
    warn(
      scope,
      'workloadFunctionEndpoints',
      'the function that applies manifests runs in isolated subnets; make sure that the VPC has endpoints for s3, eks and cloudformation',
    );
  }
  return selected.subnetIds;
}
