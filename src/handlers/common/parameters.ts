import { DeleteParameterCommand, GetParameterCommand, PutParameterCommand, SSMClient } from '@aws-sdk/client-ssm';
import { unless } from '../../common/errors';
import { attempt, CLIENT_CONFIG } from './aws';

const ssm = new SSMClient(CLIENT_CONFIG);

export async function readParameter(path: string): Promise<string | undefined> {
  const call = attempt(`read the SSM parameter ${path}`, ssm.send(new GetParameterCommand({ Name: path })));
  return (await unless('ParameterNotFound', call))?.Parameter?.Value;
}

export async function writeParameter(path: string, value: string): Promise<void> {
  const command = new PutParameterCommand({ Name: path, Value: value, Type: 'String', Overwrite: true });
  await attempt(`write the SSM parameter ${path}`, ssm.send(command));
}

export async function deleteParameter(path: string): Promise<void> {
  await unless(
    'ParameterNotFound',
    attempt(`delete the SSM parameter ${path}`, ssm.send(new DeleteParameterCommand({ Name: path }))),
  );
}
