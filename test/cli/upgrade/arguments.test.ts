import { runCommand } from '../../support/command';

test.each([
  ['upgrade --to latest', 'Give a Kubernetes minor'],
  ['upgrade --skip-checks version', 'Choose from edits, managed-skew'],
  ['upgrade --concurrency 0', 'at least 1'],
  ['upgrade nodegroup general --rollback', "--rollback belongs to 'kube-stacks upgrade'"],
])('%s is refused before AWS is called', async (line, reason) => {
  expect(await runCommand(line.split(' '))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining(reason),
    calls: [],
  });
});
