import type { awscdk, Task } from 'projen';

/** End-to-end suites that are too slow for `npm test` or need other programs, by folder under test/e2e. */
const SLOW_SUITES: Record<string, string> = {
  cli: 'The command against the emulator, in both layouts',
  drain: 'Draining against a real kube-apiserver and etcd',
  drift: "Changes behind the code's back: status, deploy and deploy --reconcile",
  replace: 'Replacing node groups against the emulator and a real Kubernetes control plane',
  workloads: 'Manifests, Helm charts and roles for pods, against the emulator, a real kube-apiserver and real Helm',
  'stack-set': 'StackSets against the emulators',
  'self-managed': 'Self-managed clusters against the emulator',
  contract: 'That each command does what its preview showed, through faults, races and outside edits',
  upgrade: 'Upgrades, status and the lock file against the emulator',
  gate: 'The health gate and patching, against the emulator and a real kube-apiserver',
  fleet: 'Fleets in two accounts and the pipeline example, against the emulator and real API servers',
  terraform: 'The terraform commands with real OpenTofu',
  conformance: 'The conformance run against the emulator: its verdicts, its prompt and its clean-up',
  config: 'Cluster files against the emulator and the validators',
  'second-day': 'Clusters that are deleted and deployed again, fail an update, or come from the last release',
};

/** Suites that need lib/ and .jsii as well as assets/. */
const COMPILED_SUITES: Record<string, string> = {
  compatibility: 'The API and the reference clusters against their baselines',
  docs: 'The examples in the manual compile, API.md is current, and the tutorial works in the sandbox',
  packages: 'The npm, Python and Java packages, installed outside the checkout',
};

/** .ci/run builds once and sets this, as compiling empties the folders that other suites are using. */
const UNLESS_BUILT = { condition: 'node -e "process.exit(process.env.ALREADY_BUILT ? 1 : 0)"' };

type Project = awscdk.AwsCdkConstructLibrary;

export function addTasks(project: Project): void {
  // Both would fetch a stranger's package or a remote that the project does not have.
  for (const name of ['compat', 'clobber']) project.removeTask(name);
  project.defaultTask?.reset('tsx .projenrc.ts');
  project.tasks.addEnvironment('JSII_SILENCE_WARNING_END_OF_LIFE_NODE_VERSION', '20');

  const bundle = project.tasks.tryFind('bundle') ?? project.addTask('bundle');
  bundle.description = 'Bundle the Lambda handlers, the host agent and the command into assets/';
  bundle.reset('node scripts/bundle.mjs');

  addBuildTasks(project, bundle);
  addTestTasks(project, bundle);

  const demo = project.addTask('demo', { description: 'Deploy a cluster to the emulator and roll one node group' });
  demo.spawn(bundle);
  demo.exec('tsx demo/run.ts');

  // Not a task: projen and tsx's own command would end at Ctrl-C, while the run still deletes what it made.
  project.package.setScript('conformance', 'projen bundle >&2 && exec node --import tsx conformance/run.ts');
  // Likewise: Ctrl-C is for the command that runs in the sandbox's shell.
  project.package.setScript('sandbox', 'projen bundle >&2 && exec node --import tsx sandbox/run.ts');

  const bench = project.addTask('bench', { description: 'Measure synthesis and the command' });
  bench.spawn(project.compileTask, UNLESS_BUILT);
  bench.exec('tsx bench/run.ts', { receiveArgs: true });

  project.addTask('typecheck', { description: 'Type-check the source', exec: 'tsc -p tsconfig.check.json' });
  project.addTask('lint', { description: 'Lint TypeScript, Python and shell', exec: 'tsx scripts/lint.ts' });
}

function addBuildTasks(project: Project, bundle: Task): void {
  const compile = project.compileTask;
  compile.reset('rm -rf assets lib tsconfig.tsbuildinfo');
  compile.spawn(bundle);
  compile.exec('node scripts/licenses.mjs');
  // jsii would have aws-cdk-lib's devDependency be the peer's floor.
  compile.exec('jsii --fail-on-warnings --silence-warnings metadata/missing-dev-dependency');
  compile.exec('node scripts/join-library.mjs');
  // npm runs it in a clone and for an install from git, where lib/ and assets/ do not exist yet.
  project.package.setScript('prepare', 'node scripts/prepare.mjs');

  project.packageTask.description =
    'Put the npm tarball, the wheel, the Maven repository and their references into dist/';
  project.packageTask.reset('tsx scripts/package.ts', { receiveArgs: true });
  for (const name of ['package-all', 'package:js', 'package:java', 'package:python']) project.removeTask(name);

  project.tasks.tryFind('docgen')?.prependSpawn(compile);
  project.postCompileTask.reset('jsii-docgen -o API.md');

  const baseline = project.addTask('baseline', { description: 'Record the baselines of the compatibility guard' });
  baseline.spawn(compile);
  baseline.exec('tsx test/e2e/compatibility/record.ts');
}

function addTestTasks(project: Project, bundle: Task): void {
  project.testTask.reset();
  project.testTask.spawn(bundle, UNLESS_BUILT);
  project.testTask.exec('jest --selectProjects unit eks', { receiveArgs: true });

  for (const [suite, description] of Object.entries({ ...SLOW_SUITES, ...COMPILED_SUITES })) {
    const task = project.addTask(`test:${suite}`, { description });
    task.spawn(suite in COMPILED_SUITES ? project.compileTask : bundle, UNLESS_BUILT);
    task.exec(`jest --selectProjects ${suite}`, { receiveArgs: true });
  }

  const lab = project.addTask('test:lab', { description: 'Boot self-managed clusters on local hosts (needs root)' });
  lab.spawn(bundle, UNLESS_BUILT);
  lab.exec('jest --runInBand --selectProjects lab', { receiveArgs: true });
}
