import { CfnCapability } from 'aws-cdk-lib/aws-eks';
import { ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { refuseOptions } from '../../private/checks';
import { fail } from '../../private/errors';
import { tagList } from '../../private/tags';
import { checkSuppliedRole, createRole } from '../../roles/private/roles';
import { type CapabilityOptions, CapabilityType } from '../capability';
import { AccessEntries } from './access-entries';
import type { EksContext } from './context';

export function createCapability(
  parent: Construct,
  context: EksContext,
  name: string,
  options: CapabilityOptions,
): CfnCapability {
  const { capabilityType: type, argoCd, accessPolicies = [] } = options;
  const id = `Capability-${type}`;
  if (parent.node.tryFindChild(id)) {
    fail(
      parent,
      `the cluster already has a capability of the type ${type}, and EKS allows only one; remove '${name}' or the other`,
    );
  }
  const scope = new Construct(parent, id);
  checkSuppliedRole(scope, options, 'role', 'roleOptions');
  if (type !== CapabilityType.ARGOCD) {
    refuseOptions(scope, options, ['argoCd'], `is for Argo CD, not ${type}; leave it out`);
  } else if (!argoCd) {
    fail(
      scope,
      'argoCd is missing; Argo CD signs users in through IAM Identity Center, so give that instance in argoCd.awsIdc',
    );
  }

  const principal = new ServicePrincipal('capabilities.eks.amazonaws.com').withSessionTags();
  const role = options.role ?? createRole(scope, 'Role', principal, [], options.roleOptions);
  const capability = new CfnCapability(scope, 'Resource', {
    clusterName: context.clusterName,
    capabilityName: name,
    type,
    roleArn: role.roleArn,
    deletePropagationPolicy: 'RETAIN',
    configuration: argoCd && { argoCd },
    tags: tagList(options.tags),
  });
  if (!options.role) capability.node.addDependency(role);
  // EKS makes the role's access entry unless it finds one, and a second would fail, so ours has to come first.
  if (accessPolicies.length > 0) {
    capability.addResourceDependency(
      new AccessEntries(scope, context).grant(role.roleArn, { policies: accessPolicies }),
    );
  }
  return capability;
}
