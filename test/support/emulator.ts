import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { offlineEnvironment } from './offline';
import { PROJECT_ROOT, pythonEnvironment, readRequirements } from './tools';

export const ACCOUNT = '111111111111';
export const REGION = 'eu-west-1';
const FOLDER = join(PROJECT_ROOT, 'test/emulator');

/** A published release of an EKS-optimized image. */
export interface Release {
  readonly release: string;
  readonly imageId: string;
}

/** Fails API calls with an AWS error. */
export interface CallFault {
  /** Such as `ssm:GetParameter` or `eks:UpdateNodegroupVersion`. */
  readonly action: string;
  readonly code: string;
  readonly message?: string;
  /** The HTTP status. Defaults to 400. */
  readonly status?: number;
  /** Only requests whose path or body contains this text. */
  readonly containing?: string;
  /** Defaults to every time. */
  readonly times?: number;
}

/** Picks what CloudFormation does to a resource. Fields that are left out match anything. */
export interface ResourceStep {
  /** A part of the stack's name. */
  readonly stack?: string;
  readonly logicalId?: string;
  readonly type?: string;
  readonly operation?: 'create' | 'update' | 'delete';
}

/** One account and region of a running ministack, with the extension in test/emulator. */
export class Emulator {
  /** Installs ministack, unless that is done. Returns the prefix of its Python. */
  static install(): Promise<string> {
    return pythonEnvironment('ministack', readRequirements(join(FOLDER, 'requirements.txt')));
  }

  /** Starts a server on a free loopback port. It ends on `stop()`, or with this process. */
  static async start(): Promise<Emulator> {
    const server = spawn(join(await Emulator.install(), 'bin/python'), [join(FOLDER, 'main.py')], {
      env: { ...process.env, ...offlineEnvironment(), EMULATOR_NODE: process.execPath },
      stdio: ['pipe', 'pipe', 'inherit'],
      // Ctrl-C must not reach it while this process still cleans up.
      detached: true,
    });
    for await (const endpoint of createInterface({ input: server.stdout })) {
      server.stdout.resume();
      return new Emulator(endpoint, ACCOUNT, REGION, server);
    }
    throw new Error('The emulator ended before it was ready; its error is above');
  }

  /** Pass an endpoint to use a server that another process started. */
  constructor(
    readonly endpoint: string,
    readonly account = ACCOUNT,
    readonly region = REGION,
    private readonly server?: ChildProcess,
  ) {}

  async stop(): Promise<void> {
    if (!this.server || this.server.exitCode !== null || this.server.signalCode !== null) return;
    this.server.stdin?.end();
    await once(this.server, 'exit');
  }

  /** The same server, seen from another account or region. They share nothing, so tests can run side by side. */
  in(scope: { readonly account?: string; readonly region?: string }): Emulator {
    return new Emulator(this.endpoint, scope.account ?? this.account, scope.region ?? this.region);
  }

  /** Environment variables that point a child process here. */
  get env(): Record<string, string> {
    return {
      ...offlineEnvironment(this.endpoint),
      AWS_ACCESS_KEY_ID: this.account,
      AWS_REGION: this.region,
      AWS_DEFAULT_REGION: this.region,
    };
  }

  /** An SDK client, such as `emulator.client(EKS)` or `emulator.client(EKSClient)`. */
  client<T>(Client: new (config: object) => T): T {
    return new Client({
      endpoint: this.endpoint,
      region: this.region,
      credentials: { accessKeyId: this.account, secretAccessKey: 'test' },
      forcePathStyle: true,
    });
  }

  /** Calls a function of the extension that is marked `@control`. Keys in camelCase become its arguments. */
  async control<T = void>(name: string, input: object = {}): Promise<T> {
    const response = await fetch(`${this.endpoint}/_control/${this.account}/${this.region}/${name}`, {
      method: 'POST',
      body: JSON.stringify(input),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`The emulator refused ${name}: ${text}`);
    return JSON.parse(text) as T;
  }

  /**
   * Points the public SSM parameters of an AMI type at a release: the given one, or else a newer one than any before.
   * Every AMI type starts with one release for each minor from 1.28 to 1.37 that it exists for.
   */
  publishRelease(amiType: string, minor: string, release?: string): Promise<Release> {
    return this.control('publish_release', { amiType, minor, release });
  }

  /** The release that the public SSM parameters point at. */
  latestRelease(amiType: string, minor: string): Promise<Release> {
    return this.control('latest_release', { amiType, minor });
  }

  /** Removes the public SSM parameters of an AMI type, until the next `publishRelease`. */
  withdrawReleases(amiType: string, minor: string): Promise<void> {
    return this.control('withdraw_releases', { amiType, minor });
  }

  /** Points any other public SSM parameter, such as Ubuntu's, at a new image. Returns the image's id. */
  publishImage(parameter: string, options: { architecture?: string; creationDate?: string } = {}): Promise<string> {
    return this.control('publish_image', { parameter, ...options });
  }

  failCalls(fault: CallFault): Promise<void> {
    return this.control('fail_calls', fault);
  }

  /** Fails a step of CloudFormation before it changes anything, once unless `times` says otherwise. */
  failResource(step: ResourceStep & { readonly message?: string; readonly times?: number }): Promise<void> {
    return this.control('fail_resource', step);
  }

  /** Keeps the matching steps of CloudFormation in progress until `clearFaults()`. */
  pauseResource(step: ResourceStep): Promise<void> {
    return this.control('pause_resource', step);
  }

  clearFaults(): Promise<void> {
    return this.control('clear_faults');
  }

  /** Every API call so far, oldest first, such as `cloudformation:UpdateStack`. */
  calls(): Promise<string[]> {
    return this.control('calls');
  }
}
