// One file, since a host has nothing but Node. The SDK's ES modules let esbuild drop the calls that it never makes.
import { shakeSdkSchemas } from '../sdk-schemas.mjs';

export default [
  {
    entryPoints: ['src/host/main.ts'],
    outfile: 'assets/host/agent.js',
    mainFields: ['module', 'main'],
    minify: true,
    plugins: [shakeSdkSchemas],
  },
];
