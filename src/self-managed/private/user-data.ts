import { readFileSync } from 'node:fs';
import { Duration } from 'aws-cdk-lib/core';
import { HostPath, type HostSettings } from '../../contract/host-settings';
import { assetPath } from '../../private/assets';
import { shellQuote } from '../../private/quoting';

const FETCH_SECONDS = 240;
const AGENT_GRACE_SECONDS = 60;
const PRE_BOOTSTRAP_SECONDS = 600;
/** The launch, the downloads, and the failure signal. */
const MARGIN_SECONDS = 600;

/** How long CloudFormation has to wait, so that a failing host's own signal and reason come first. */
export function signalTimeout(bootTimeoutSeconds: number, commands: string[] = []): Duration {
  return Duration.seconds(bootTimeoutSeconds + MARGIN_SECONDS + (commands.length > 0 ? PRE_BOOTSTRAP_SECONDS : 0));
}

/** The script that a host boots with. It must stay the same from one release of the library to the next. */
export function renderUserData(settings: HostSettings, agentParameter: string, commands: string[] = []): string {
  const inputs = {
    AWS_REGION: settings.region,
    STACK_NAME: settings.signal.stackName,
    LOGICAL_ID: settings.signal.logicalId,
    AGENT_PARAMETER: agentParameter,
    FETCH_SECONDS,
    AGENT_SECONDS: settings.bootTimeoutSeconds + AGENT_GRACE_SECONDS,
    NODE_PATH_ON_HOST: HostPath.NODE,
    AGENT_PATH: HostPath.AGENT,
    SETTINGS_PATH: HostPath.SETTINGS,
    INSTANCE_ID_PATH: '/var/lib/cloud/data/instance-id',
    SETTINGS: quotableJson(settings),
    ...(settings.role === 'worker' && { REPLACE_ON_FAILURE: true }),
    ...(commands.length > 0 && { PRE_BOOTSTRAP_SECONDS, PRE_BOOTSTRAP: commands.join('\n') }),
  };
  const [shebang, ...lines] = readFileSync(assetPath('host', 'boot.sh'), 'utf8').split('\n');
  return [
    shebang,
    ...Object.entries(inputs).map(([name, value]) => `${name}=${shellQuote(String(value))}`),
    ...lines.filter((line) => !/^\s*(#|$)/.test(line)),
    '',
  ].join('\n');
}

/** JSON that neither the shell's single quotes nor CloudFormation's `{{resolve:...}}` find anything in. */
function quotableJson(settings: HostSettings): string {
  return JSON.stringify(settings).replace(/'/g, '\\u0027').replace(/\{\{/g, '\\u007b\\u007b');
}
