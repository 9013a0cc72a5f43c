import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { standInAws } from '../test/cli/stand-in';
import { runCommand } from '../test/support/command';
import { NO_CREDENTIALS, offlineEnvironment } from '../test/support/offline';
import { PROJECT_ROOT } from '../test/support/tools';
import { CONTEXT, median, OURS } from './synthesis';

export const MAX_READ_ONLY_RATIO = 1.25;
const GROUPS = 3;

/** The values of CDK_VALIDATION. */
const SETTINGS = { default: undefined, off: 'false', on: 'true' };
type Setting = keyof typeof SETTINGS;

export interface ReadOnlyMeasurement {
  readonly runs: number;
  /** Medians of the elapsed time. */
  readonly seconds: Record<Setting, number>;
}

/** `get nodegroups` beside a cdk.json, so with the real CDK CLI and the app, against a stand-in for AWS. */
export async function measureReadOnly(runs = 3): Promise<ReadOnlyMeasurement> {
  const cwd = mkdtempSync(join(tmpdir(), 'bench-read-only-'));
  try {
    const app = `node ${JSON.stringify(join(__dirname, 'app.js'))} ${OURS} ${GROUPS} worker`;
    const flags = Object.entries(CONTEXT).filter(([key]) => !key.startsWith('aws:'));
    writeFileSync(join(cwd, 'cdk.json'), JSON.stringify({ app, context: Object.fromEntries(flags) }));
    const times: Record<Setting, number[]> = { default: [], off: [], on: [] };
    for (let run = 0; run < runs; run++) {
      for (const setting of Object.keys(SETTINGS) as Setting[]) times[setting].push(await timeCommand(cwd, setting));
    }
    return { runs, seconds: { default: median(times.default), off: median(times.off), on: median(times.on) } };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

async function timeCommand(cwd: string, setting: Setting): Promise<number> {
  const env = {
    ...offlineEnvironment(),
    ...NO_CREDENTIALS,
    PATH: [join(PROJECT_ROOT, 'node_modules/.bin'), process.env.PATH].join(delimiter),
    CDK_HOME: cwd,
    CDK_VALIDATION: SETTINGS[setting],
    NODE_EXTRA_CA_CERTS: undefined,
  };
  const { intercept } = standInAws([]);
  const start = performance.now();
  const { exitCode, stdout, stderr } = await runCommand(['get', 'nodegroups', '-o', 'json'], { cwd, env, intercept });
  if (exitCode !== 0 || JSON.parse(stdout).length !== GROUPS) throw new Error(`get nodegroups failed: ${stderr}`);
  return (performance.now() - start) / 1000;
}
