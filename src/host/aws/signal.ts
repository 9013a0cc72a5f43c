import { CloudFormationClient, SignalResourceCommand } from '@aws-sdk/client-cloudformation';
import type { HostSettings } from '../../contract/host-settings';
import { log, reasonOf } from '../system/log';
import { clientConfig } from './client-config';

const MAX_ID_LENGTH = 64;

/** Tells CloudFormation how the boot ended: well, unless there is a reason. */
export async function signalBoot(settings: HostSettings, instanceId: string, reason?: string): Promise<void> {
  const client = new CloudFormationClient(clientConfig(settings));
  // A signal has no field for a reason, but stack events show its id. A group may only count an instance's id.
  const ids = reason ? [reason.slice(0, MAX_ID_LENGTH), instanceId] : [instanceId];
  for (const id of ids) {
    const command = new SignalResourceCommand({
      StackName: settings.signal.stackName,
      LogicalResourceId: settings.signal.logicalId,
      UniqueId: id,
      Status: reason ? 'FAILURE' : 'SUCCESS',
    });
    // Outside a deployment nothing waits for a signal, and CloudFormation rejects it.
    await client.send(command).catch((error) => log(`CloudFormation did not take the signal: ${reasonOf(error)}`));
  }
}
