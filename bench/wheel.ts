import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { BUNDLE } from '../test/support/command';
import { runOrThrow } from '../test/support/run';
import { PROJECT_ROOT } from '../test/support/tools';
import { median } from './synthesis';

export const MAX_WHEEL_RATIO = 1.5;
const ROUNDS = 31;

export interface WheelMeasurement {
  readonly runs: number;
  readonly python: string;
  /** Medians of the elapsed time of `kube-stacks --version`. */
  readonly npmMs: number;
  readonly wheelMs: number;
}

/** Builds the wheel from the last compile, and installs it in a new virtual environment. */
export async function measureWheel(): Promise<WheelMeasurement> {
  const cwd = mkdtempSync(join(tmpdir(), 'bench-wheel-'));
  try {
    await runOrThrow('npm', ['run', 'package', '--', '--targets', 'python', '--outdir', cwd], { cwd: PROJECT_ROOT });
    const wheels = readdirSync(join(cwd, 'python')).filter((file) => file.endsWith('.whl'));
    const bin = join(cwd, 'venv/bin');
    await runOrThrow('python3', ['-m', 'venv', 'venv'], { cwd });
    // The command imports none of the wheel's dependencies, as the packages suite checks.
    await runOrThrow(join(bin, 'pip'), ['install', '--no-deps', '--no-index', join('python', wheels[0])], { cwd });
    const round = (): number[] => [time(process.execPath, BUNDLE), time(join(bin, 'kube-stacks'))];
    const [, ...rounds] = Array.from({ length: ROUNDS + 1 }, round);
    const [npmMs, wheelMs] = [0, 1].map((column) => median(rounds.map((times) => times[column])));
    const python = (await runOrThrow(join(bin, 'python'), ['--version'])).stdout.trim();
    return { runs: ROUNDS, python, npmMs, wheelMs };
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

function time(program: string, ...args: string[]): number {
  const start = performance.now();
  const { status } = spawnSync(program, [...args, '--version'], { env: { PATH: dirname(process.execPath) } });
  if (status !== 0) throw new Error(`${program} --version exited with ${status}`);
  return performance.now() - start;
}
