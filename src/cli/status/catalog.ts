import { EKSClient, paginateDescribeAddonVersions, paginateDescribeClusterVersions } from '@aws-sdk/client-eks';
import { releaseIn } from '../../contract/versions';
import { allPages, type Aws } from '../aws/connection';
import { readParameter } from '../aws/parameters';
import { mapBounded, READ_CONCURRENCY } from '../framework/concurrency';
import type { Catalog, ClusterState, OfferedAddon, OfferedVersion } from './state';

export async function readCatalog(aws: Aws, { manifest, addons }: ClusterState): Promise<Catalog> {
  const published = await readEach(
    manifest.nodeGroups.flatMap(({ release }) => release.parameter ?? []),
    (parameter) => readParameter(aws, parameter),
  );
  const releases = manifest.nodeGroups.flatMap(({ name, release }): [string, string][] => {
    const value = release.parameter && published.get(release.parameter);
    const newest = value && releaseIn(value, release.jsonKey);
    return newest ? [[name, newest]] : [];
  });
  return {
    versions: manifest.kind === 'self-managed' ? [] : await readClusterVersions(aws),
    releases: new Map(releases),
    addons: await readEach(
      [...manifest.addons, ...addons].map(({ name }) => name),
      (name) => readAddonVersions(aws, name),
    ),
  };
}

async function readEach<T>(keys: string[], read: (key: string) => Promise<T>): Promise<Map<string, T>> {
  return new Map(
    await mapBounded([...new Set(keys)], READ_CONCURRENCY, async (key) => [key, await read(key)] as const),
  );
}

export async function readAddonVersions(aws: Aws, addonName: string): Promise<OfferedAddon[]> {
  const pages = paginateDescribeAddonVersions({ client: aws.client(EKSClient) }, { addonName });
  const addons = await allPages(pages, (page) => page.addons);
  return addons
    .flatMap(({ addonVersions }) => addonVersions ?? [])
    .map(({ addonVersion = '', compatibilities = [] }) => ({
      version: addonVersion,
      minors: compatibilities.map(({ clusterVersion }) => clusterVersion!),
      defaultFor: compatibilities.flatMap(({ clusterVersion, defaultVersion }) =>
        defaultVersion ? clusterVersion! : [],
      ),
    }));
}

const SUPPORT = { STANDARD_SUPPORT: 'standard', EXTENDED_SUPPORT: 'extended', UNSUPPORTED: 'ended' } as const;

async function readClusterVersions(aws: Aws): Promise<OfferedVersion[]> {
  const pages = paginateDescribeClusterVersions({ client: aws.client(EKSClient) }, { includeAll: true });
  const day = (date?: Date): string | undefined => date?.toISOString().slice(0, 10);
  return (await allPages(pages, (page) => page.clusterVersions)).map((offered) => ({
    version: offered.clusterVersion ?? '',
    support: SUPPORT[offered.versionStatus ?? 'STANDARD_SUPPORT'],
    standardSupportEnds: day(offered.endOfStandardSupportDate),
    extendedSupportEnds: day(offered.endOfExtendedSupportDate),
  }));
}
