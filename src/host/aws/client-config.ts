import type { HostSettings } from '../../contract/host-settings';

interface ClientConfig {
  readonly region: string;
  readonly maxAttempts: number;
  readonly requestHandler: { connectionTimeout: number; socketTimeout: number };
}

/** The SDK waits for ever by default, which would stall a recurring task. */
export function clientConfig({ region }: Pick<HostSettings, 'region'>): ClientConfig {
  return { region, maxAttempts: 5, requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 } };
}
