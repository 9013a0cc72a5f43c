/** Helm installs a chart's `crds` folders once, and never upgrades them. */
import { FIELD_MANAGER, type KubeObject, ownersOf, type ReleaseReference } from '../../contract/workloads';
import { type KubeClient, KubeError } from '../workloads/kube-client';
import { notReady } from '../workloads/readiness';
import type { Deadline } from '../workloads/waiting';
import { explainFailure } from './failures';
import type { Helm } from './helm';
import { splitDocuments } from './history';

const DEFINITIONS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

export interface Rendering {
  readonly release: ReleaseReference;
  /** The path of the chart's folder or archive. */
  readonly chart: string;
  readonly values: unknown;
}

/** Applies the chart's CustomResourceDefinitions, and waits until they are served. None is ever deleted. */
export async function updateDefinitions(
  client: KubeClient,
  helm: Helm,
  rendering: Rendering,
  deadline: Deadline,
): Promise<void> {
  const names: string[] = [];
  for (const document of await definitionsOf(client, helm, rendering, deadline)) {
    const name = await nameOf(client, document);
    const live = await client.find<KubeObject>(`${DEFINITIONS}/${name}`);
    if (live && hasKeeper(live)) continue;
    const path = `${DEFINITIONS}/${name}?fieldManager=${FIELD_MANAGER}-crds&force=true`;
    await client.call('PATCH', path, document, 'application/apply-patch+yaml').catch(refused);
    names.push(name);
  }
  for (const name of names) {
    await deadline.until(async () => {
      const why = notReady(await client.call('GET', `${DEFINITIONS}/${name}`))?.why;
      return why && `the CustomResourceDefinition ${name} is not served: ${why}`;
    });
  }
}

/** `helm show crds` would add those of the subcharts that the values turn off, so the chart is rendered. */
async function definitionsOf(
  client: KubeClient,
  helm: Helm,
  { release, chart, values }: Rendering,
  deadline: Deadline,
): Promise<string[]> {
  const { gitVersion } = await client.call<{ gitVersion: string }>('GET', '/version');
  const { groups } = await client.call<{ groups: Array<{ versions: Array<{ groupVersion: string }> }> }>(
    'GET',
    '/apis',
  );
  const flags = [
    '--include-crds',
    `--namespace=${release.Namespace}`,
    // Given the cluster itself, Helm would refuse a kind whose definition is not there yet.
    `--kube-version=${gitVersion}`,
    `--api-versions=${groups.flatMap(({ versions }) => versions.map(({ groupVersion }) => groupVersion)).join()}`,
    await helm.valuesFlag(values),
  ];
  const rendered = await helm.run('template', flags, [release.Release, chart], deadline).catch(({ message }: Error) => {
    throw new Error(`${explainFailure(message, values, release)}. The release was not changed`);
  });
  return definitionsIn(rendered);
}

/** From the output of `helm template`, which names each file once, before its first document. */
function definitionsIn(rendered: string): string[] {
  let inFolder = false;
  return splitDocuments(rendered).filter((document) => {
    const source = /^# Source: (.*)/.exec(document)?.[1];
    if (source) inFolder = /^([^/]+\/(charts\/[^/]+\/)*)?crds\//.test(source);
    return inFolder && /(^|")kind"?\s*:\s*["']?CustomResourceDefinition\b/m.test(document);
  });
}

/** The API server reads the YAML, in a trial of creating it, so that the function needs no parser. */
async function nameOf(client: KubeClient, document: string): Promise<string> {
  try {
    return (await client.call<KubeObject>('POST', `${DEFINITIONS}?dryRun=All`, document, 'application/yaml')).metadata
      .name;
  } catch (error) {
    return (error instanceof KubeError && error.status === 409 && error.answer.details?.name) || refused(error);
  }
}

/** A manifest, or the templates of a release, hold it. Each deploy would undo the other's. */
function hasKeeper(live: KubeObject): boolean {
  return (ownersOf(live) ?? []).length > 0 || live.metadata.annotations?.['meta.helm.sh/release-name'] !== undefined;
}

function refused(error: unknown): never {
  if (!(error instanceof KubeError)) throw error;
  throw new Error(
    `the cluster refuses one of the chart's CustomResourceDefinitions: ${error.message}; follow the chart's notes for this upgrade, or choose another version. The release was not changed`,
  );
}
