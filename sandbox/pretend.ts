// The command that plays AWS, and the colleague who works in its console.
import { EKS, type Nodegroup } from '@aws-sdk/client-eks';
import { Command, CommanderError, InvalidArgumentError, Option } from 'commander';
import { compareVersions } from '../src/contract/versions';
import type { Emulator } from '../test/support/emulator';
import { chooseCluster, managedGroups, nameOf } from './account';
import type { SandboxCommand } from './commands';

const CONTROL_PLANE = 'control-plane';
const FAILURE = "A failure that you asked for with 'pretend failure'";

interface Where {
  readonly cluster?: string;
}

interface Edit extends Where {
  readonly label?: Record<string, string>;
  readonly minSize?: number;
  readonly maxSize?: number;
  readonly publicEndpoint?: 'on' | 'off';
}

export function pretend(aws: Emulator): SandboxCommand {
  return async ({ args }) => {
    let output = '';
    try {
      await program(aws, (text) => (output += text)).parseAsync(args.length > 0 ? args : ['--help'], { from: 'user' });
    } catch (error) {
      if (!(error instanceof CommanderError)) throw new Error(`error: ${(error as Error).message}`);
      if (error.exitCode !== 0) throw new Error(output);
    }
    return output;
  };
}

function program(aws: Emulator, write: (text: string) => unknown): Command {
  const root = new Command('pretend')
    .description("Makes things happen in the sandbox's account that did not come from your code.")
    .configureOutput({ writeOut: write, writeErr: write, getOutHasColors: () => false, getErrHasColors: () => false })
    .configureHelp({ helpWidth: 100 })
    .showHelpAfterError("See 'pretend --help', or 'pretend COMMAND --help'.")
    .exitOverride();
  const onCluster = (name: string, description: string, ...examples: string[]): Command =>
    root
      .command(name)
      .description(description)
      .option('--cluster <name>', "the cluster's name in EKS, if more than one runs")
      .addHelpText('after', ['\nFor example:', ...examples.map((example) => `  pretend ${example}`)].join('\n'));

  onCluster('release', "AWS publishes a newer release of a node group's image", 'release batch')
    .argument('<group>', "a managed group's name in the code")
    .action(async (group: string, where: Where) => void write(await publish(aws, group, where)));

  onCluster('upgrade', 'Someone upgrades the control plane by one minor in the console', 'upgrade').action(
    async (where: Where) => void write(await upgrade(aws, where)),
  );

  onCluster(
    'edit',
    'Someone changes a node group or the control plane in the console',
    'edit web --max-size 9 --label debug=on',
    `edit ${CONTROL_PLANE} --public-endpoint off`,
  )
    .argument('<target>', `a managed group's name in the code, or ${CONTROL_PLANE}`)
    .option('--label <key=value>', "set a label on a group's nodes; may be repeated", addLabel)
    .option('--min-size <nodes>', "set a group's minimum size", wholeNumber)
    .option('--max-size <nodes>', "set a group's maximum size", wholeNumber)
    .addOption(
      new Option('--public-endpoint <state>', "turn the API's public endpoint on or off").choices(['on', 'off']),
    )
    .action(async (target: string, edit: Edit) => {
      write(await (target === CONTROL_PLANE ? editControlPlane(aws, edit) : editGroup(aws, target, edit)));
    });

  root
    .command('failure')
    .description('The next update of a resource in CloudFormation fails, once')
    .option('--cancel', 'take back a failure that has not happened yet')
    .action(async ({ cancel }: { cancel?: boolean }) => {
      await aws.clearFaults();
      if (!cancel) await aws.failResource({ operation: 'update', message: FAILURE });
      write(cancel ? 'No failure is waiting.' : 'The next update of a resource in CloudFormation will fail, once.');
    });
  return root;
}

function addLabel(pair: string, labels: Record<string, string> = {}): Record<string, string> {
  const [key, value] = pair.split(/=(.*)/s);
  if (!key || value === undefined) throw new InvalidArgumentError('Write it as key=value, such as debug=on.');
  return { ...labels, [key]: value };
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number, such as 3.');
  return Number(text);
}

function clusterOf(aws: Emulator, { cluster }: Where): Promise<string> {
  return chooseCluster(aws, cluster, 'Choose one with --cluster.');
}

