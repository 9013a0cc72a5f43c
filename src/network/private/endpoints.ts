import { CfnSecurityGroup, CfnVPCEndpoint } from 'aws-cdk-lib/aws-ec2';
import { Aws, Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';

const GATEWAY_SERVICES = ['s3', 'dynamodb'];
const CHINA_PREFIXED = ['ec2', 'ecr.api', 'ecr.dkr', 'sts', 'eks', 'eks-auth', 'cloudformation', 'autoscaling'];

export interface EndpointPlacement {
  readonly vpcId: string;
  readonly cidr: string;
  readonly subnetIds: () => string[];
  readonly routeTableIds: string[];
}

export function addEndpoints(scope: Construct, services: string[], placement: EndpointPlacement): void {
  const { vpcId, routeTableIds } = placement;
  let securityGroup: CfnSecurityGroup | undefined;
  for (const service of new Set(services)) {
    if (!/^[a-z0-9][a-z0-9.-]*$/.test(service) || service.includes('amazonaws')) {
      fail(scope, `endpoints has ${JSON.stringify(service)}; give the end of the service's name, as in 'ecr.api'`);
    }
    const id = `Endpoint-${service}`;
    const serviceName = fullName(scope, service);
    if (GATEWAY_SERVICES.includes(service)) {
      new CfnVPCEndpoint(scope, id, { vpcId, serviceName, vpcEndpointType: 'Gateway', routeTableIds });
      continue;
    }
    securityGroup ??= new CfnSecurityGroup(scope, 'EndpointSecurityGroup', {
      groupDescription: 'HTTPS to the VPC endpoints from inside the VPC',
      vpcId,
      securityGroupIngress: [{ ipProtocol: 'tcp', fromPort: 443, toPort: 443, cidrIp: placement.cidr }],
    });
    new CfnVPCEndpoint(scope, id, {
      vpcId,
      serviceName,
      vpcEndpointType: 'Interface',
      privateDnsEnabled: true,
      subnetIds: placement.subnetIds(),
      securityGroupIds: [securityGroup.attrGroupId],
    });
  }
}

function fullName(scope: Construct, service: string): string {
  const region = Stack.of(scope).region;
  const inChina = isKnown(region) && region.startsWith('cn-');
  return `${inChina && CHINA_PREFIXED.includes(service) ? 'cn.' : ''}com.amazonaws.${Aws.REGION}.${service}`;
}
