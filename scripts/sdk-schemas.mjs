// Each AWS SDK client describes all of its operations in one file, with keys such as `{ [_xN]: ... }`. esbuild takes a
// computed key for a side effect and keeps the whole description, which for EC2 is most of a megabyte.
import { readFile } from 'node:fs/promises';

/** Writes out each computed key that is one of the file's string constants. */
function withPlainKeys(source) {
  const constants = new Map([...source.matchAll(/^const (\w+) = ("\w+");$/gm)].map(([, name, text]) => [name, text]));
  return source.replace(/(?<=[{,]\s*)\[(\w+)\](?=:)/g, (key, name) => constants.get(name) ?? key);
}

/** An esbuild plugin that lets the descriptions of unused operations drop out. */
export const shakeSdkSchemas = {
  name: 'shake-sdk-schemas',
  setup({ onLoad }) {
    onLoad({ filter: /@aws-sdk[\\/].*[\\/]dist-es[\\/].*schemas_\d+\.js$/ }, async ({ path }) => ({
      contents: withPlainKeys(await readFile(path, 'utf8')),
    }));
  },
};
