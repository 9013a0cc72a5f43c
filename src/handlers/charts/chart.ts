import {
  type ChartClaimRequest,
  type ChartRequest,
  type KubeObject,
  ObjectAnnotation,
  ownersOf,
  releaseMarker,
  type ReleaseReference,
} from '../../contract/workloads';
import type { Provider, ResourceEvent } from '../common/custom-resource';
import { claimProvider, unlessRollingBack } from '../workloads/claims';
import { connect } from '../workloads/connect';
import { readDocument } from '../workloads/documents';
import type { KubeClient } from '../workloads/kube-client';
import {
  applyObject,
  type Claimant,
  concerning,
  ensureNamespace,
  type Leaver,
  releaseObject,
} from '../workloads/objects';
import { isAdopted } from '../workloads/ownership';
import { Deadline } from '../workloads/waiting';
import { updateDefinitions } from './definitions';
import { download } from './download';
import { Helm } from './helm';
import { historyOf } from './history';
import { exclusively } from './lock';
import { Release } from './release';

/** Installs or upgrades a release. Its claim uninstalls it. */
export const chart: Provider<ChartRequest> = {
  async resolve(event) {
    const request = event.ResourceProperties;
    await unlessRollingBack(event, concerning('install', subjectOf(request), install(event)));
    return {};
  },
};

export const chartClaim = claimProvider<ChartClaimRequest>(async (request) => ({
  keys: [releaseMarker(request).name],
  subject: subjectOf(request),
  release: (claimant) => concerning('uninstall', subjectOf(request), endClaim(claimant, request)),
}));

async function install(event: ResourceEvent<ChartRequest>): Promise<void> {
  const request = event.ResourceProperties;
  const deadline = new Deadline(request);
  const values = request.ChartValues ? await readDocument(request.ChartValues) : {};
  const client = await connect(request.ClusterName);
  const claimant = { client, claim: request.Claim, deadline };
  await Helm.with(client, request.Namespace, async (helm) => {
    const path = await download(helm, request, deadline);
    await exclusively(claimant, request, async () => {
      const adopted = await claim(claimant, request);
      if (request.CreateNamespace) await ensureNamespace(claimant, request.Namespace);
      if (request.UpdateCrds) {
        const rendering = { release: request, chart: path, values };
        // The cluster may refuse an earlier definition, and the release should go back all the same.
        await unlessRollingBack(event, updateDefinitions(client, helm, rendering, deadline));
      }
      await new Release(client, helm, request).install({ ...request, chart: path, values, adopted }, deadline);
    });
  });
}

/** Comes before Helm runs, so that the claim's end removes whatever Helm has left. Resolves to whether it is adopted. */
async function claim(claimant: Claimant, request: ChartRequest): Promise<boolean> {
  const { client } = claimant;
  const isForeign = !(await findMarker(client, request)) && (await historyOf(client, request)).length > 0;
  if (isForeign && !request.Adopt) {
    throw new Error(
      'it exists already, and something else installed it; set adopt: true to manage it from here (it is then never uninstalled), or give yours another releaseName',
    );
  }
  const { apiVersion, kind, ...metadata } = releaseMarker(request);
  const annotations = isForeign ? { [ObjectAnnotation.ADOPTED]: 'true' } : undefined;
  const data = { release: request.Release, namespace: request.Namespace };
  const marker = { apiVersion, kind, metadata: { ...metadata, annotations }, data };
  const { path } = await applyObject(claimant, marker, request.Adopt === 'true');
  return isAdopted(await client.call('GET', path));
}

async function endClaim(claimant: Leaver, request: ChartClaimRequest): Promise<void> {
  const { client, deadline } = claimant;
  await exclusively(claimant, request, async () => {
    await releaseObject(claimant, { ...releaseMarker(request), retained: request.Retained === 'true' }, async () => {
      if ((await historyOf(client, request)).length === 0) return;
      await Helm.with(client, request.Namespace, (helm) => new Release(client, helm, request).uninstall(deadline));
    });
    await findMarker(client, request);
  });
}

/** The last claim on an adopted release leaves a marker with no owners, which says nothing. This clears it away. */
async function findMarker(client: KubeClient, release: ReleaseReference): Promise<KubeObject | undefined> {
  const location = await client.locate(releaseMarker(release));
  const marker = location && (await client.find<KubeObject>(location.path));
  if (!location || !marker || ownersOf(marker)) return marker;
  await client.call('DELETE', location.path);
  return undefined;
}

function subjectOf({ Release: name, Namespace }: ReleaseReference): string {
  return `the release ${Namespace}/${name}`;
}