/** During a replacement two groups have the name, and this is the new one. */
async function groupOf(aws: Emulator, name: string, where: Where): Promise<Nodegroup> {
  const groups = await managedGroups(aws, await clusterOf(aws, where));
  const names = groups.map(nameOf);
  if (names.includes(name)) return groups[names.lastIndexOf(name)];
  const remedy = names.length > 0 ? `Running: ${[...new Set(names)].sort().join(', ')}.` : "Run 'kube-stacks deploy'.";
  throw new Error(`no managed group is named '${name}'. ${remedy}`);
}

async function publish(aws: Emulator, name: string, where: Where): Promise<string> {
  const { amiType = '', version = '', releaseVersion } = await groupOf(aws, name, where);
  if (amiType === 'CUSTOM') throw new Error(`${name} runs an image of your own, which AWS does not publish.`);
  const { release } = await aws.publishRelease(amiType, version);
  if (amiType.startsWith('BOTTLEROCKET')) {
    // Its releases are the same for every minor. Without this, an upgrade would go back to an older one.
    const { clusterVersions = [] } = await aws.client(EKS).describeClusterVersions({});
    const later = clusterVersions.filter(({ clusterVersion = '' }) => compareVersions(clusterVersion, version) > 0);
    for (const { clusterVersion = '' } of later) await aws.publishRelease(amiType, clusterVersion, release);
  }
  return `AWS has published release ${release} of ${amiType} for Kubernetes ${version}.\n${name} still runs ${releaseVersion}.`;
}

async function upgrade(aws: Emulator, where: Where): Promise<string> {
  const eks = aws.client(EKS);
  const name = await clusterOf(aws, where);
  const from = (await eks.describeCluster({ name })).cluster?.version ?? '';
  const version = from.replace(/\d+$/, (minor) => String(Number(minor) + 1));
  await orRefused(`the upgrade from ${from} to ${version}`, eks.updateClusterVersion({ name, version }));
  return `Someone has upgraded the control plane of ${name} from ${from} to ${version} in the console.`;
}

async function editControlPlane(aws: Emulator, { cluster, publicEndpoint, ...others }: Edit): Promise<string> {
  if (!publicEndpoint || Object.keys(others).length > 0) {
    throw new Error(`${CONTROL_PLANE} takes --public-endpoint on or off. The other settings are a node group's.`);
  }
  const name = await clusterOf(aws, { cluster });
  const resourcesVpcConfig = { endpointPublicAccess: publicEndpoint === 'on' };
  await orRefused('the edit', aws.client(EKS).updateClusterConfig({ name, resourcesVpcConfig }));
  return `Someone has turned the public endpoint of ${name} ${publicEndpoint} in the console.`;
}

async function editGroup(aws: Emulator, name: string, edit: Edit): Promise<string> {
  const { label, minSize, maxSize, publicEndpoint } = edit;
  const changes = Object.entries({ minSize, maxSize })
    .flatMap(([setting, size]) => (size === undefined ? [] : `${setting} to ${size}`))
    .concat(Object.entries(label ?? {}).map(([key, value]) => `the label ${key}=${value}`));
  if (changes.length === 0 || publicEndpoint) {
    throw new Error(`a node group takes --label, --min-size or --max-size. --public-endpoint is for ${CONTROL_PLANE}.`);
  }
  const { clusterName, nodegroupName, scalingConfig: now = {} } = await groupOf(aws, name, edit);
  const sizes = { minSize: minSize ?? now.minSize ?? 0, maxSize: maxSize ?? now.maxSize ?? 1 };
  // EKS wants the desired size within the new limits.
  const desiredSize = Math.min(Math.max(now.desiredSize ?? 0, sizes.minSize), sizes.maxSize);
  const change = { scalingConfig: { ...sizes, desiredSize }, labels: label && { addOrUpdateLabels: label } };
  await orRefused('the edit', aws.client(EKS).updateNodegroupConfig({ clusterName, nodegroupName, ...change }));
  return `Someone has edited ${name} in the console, and set ${changes.join(' and ')}.`;
}

function orRefused(what: string, call: Promise<unknown>): Promise<unknown> {
  return call.catch((error: Error) => {
    throw new Error(`EKS refused ${what}: ${error.message}`);
  });
}
