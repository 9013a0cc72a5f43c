import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runCommand } from '../../support/command';

let cwd: string;
beforeAll(() => {
  cwd = mkdtempSync(join(tmpdir(), 'terraform-'));
  mkdirSync(join(cwd, 'empty'));
  writeFileSync(join(cwd, 'main.tf'), '');
});
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (line: string) => runCommand(['terraform', ...line.split(' ')], { cwd });

test.each([
  ['sync --dir absent', 'holds no Terraform configuration'],
  ['sync --dir empty', 'holds no Terraform configuration'],
  ['sync --dir main.tf', 'holds no Terraform configuration'],
  ['status --var-file prod.tfvars', '--var-file is relative to --dir'],
  ['status --plan-json plan.json', 'plan.json does not exist'],
])('%s is refused before AWS is called', async (line, reason) => {
  expect(await run(line)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining(reason), calls: [] });
});

test('a plan that PowerShell saved as UTF-16 is read', async () => {
  const resources = [{ address: 'aws_eks_cluster.a', mode: 'managed', type: 'aws_eks_cluster' }];
  const plan = { format_version: '1.2', planned_values: { root_module: { resources } } };
  writeFileSync(join(cwd, 'wide.json'), `\uFEFF${JSON.stringify(plan)}`, 'utf16le');
  const { stdout } = await run('status --plan-json wide.json -o json');
  expect(JSON.parse(stdout).rows).toMatchObject([{ address: 'aws_eks_cluster.a', result: 'missing' }]);
});
