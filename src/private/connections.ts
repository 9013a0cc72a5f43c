import { Connections, SecurityGroup } from 'aws-cdk-lib/aws-ec2';
import type { Construct } from 'constructs';

/** The security group is imported into `scope`, so that rules added to it land in that scope's part. */
export function connectionsIn(scope: Construct, id: string, securityGroupId: string): Connections {
  return new Connections({ securityGroups: [SecurityGroup.fromSecurityGroupId(scope, id, securityGroupId)] });
}
