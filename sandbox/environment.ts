import { delimiter, join } from 'node:path';
import { offlineEnvironment } from '../test/support/offline';
import type { Folders } from './folders';

/** What the terminal, an editor and Python need. A list of what to drop would miss AWS's next variable. */
const KEPT =
  /^(TERM|TERMINFO|TERMINFO_DIRS|COLORTERM|NO_COLOR|LANG|LC_\w+|TZ|USER|LOGNAME|EDITOR|VISUAL|LD_LIBRARY_PATH)$/;

/** The whole environment of the emulator and the shell. Its AWS endpoint is a dead one until the emulator's replaces it. */
export function sandboxEnvironment(users: NodeJS.ProcessEnv, folders: Folders): Record<string, string> {
  const kept = Object.entries(users).flatMap(([name, value = '']) => (KEPT.test(name) ? [[name, value]] : []));
  return {
    ...Object.fromEntries(kept),
    ...offlineEnvironment(),
    PATH: [folders.bin, users.PATH ?? '/usr/bin:/bin'].join(delimiter),
    // This hides ~/.aws, ~/.kube, ~/.cdk.json and the rc files of any shell that is started inside.
    HOME: folders.home,
    // The CDK CLI takes its home from the password file.
    CDK_HOME: join(folders.home, '.cdk'),
    KUBECONFIG: join(folders.home, '.kube/config'),
    TMPDIR: folders.tmp,
    // The CDK's validator adds seconds to every deploy.
    CDK_VALIDATION: 'false',
    // So that `npx cdk` asks no registry.
    npm_config_offline: 'true',
    npm_config_update_notifier: 'false',
  };
}
