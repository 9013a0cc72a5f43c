import { GetParameterCommand, SSMClient } from '@aws-sdk/client-ssm';
import { unless } from '../../common/errors';
import type { Aws } from './connection';

export async function readParameter(aws: Aws, Name: string): Promise<string | undefined> {
  const call = aws.client(SSMClient).send(new GetParameterCommand({ Name }));
  return (await unless('ParameterNotFound', call))?.Parameter?.Value;
}
