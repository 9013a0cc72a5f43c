import { readFileSync } from 'node:fs';
import { type IRole, Policy, type PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { CfnParameter } from 'aws-cdk-lib/aws-ssm';
import { Aws } from 'aws-cdk-lib/core';
import type { Construct, IDependable } from 'constructs';
import { sha256 } from '../../common/hash';
import { parameterPrefix } from '../../contract/requests';
import type { NodeGroupOptions } from '../../node-group/node-group-options';
import type { Part } from '../../part/private/part';
import { assetPath } from '../../private/assets';
import { acknowledgeWildcards } from '../../private/findings';
import { allow, regionalArn } from '../../private/iam';
import { shortHash } from '../../private/names';
import { createRole } from '../../roles/private/roles';

/** Who a part's hosts are to AWS, and where they find the agent. */
export interface HostIdentity {
  readonly role: IRole;
  readonly agentParameter: string;
  /** What has to exist before a host boots. */
  readonly prerequisites: IDependable[];
}

export interface HostIdentityProps {
  readonly part: Part;
  readonly clusterName: string;
  readonly statements: PolicyStatement[];
  /** Where a node group brings its own, or settings for one. */
  readonly options?: Pick<NodeGroupOptions, 'role' | 'roleOptions'>;
}

const digests = new Map<string, string>();

/** Every part asks, and the file is large. */
function digestOf(path: string): string {
  const digest = digests.get(path) ?? sha256(readFileSync(path));
  digests.set(path, digest);
  return digest;
}

/**
 * The agent changes with each release of the library. Only the parameter and the policy name its file, so a release
 * changes those two and no launch template.
 */
export function addHostIdentity(scope: Construct, props: HostIdentityProps): HostIdentity {
  const path = assetPath('host', 'agent.js');
  const agent = new Asset(scope, 'Agent', { path });
  const agentParameter = `${parameterPrefix(props.clusterName)}/agent/${props.part.identity.id}`;
  const role =
    props.options?.role ??
    createRole(scope, 'Role', new ServicePrincipal('ec2.amazonaws.com'), [], props.options?.roleOptions);
  const statements = [
    allow(['cloudformation:SignalResource'], [Aws.STACK_ID]),
    allow(['ssm:GetParameter'], [regionalArn('ssm', `parameter${agentParameter}`)]),
    allow(['s3:GetObject'], [agent.bucket.arnForObjects(agent.s3ObjectKey)]),
    ...props.statements,
  ];
  // Several groups may attach a policy to one role, so its name has to differ between them.
  const policyName = `kube-stacks-${Aws.REGION}-${shortHash(agentParameter, 16)}`;
  const policy = new Policy(scope, 'HostPolicy', { policyName, roles: [role], statements });
  acknowledgeWildcards(
    policy,
    statements,
    'These calls take no resource, or act on resources that are named at run time; tags, prefixes and conditions narrow them where AWS allows.',
  );

  const parameter = new CfnParameter(scope, 'AgentLocation', {
    name: agentParameter,
    type: 'String',
    value: `${agent.s3ObjectUrl} ${digestOf(path)}`,
    description: 'Where new hosts get their agent, and its SHA-256 digest',
  });
  return { role, agentParameter, prerequisites: [policy, parameter] };
}
