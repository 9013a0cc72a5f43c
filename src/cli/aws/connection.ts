import { GetCallerIdentityCommand, STSClient, type STSClientConfig } from '@aws-sdk/client-sts';
import { setupError } from '../framework/errors';

type ClientConfig = Pick<STSClientConfig, 'region' | 'profile' | 'credentials' | 'maxAttempts'> & {
  retryMode: string;
  requestHandler: { connectionTimeout: number; socketTimeout: number };
};

/** What every SDK client has in common. */
export interface AwsClient {
  readonly middlewareStack: unknown;
  destroy(): void;
}

export interface AwsSettings {
  readonly profile?: string;
  readonly region?: string;
  /** The account that the credentials must belong to. */
  readonly account?: string;
  readonly onClient: (client: AwsClient) => void;
}

const RESILIENCE = {
  retryMode: 'standard',
  maxAttempts: 8,
  requestHandler: { connectionTimeout: 10_000, socketTimeout: 120_000 },
};

/** One account and region, with credentials that are known to work. */
export class Aws {
  static async connect({ profile, region, account, onClient }: AwsSettings): Promise<Aws> {
    const sts = new STSClient({ ...RESILIENCE, maxAttempts: 4, profile, region });
    onClient(sts);
    const resolvedRegion = await sts.config.region().catch(() => {
      throw setupError('no AWS region is set; pass --region, or set AWS_REGION');
    });
    const { Account = '', Arn = '' } = await sts.send(new GetCallerIdentityCommand({}));
    if (account && account !== Account) {
      throw setupError(`the code is for account ${account}, but the credentials are for ${Account}; pass --profile`);
    }
    const config = { ...RESILIENCE, profile, region: resolvedRegion, credentials: sts.config.credentials };
    return new Aws(Account, resolvedRegion, Arn.split(':')[1], config, onClient);
  }

  private readonly clients = new Map<unknown, AwsClient>();

  private constructor(
    readonly account: string,
    readonly region: string,
    readonly partition: string,
    private readonly config: ClientConfig,
    private readonly onClient: (client: AwsClient) => void,
  ) {}

  /** The shared client of a service, which retries throttled calls: `aws.client(EKSClient)`. */
  client<T extends AwsClient>(type: new (config: ClientConfig) => T): T {
    if (!this.clients.has(type)) {
      const client = new type(this.config);
      this.onClient(client);
      this.clients.set(type, client);
    }
    return this.clients.get(type) as T;
  }
}

/** Gathers the items from every page of an SDK paginator. */
export async function allPages<P, T>(pages: AsyncIterable<P>, items: (page: P) => T[] | undefined): Promise<T[]> {
  const all: T[] = [];
  for await (const page of pages) all.push(...(items(page) ?? []));
  return all;
}
