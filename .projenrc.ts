import { awscdk, javascript, JsonFile } from 'projen';
import { addTasks } from './projenrc/tasks';

const SDK_CLIENTS = [
  'auto-scaling',
  'cloudformation',
  'cloudwatch',
  'cloudwatch-logs',
  'ec2',
  'ecr',
  'eks',
  'elastic-load-balancing',
  'elastic-load-balancing-v2',
  'iam',
  's3',
  'secrets-manager',
  'service-quotas',
  'ssm',
  'sts',
];

const project = new awscdk.AwsCdkConstructLibrary({
  name: 'cdk-kube-stacks',
  description: 'Kubernetes clusters on AWS, built from CDK stacks that deploy alone',
  author: 'The cdk-kube-stacks authors',
  authorAddress: 'https://example.invalid/cdk-kube-stacks',
  authorOrganization: true,
  // jsii requires a repository address, and the project has no public one.
  repositoryUrl: 'https://example.invalid/cdk-kube-stacks.git',
  keywords: ['eks', 'kubernetes', 'kubeadm', 'stacksets'],
  license: 'Apache-2.0',
  defaultReleaseBranch: 'main',
  projenrcTs: true,
  stability: 'experimental',
  packageManager: javascript.NodePackageManager.NPM,
  minNodeVersion: '20.16.0',
  bin: { 'kube-stacks': 'assets/cli/kube-stacks.js' },

  // The first release with addStackDependency(). test/e2e/packages runs on it, and all else on the one in devDeps.
  cdkVersion: '2.262.0',
  peerDependencyOptions: { pinnedDevDependency: false },
  constructsVersion: '10.5.1',
  // Later releases of these three need Node 22.
  projenVersion: '0.104.9',
  jsiiVersion: '~6.0.0',
  typescriptVersion: '~6.0.0',

  publishToPypi: { distName: 'cdk-kube-stacks', module: 'cdk_kube_stacks' },
  publishToMaven: {
    javaPackage: 'io.cdkkubestacks',
    mavenGroupId: 'io.cdkkubestacks',
    mavenArtifactId: 'cdk-kube-stacks',
  },

  // `files` below lists what ships.
  npmignoreEnabled: false,
  depsUpgrade: false,
  github: false,
  release: false,
  sampleCode: false,
  lambdaAutoDiscover: false,
  edgeLambdaAutoDiscover: false,
  lambdaExtensionAutoDiscover: false,
  integrationTestAutoDiscover: false,
  // eslint.config.mjs and jest.config.js hold these.
  eslint: false,
  jest: false,

  // Handlers, host code and the command are programs that esbuild bundles, not part of the jsii API.
  excludeTypescript: ['src/handlers/**', 'src/host/**', 'src/cli/**'],

  bundledDeps: ['yaml@^2', 'smol-toml@^1'],
  devDeps: [
    ...SDK_CLIENTS.map((service) => `@aws-sdk/client-${service}`),
    // What replaces a resource. projen warns of this and the next as CDK v1 packages, which they are not.
    '@aws-cdk/aws-service-spec@^0.1.239',
    // For examples/shop and examples/production.
    '@aws-cdk/lambda-layer-kubectl-v35@^2.2.2',
    '@eslint/js@^9',
    '@peculiar/x509@^1',
    '@swc/core',
    '@swc/jest',
    '@types/jest@^30',
    'aws-cdk@2.1149.0',
    'aws-cdk-lib@2.278.0',
    'cdk-nag@^3',
    'commander@^14',
    'esbuild',
    'eslint@^9',
    'eslint-config-prettier',
    'fast-check@^4',
    'globals',
    'jest@^30',
    'jsii-reflect@^1.143.0',
    'jsonc-parser@^3',
    'prettier@^3',
    'tsx',
    'typescript-eslint@^8',
  ],
  gitignore: ['/assets/', '/.tools/', 'cdk.out/', '__pycache__/', '.ruff_cache/', '.venv/', 'target/', 'node_modules'],
});

project.package.addVersion('0.1.0');
// Alarms cite docs/runbook.md. The rest of the manual ships with it, and so does all that the manual links to.
project.package.addField('files', [
  ...['.jsii', 'API.md', 'CONTRIBUTING.md', 'assets', 'docs', 'examples', 'lib'],
  ...['cdk.out', 'cdk.context.json', '.venv', '__pycache__', 'node_modules', 'target'].map(
    (name) => `!examples/**/${name}`,
  ),
]);
// The maps would double the size of lib/, and the code reads the same without them.
project.tsconfig?.file.addDeletionOverride('compilerOptions.inlineSourceMap');
project.tsconfig?.file.addDeletionOverride('compilerOptions.inlineSources');

// Later releases need Node 22.
project.deps.removeDependency('jsii-rosetta');
project.addDevDeps('jsii-rosetta@6.0.9');
// Its version is the least jsii runtime that the wheel and the jar accept, and Java's is published last.
project.deps.removeDependency('jsii-pacmak');
project.addDevDeps('jsii-pacmak@1.140.0');
// Like aws-cdk-lib, but projen drops it from devDeps.
project.addDevDeps('constructs@10.5.1');
// tsx runs this file.
project.deps.removeDependency('ts-node');

new JsonFile(project, 'tsconfig.check.json', {
  obj: {
    extends: './tsconfig.json',
    compilerOptions: { noEmit: true, rootDir: '.', types: ['node'] },
    include: ['src/**/*.ts', 'conformance/**/*.ts', 'scripts/package.ts', 'sandbox/**/*.ts'],
    exclude: [],
  },
});

addTasks(project);
project.synth();
