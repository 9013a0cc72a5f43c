import { keepAddons } from '../../src/host/kubernetes/addons/apply';
import * as programs from '../../src/host/system/run';

jest.mock('../../src/host/system/run');
beforeEach(() => jest.spyOn(process.stderr, 'write').mockReturnValue(true));
afterEach(() => jest.restoreAllMocks());

/** What a controller that is not Ready yet does, given the address in the installed add-ons. */
async function stepsOf(installedHost: string | undefined, booting: boolean) {
  const steps: string[] = [];
  const record = async (step: string) => String(steps.push(step));
  jest.mocked(programs.run).mockImplementation((program) => record(program));
  const kubectl = {
    find: async () => installedHost && { data: { version: '1.34.3', apiHost: installedHost, digest: 'other' } },
    list: async () => [],
    run: (args: string[]) => record(args.join(' ')),
    apply: ([{ metadata, data }]: any[]) =>
      record(metadata.name === 'kube-stacks-addons' ? `record ${data.apiHost}` : 'apply'),
  };
  const settings = { kubernetesVersion: '1.34.3', apiHost: 'new', cni: 'flannel' };
  await keepAddons(settings as any, { instanceId: 'i-1' } as any, kubectl as any, { booting });
  return steps;
}

test('the first controller of a new cluster installs the add-ons', async () => {
  expect(await stepsOf(undefined, true)).toEqual(['kubeadm', 'apply', 'record new']);
});

test("a controller that boots on another cluster's snapshot points kube-proxy at its own API", async () => {
  expect(await stepsOf('old', true)).toEqual([
    'kubeadm',
    expect.stringMatching(/^delete pods .*k8s-app=kube-proxy --wait=false$/),
    'apply',
    'record new',
  ]);
});

test('otherwise, add-ons that differ are left to the youngest Ready controller', async () => {
  expect(await stepsOf('new', true)).toEqual([]);
  expect(await stepsOf('old', false)).toEqual([]);
});
