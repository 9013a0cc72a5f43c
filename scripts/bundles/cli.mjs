// The command is one file. Node would parse all of it at every start, the AWS SDK included, which slows
// `--help` most. So the file is src/cli/launcher.ts, and its last line holds the whole program in a comment.
import { basename } from 'node:path';
import { build } from 'esbuild';
import { shakeSdkSchemas } from '../sdk-schemas.mjs';

const shared = {
  // The SDK's ES modules let unused operations drop out.
  mainFields: ['module', 'main'],
  minify: true,
  supported: { 'dynamic-import': false },
};

/** The chunk of a CommonJS module has only a default export, so every name taken from it would be undefined. */
function refuseLazyCommonJs({ inputs }) {
  for (const [file, { imports }] of Object.entries(inputs)) {
    const found = imports.find(({ kind, path }) => kind === 'dynamic-import' && inputs[path]?.format === 'cjs');
    if (found) {
      throw new Error(`${file} calls import() on the CommonJS module ${found.path}; import a file that re-exports it`);
    }
  }
}

/**
 * In one file, esbuild keeps all that an `import()` can reach, and so every operation of each SDK client. In chunks
 * it keeps only what is used. So the program is split first, and the chunks are then joined.
 */
async function program(options) {
  const { outputFiles, metafile } = await build({
    ...options,
    entryPoints: { 'kube-stacks': 'src/cli/main.ts' },
    outdir: 'assets',
    format: 'esm',
    splitting: true,
    metafile: true,
    supported: {},
    plugins: [shakeSdkSchemas],
  });
  refuseLazyCommonJs(metafile);
  const chunks = new Map(outputFiles.map(({ path, contents }) => [basename(path), contents]));
  const readChunks = {
    name: 'read-chunks',
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\.\// }, ({ path }) => ({ path: basename(path), namespace: 'chunk' }));
      onLoad({ filter: /./, namespace: 'chunk' }, ({ path }) => ({ contents: chunks.get(path) }));
    },
  };
  const joined = await build({ ...options, entryPoints: ['./kube-stacks.js'], plugins: [readChunks] });
  return joined.outputFiles[0].text;
}

const embedProgram = {
  name: 'embed-program',
  async setup({ initialOptions, onResolve }) {
    const { absWorkingDir, bundle, platform, target, logLevel } = initialOptions;
    const options = { ...shared, absWorkingDir, bundle, platform, target, logLevel, write: false };
    initialOptions.footer = { js: `//${JSON.stringify(await program(options))}` };
    // The launcher runs no command, so it needs nothing that commands load.
    onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : undefined));
  },
};

export default [
  {
    ...shared,
    entryPoints: ['src/cli/launcher.ts'],
    outfile: 'assets/cli/kube-stacks.js',
    plugins: [embedProgram],
  },
];
