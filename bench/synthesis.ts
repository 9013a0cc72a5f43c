import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { offlineEnvironment } from '../test/support/offline';
import { run } from '../test/support/run';
import { PROJECT_ROOT } from '../test/support/tools';

export const OURS = 'cdk-kube-stacks';
export const REFERENCE = 'aws-eks-v2';
export const WITH_TEMPLATES = 'aws-eks-v2 with launch templates';
export const BUILDERS = [OURS, REFERENCE, WITH_TEMPLATES, 'aws-eks', 'bare L1'];

/** What `cdk synth` passes to an app that `cdk init` made. */
export const CONTEXT = {
  ...JSON.parse(readFileSync(join(PROJECT_ROOT, 'node_modules/aws-cdk-lib/recommended-feature-flags.json'), 'utf8')),
  'aws:cdk:enable-path-metadata': true,
  'aws:cdk:enable-asset-metadata': true,
  'aws:cdk:version-reporting': true,
};

interface Run {
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
  readonly templates: Map<string, string>;
  readonly assetBytes: number;
}

export interface Synthesis {
  readonly runs: number;
  /** Medians. */
  readonly cpuSeconds: number;
  readonly peakMegabytes: number;
  readonly templates: number;
  readonly functions: number;
  readonly layers: number;
  readonly templateBytes: number;
  readonly assetBytes: number;
  /** The resources in the templates that differ when one group's label does. It takes two rounds to know. */
  readonly resourcesUpdated?: number;
}

/** By builder. One that exceeds CloudFormation's limit on resources has no entry. */
export type Comparison = Map<string, Synthesis>;

/** The builders take turns, so that a change in the machine's load reaches them all. */
export async function compareSynthesis(groups: number, validator: boolean, rounds: number): Promise<Comparison> {
  const runs = new Map(BUILDERS.map((builder) => [builder, [] as Run[]]));
  for (let round = 0; round < rounds; round++) {
    for (const [builder, earlier] of runs) {
      const result = await synthesize([builder, String(groups), `round-${round}`], validator);
      if (result) earlier.push(result);
      else runs.delete(builder);
    }
  }
  return new Map([...runs].map(([builder, results]) => [builder, summarize(results)]));
}

export const MANIFESTS = 10;

/** By builder, a cluster of three groups without manifests and with them. */
export type ManifestCosts = Map<string, [without: Synthesis, withManifests: Synthesis]>;

/** These are counts, so one run of each is enough. */
export async function compareManifests(): Promise<ManifestCosts> {
  const once = async (builder: string, manifests: number): Promise<Synthesis> =>
    summarize([(await synthesize([builder, '3', 'worker', String(manifests)], false))!]);
  const costs: ManifestCosts = new Map();
  for (const builder of [OURS, REFERENCE]) costs.set(builder, [await once(builder, 0), await once(builder, MANIFESTS)]);
  return costs;
}

async function synthesize(args: string[], validator: boolean): Promise<Run | undefined> {
  const outdir = mkdtempSync(join(tmpdir(), 'bench-synthesis-'));
  try {
    const { status, stdout, output } = await run(process.execPath, [join(__dirname, 'app.js'), ...args], {
      env: {
        ...offlineEnvironment(),
        CDK_OUTDIR: outdir,
        CDK_CONTEXT_JSON: JSON.stringify(CONTEXT),
        CDK_VALIDATION: validator ? undefined : 'false',
        // Reading certificates would add the same time to every builder, and so pull the ratios toward 1.
        NODE_EXTRA_CA_CERTS: undefined,
      },
    });
    if (status === 0) return { ...JSON.parse(stdout.trim().split('\n').at(-1)!), ...readAssembly(outdir) };
    if (args[0] !== OURS && output.includes('is greater than allowed maximum')) return undefined;
    throw new Error(`app.js ${args.join(' ')} failed:\n${output}`);
  } finally {
    rmSync(outdir, { recursive: true, force: true });
  }
}

function readAssembly(folder: string): Pick<Run, 'templates' | 'assetBytes'> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const templates = files.filter((file) => file.endsWith('.template.json'));
  const assets = files.filter((file) => file.startsWith('asset.')).map((file) => statSync(join(folder, file)));
  return {
    templates: new Map(templates.map((file) => [file, readFileSync(join(folder, file), 'utf8')])),
    assetBytes: assets.reduce((sum, asset) => sum + (asset.isFile() ? asset.size : 0), 0),
  };
}

function summarize(runs: Run[]): Synthesis {
  const [first, second] = runs;
  const resourcesIn = (files: string[]): { Type: string }[] =>
    files.flatMap((file) => Object.values(JSON.parse(first.templates.get(file)!).Resources));
  const files = [...first.templates.keys()];
  const changed = second && files.filter((file) => first.templates.get(file) !== second.templates.get(file));
  return {
    runs: runs.length,
    cpuSeconds: median(runs.map(({ cpuSeconds }) => cpuSeconds)),
    peakMegabytes: median(runs.map(({ peakMegabytes }) => peakMegabytes)),
    templates: files.length,
    functions: resourcesIn(files).filter(({ Type }) => Type === 'AWS::Lambda::Function').length,
    layers: resourcesIn(files).filter(({ Type }) => Type === 'AWS::Lambda::LayerVersion').length,
    templateBytes: [...first.templates.values()].reduce((sum, text) => sum + Buffer.byteLength(text), 0),
    assetBytes: first.assetBytes,
    resourcesUpdated: changed && resourcesIn(changed).length,
  };
}

export function median(values: number[]): number {
  const sorted = [...values].sort((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}
