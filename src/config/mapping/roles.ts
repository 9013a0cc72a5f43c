import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { RoleOptions } from '../../roles/role-options';
import { WellKnownPolicy } from '../../roles/well-known-policy';
import { POLICY_VERSION } from '../../contract/policy';
import { actionsOf, allow } from '../../private/iam';
import { quoted } from '../findings';
import { at, type Place, type Report } from '../report';
import { attempt, type Context } from './context';

export const SESSION_MANAGER_POLICY = 'arn:aws:iam::aws:policy/AmazonSSMManagedInstanceCore';

/** By the names of both `withAddonPolicies` and `wellKnownPolicies`. */
const WELL_KNOWN: Record<string, WellKnownPolicy> = {
  albIngress: WellKnownPolicy.AWS_LOAD_BALANCER_CONTROLLER,
  autoScaler: WellKnownPolicy.AUTO_SCALER,
  awsLoadBalancerController: WellKnownPolicy.AWS_LOAD_BALANCER_CONTROLLER,
  certManager: WellKnownPolicy.CERT_MANAGER,
  cloudWatch: WellKnownPolicy.CLOUD_WATCH,
  ebs: WellKnownPolicy.EBS_CSI,
  ebsCSIController: WellKnownPolicy.EBS_CSI,
  efs: WellKnownPolicy.EFS,
  efsCSIController: WellKnownPolicy.EFS_CSI,
  externalDNS: WellKnownPolicy.EXTERNAL_DNS,
  fsx: WellKnownPolicy.FSX,
  imageBuilder: WellKnownPolicy.IMAGE_BUILDER,
  xRay: WellKnownPolicy.XRAY,
};

/** These are for nodes only, and have no `WellKnownPolicy`. */
const MESH_SERVICES: Record<string, string> = { appMesh: 'appmesh', appMeshPreview: 'appmesh-preview' };
/** The mesh's controller registers pods in Cloud Map, which keeps their records and health checks in Route 53. */
const MESH_DISCOVERY = {
  servicediscovery: `CreateService DeleteService DeregisterInstance GetInstance GetInstancesHealthStatus GetOperation
    GetService ListInstances ListNamespaces ListServices RegisterInstance UpdateInstanceCustomHealthStatus`,
  route53: 'ChangeResourceRecordSets CreateHealthCheck DeleteHealthCheck GetHealthCheck UpdateHealthCheck',
};

function meshStatement(service: string): PolicyStatement {
  return allow(actionsOf({ [service]: '*', ...MESH_DISCOVERY }), ['*']);
}

const STATEMENT_KEYS = ['Sid', 'Effect', 'Action', 'NotAction', 'Resource', 'NotResource', 'Condition'];

/** A role's settings, which each section of a file has under names of its own. */
export interface RoleFields {
  readonly name?: string;
  readonly boundary?: string;
  readonly policyArns?: string[];
  readonly statements?: PolicyStatement[];
  readonly wellKnown?: Record<string, boolean | undefined>;
}

/** Undefined when the file asks for nothing. */
export function roleOptions({ imports }: Context, fields: RoleFields): RoleOptions | undefined {
  const asked = Object.entries(fields.wellKnown ?? {}).flatMap(([name, on]) => (on ? [name] : []));
  const known = asked.flatMap((name) => WELL_KNOWN[name] ?? []);
  const mesh = asked.flatMap((name) => MESH_SERVICES[name] ?? []).map(meshStatement);
  const options: RoleOptions = {
    roleName: fields.name,
    permissionsBoundary: imports.policy(fields.boundary),
    managedPolicies: fields.policyArns?.length ? fields.policyArns.map((arn) => imports.policy(arn)!) : undefined,
    policyStatements: mesh.length > 0 ? [...(fields.statements ?? []), ...mesh] : fields.statements,
    wellKnownPolicies: known.length > 0 ? known : undefined,
  };
  return Object.values(options).some((value) => value !== undefined) ? options : undefined;
}

/** The statements of the inline policy under `key`. */
export function statementsOf<K extends string>(
  report: Report,
  section: Record<K, Record<string, unknown> | undefined>,
  key: K,
): PolicyStatement[] | undefined {
  const policy = section[key];
  if (!policy || Object.keys(policy).length === 0) return undefined;
  const place = at(section, key);
  checkKeys(report, place, policy, ['Version', 'Id', 'Statement']);
  if ((policy.Version ?? POLICY_VERSION) !== POLICY_VERSION) {
    report.error(place, `The Version must be ${POLICY_VERSION}.`);
  }
  if (!policy.Statement) return report.error(place, 'The policy has no Statement.');
  return [policy.Statement].flat().flatMap((statement) => {
    const { Effect, Action, NotAction, Resource, NotResource } = Object(statement);
    if (!['Allow', 'Deny'].includes(Effect) || !(Action ?? NotAction) || !(Resource ?? NotResource)) {
      return report.error(place, 'Each statement needs an Effect (Allow or Deny), an Action and a Resource.') ?? [];
    }
    checkKeys(report, place, statement, STATEMENT_KEYS);
    return attempt(report, place, () => PolicyStatement.fromJson(statement)) ?? [];
  });
}

/** The CDK would skip a misspelt `Condition`, and grant more than was meant. */
function checkKeys(report: Report, place: Place, data: object, known: string[]): void {
  for (const key of Object.keys(data).filter((candidate) => !known.includes(candidate))) {
    report.error(place, `A policy has no element ${quoted(key)}. Use ${known.join(', ')}.`);
  }
}
