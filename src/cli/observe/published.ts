import { NodeGroupOutput, NodeGroupResource } from '../../contract/deployed';
import { partId } from '../../contract/manifest';
import { releaseIn } from '../../contract/versions';
import type { Cluster } from '../app/cluster';
import { imageDates } from '../aws/instances';
import { unlessDenied } from '../aws/optional';
import { readParameter } from '../aws/parameters';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import { ROOT } from '../model/deployment';
import type { Scope, Snapshot } from '../model/snapshot';
import { retryPath } from '../plan/inputs';
import { deployedImage } from '../plan/pools/images';
import { referencesIn } from '../templates/template';
import { ssmPaths } from '../templates/values';

type Known = Pick<Snapshot, 'manifest' | 'root' | 'parts' | 'templates'>;

/** Reads each SSM parameter that the parts in scope take a value from, once. */
export async function readPublished(
  { aws, session }: Cluster,
  known: Known,
  scope: Scope,
): Promise<Pick<Snapshot, 'ssm' | 'releases' | 'imageDates'>> {
  const inScope = (id: string): boolean =>
    Boolean(scope.templates || scope.catalog) && (scope.parts?.includes(id) ?? true);
  const groups = known.manifest.nodeGroups.filter(({ name }) => inScope(partId('node-group', name)));
  const followed = groups.filter(({ release }) => scope.catalog || release.policy === 'latest');
  const poolImages = (known.manifest.nodePools ?? [])
    .filter(({ name }) => inScope(partId('node-pool', name)))
    .flatMap(({ name, images }) => images.map((image) => ({ ...image, current: deployedImage(known, name, image) })));
  const watched = poolImages.filter(({ policy }) => scope.catalog || policy === 'latest');
  const required = [
    ...[...followed.map(({ release }) => release), ...watched].flatMap(({ parameter }) => parameter ?? []),
    ...poolImages.flatMap(({ pinnedParameter }) => pinnedParameter ?? []),
  ];
  const paths = new Set([
    ...groups.flatMap(({ release }) => release.parameter ?? []),
    ...required,
    ...pathsIn(known, inScope),
  ]);

  const ssm = new Map<string, string | undefined>();
  await mapBounded([...paths], READ_CONCURRENCY, async (path) => {
    const reading = readParameter(aws, path).then((value) => ssm.set(path, value));
    const denied = `cannot tell whether ${path} has changed; allow ssm:GetParameter on it`;
    await (required.includes(path) ? reading : unlessDenied(session, denied, reading));
  });
  const releases = new Map<string, string>();
  for (const { name, release } of groups) {
    const newest = releaseIn(ssm.get(release.parameter ?? '') ?? '', release.jsonKey);
    if (newest) releases.set(name, newest);
  }

  const images = groups
    .filter(({ amiType, release }) => scope.templates && !amiType && release.policy === 'latest')
    .map(({ name }) => [
      releases.get(name),
      known.parts.get(partId('node-group', name))?.outputs[NodeGroupOutput.RELEASE],
    ])
    .concat(scope.templates ? watched.map(({ parameter = '', current }) => [ssm.get(parameter), current]) : [])
    .flatMap(([newest, current]) =>
      newest && current?.startsWith('ami-') && newest !== current ? [newest, current] : [],
    );
  const denied = 'cannot tell whether a published image is newer than the one that runs; allow ec2:DescribeImages';
  const dates =
    images.length > 0 ? await unlessDenied(session, denied, imageDates(aws, [...new Set(images)])) : undefined;
  return { ssm, releases, imageDates: dates ?? new Map() };
}

function pathsIn(known: Known, inScope: (id: string) => boolean): string[] {
  const { manifest, templates, parts, root } = known;
  const rootTemplate = templates.get(ROOT)?.declared ?? {};
  const rootPaths = ssmPaths(rootTemplate, root);
  const read = manifest.parts.filter(({ id }) => inScope(id) && templates.has(id));
  const paths = read.flatMap(({ id, nestedLogicalId = '' }) => {
    const { declared } = templates.get(id)!;
    const passed = referencesIn(rootTemplate.Resources?.[nestedLogicalId]).flatMap((name) => rootPaths[name] ?? []);
    const retries = declared.Resources?.[NodeGroupResource.LOOKUP]?.Properties?.Retry !== undefined;
    return [...Object.values(ssmPaths(declared, parts.get(id))), ...passed, ...(retries ? [retryPath(known)] : [])];
  });
  return read.length === manifest.parts.length ? [...paths, ...Object.values(rootPaths)] : paths;
}
