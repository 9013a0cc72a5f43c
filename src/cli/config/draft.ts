import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encodeText } from '../../config/file-text';
import { type Draft, DRAFT_CONTEXT } from '../../contract/cluster-file';
import { type Cluster, openCluster } from '../app/cluster';
import { synthesize } from '../app/synthesize';
import type { FileEdit } from './save';

/** The cluster as it will be after the edit. The file stays as it is until a step writes it. */
export async function openEdited({ session }: Cluster, { edited }: Pick<FileEdit, 'edited'>): Promise<Cluster> {
  const draft: Draft = { path: edited.path, copy: join(session.temporaryDirectory(), 'draft') };
  writeFileSync(draft.copy, encodeText(edited));
  // An edit is always deployed, even by a command that otherwise deploys nothing.
  await synthesize(session, { [DRAFT_CONTEXT]: JSON.stringify(draft) }, true);
  return openCluster(session);
}
