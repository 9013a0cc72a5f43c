import { join, relative, sep } from 'node:path';
import { PACKAGE_ROOT } from '../../private/assets';

const LIBRARY_FOLDERS = ['src', 'lib', 'assets'].map((folder) => join(PACKAGE_ROOT, folder) + sep);

/** The `file:line` in the user's app that is running now. Apps in other languages have none. */
export function callSite(): string | undefined {
  for (const frame of (new Error().stack ?? '').split('\n').slice(1)) {
    const [, file, line] = /(?:at |\()(?:file:\/\/)?((?:\/|[A-Z]:\\).*):(\d+):\d+\)?$/.exec(frame) ?? [];
    if (!file || LIBRARY_FOLDERS.some((folder) => file.startsWith(folder))) continue;
    const path = relative(process.cwd(), file);
    return /(^|[\\/])(node_modules|program\.js)([\\/]|$)/.test(path) ? undefined : `${path}:${line}`;
  }
  return undefined;
}
