import type { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { CfnParameter } from 'aws-cdk-lib/aws-ssm';
import type { Layout } from '../../cluster/private/layout';
import { parameterPrefix, retryParameter } from '../../contract/requests';
import { Support } from '../../part/private/support';
import { allow, regionalArn } from '../../private/iam';
import type { EksContext } from './context';

export function createEksSupport(
  layout: Layout,
  clusterName: string,
  extraStatements: PolicyStatement[] = [],
): Pick<EksContext, 'support' | 'attachment' | 'retryParameterToken'> {
  const support = new Support(layout.addPart('support'), {
    clusterName,
    handler: 'eks',
    stackArnPattern: layout.stackArnPattern,
    statements: [
      allow(['eks:DescribeCluster'], [regionalArn('eks', `cluster/${clusterName}`)]),
      // One that does not exist yet has no ARN, and EKS has then checked the call against a name of another form.
      allow(['eks:DescribeNodegroup', 'eks:DescribeAddon'], [regionalArn('eks', '*')]),
      allow(['eks:DescribeAddonVersions'], ['*']),
      allow(
        ['ssm:GetParameter', 'ssm:PutParameter', 'ssm:DeleteParameter'],
        [regionalArn('ssm', `parameter${parameterPrefix(clusterName)}/*`)],
      ),
      ...extraStatements,
    ],
  });
  const retry = new CfnParameter(support, 'Retry', {
    name: retryParameter(clusterName, layout.attachment),
    type: 'String',
    value: 'initial',
    description: 'Changes whenever an AMI release is held, so that the next deploy takes the release',
  });
  return {
    support,
    attachment: layout.attachment,
    retryParameterToken: support.part.share('RetryParameter', retry.ref),
  };
}
