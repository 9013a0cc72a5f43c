/**
 * The variables that keep the AWS SDKs, the CDK CLI and OpenTofu on loopback. Without them they call the instance
 * metadata address and public hosts. The default endpoint is the discard port, where nothing listens.
 */
export function offlineEnvironment(endpoint = 'http://127.0.0.1:9'): Record<string, string> {
  return {
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
    AWS_ACCESS_KEY_ID: '111111111111',
    AWS_SECRET_ACCESS_KEY: 'test',
    AWS_REGION: 'eu-west-1',
    AWS_DEFAULT_REGION: 'eu-west-1',
    AWS_ENDPOINT_URL: endpoint,
    AWS_ENDPOINT_URL_S3: endpoint,
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
    CDK_DISABLE_CLI_TELEMETRY: 'true',
    CDK_DISABLE_VERSION_CHECK: 'true',
    CDK_NOTICES: 'false',
    CHECKPOINT_DISABLE: '1',
    JSII_SILENCE_WARNING_DEPRECATED_NODE_VERSION: '1',
  };
}

/** On top of those, so that `cdk synth` does not ask STS for the account. */
export const NO_CREDENTIALS = { AWS_ACCESS_KEY_ID: undefined, AWS_SECRET_ACCESS_KEY: undefined };

/** Replaces this process's AWS settings, which its children inherit. */
export function goOffline(): void {
  for (const name of Object.keys(process.env).filter((key) => key.startsWith('AWS_') && key !== 'AWS_CA_BUNDLE')) {
    delete process.env[name];
  }
  Object.assign(process.env, offlineEnvironment());
}
