import type { IConstruct } from 'constructs';
import { minorDistance } from '../../contract/versions';
import { fail } from '../../private/errors';
import { AmiFamily } from '../ami-family';
import type { Hardware } from './hardware';

export type OperatingSystem = 'al2' | 'al2023' | 'bottlerocket' | 'windows' | 'ubuntu';

/** Where AWS or Canonical publishes the newest EKS image of one family, for one kind of hardware and one minor. */
export interface PublishedImage {
  readonly imageParameter: string;
  /** Absent for Ubuntu, which EKS knows only as a custom image. */
  readonly managed?: { readonly amiType: string; readonly releaseParameter: string; readonly jsonKey?: string };
}

export function operatingSystemOf(family: AmiFamily): OperatingSystem {
  return family.split('_')[0].toLowerCase() as OperatingSystem;
}

const FIRST_MINORS: Array<[RegExp, string]> = [
  [/^WINDOWS_2022/, '1.24'],
  [/^WINDOWS_2025/, '1.35'],
  [/^UBUNTU.*2204/, '1.29'],
  [/^UBUNTU.*2404/, '1.31'],
  [/^UBUNTU.*2604/, '1.35'],
];
const LAST_AL2_MINOR = '1.32';

export function publishedImage(
  scope: IConstruct,
  family: AmiFamily,
  hardware: Hardware,
  minor: string,
  noun = 'node group',
): PublishedImage {
  const first = FIRST_MINORS.find(([pattern]) => pattern.test(family))?.[1];
  if (first && minorDistance(minor, first) < 0) {
    fail(
      scope,
      `amiFamily ${family} needs Kubernetes ${first} or later, but this ${noun} is on ${minor}; raise the version or choose an older family`,
    );
  }
  if (family === AmiFamily.AL2 && minorDistance(minor, LAST_AL2_MINOR) > 0) {
    fail(
      scope,
      `amiFamily AL2 has no images after Kubernetes ${LAST_AL2_MINOR}, but this ${noun} is on ${minor}; use AL2023 or BOTTLEROCKET`,
    );
  }
  const image = LOCATORS[operatingSystemOf(family)](hardware, minor, family);
  if (!image) {
    const accelerator = hardware.accelerator === 'standard' ? '' : ` ${hardware.accelerator}`;
    fail(
      scope,
      `amiFamily ${family} has no image for ${hardware.architecture}${accelerator} instances; choose other instanceTypes, or AL2023`,
    );
  }
  return image;
}

/**
 * The SSM parameter with the image id of one named release, beside `newest`, which has the newest's. Windows and Ubuntu
 * have none that a release's name leads to.
 */
export function releaseImageParameter(
  newest: string,
  family: AmiFamily,
  { architecture, accelerator }: Hardware,
  minor: string,
  release: string,
): string | undefined {
  const system = operatingSystemOf(family);
  const [version, date] = release.split('-');
  if (system === 'bottlerocket') return newest.replace('/latest/', `/${version}/`);
  if (system !== 'al2023' && system !== 'al2') return undefined;
  const al2Kind = architecture === 'arm64' ? 'arm64-node' : accelerator === 'standard' ? 'node' : 'gpu-node';
  const kind = system === 'al2' ? al2Kind : `node-al2023-${architecture}-${accelerator}`;
  return newest.replace('/recommended/', `/amazon-eks-${kind}-${minor}-v${date}/`);
}

type Locator = (hardware: Hardware, minor: string, family: AmiFamily) => PublishedImage | undefined;

const typeArchitecture = (hardware: Hardware): string => (hardware.architecture === 'arm64' ? 'ARM_64' : 'x86_64');

function amazonLinux(amiType: string, minor: string, variant: string): PublishedImage {
  const base = `/aws/service/eks/optimized-ami/${minor}/${variant}/recommended`;
  return { imageParameter: `${base}/image_id`, managed: { amiType, releaseParameter: `${base}/release_version` } };
}

const LOCATORS: Record<OperatingSystem, Locator> = {
  al2023: (hardware, minor) => {
    const { architecture, accelerator } = hardware;
    const amiType = `AL2023_${typeArchitecture(hardware)}_${accelerator.toUpperCase()}`;
    return amazonLinux(amiType, minor, `amazon-linux-2023/${architecture}/${accelerator}`);
  },

  al2: ({ architecture, accelerator }, minor) => {
    const plain = accelerator === 'standard';
    if (architecture === 'arm64') return plain ? amazonLinux('AL2_ARM_64', minor, 'amazon-linux-2-arm64') : undefined;
    // AL2's GPU image has the Neuron driver too.
    return plain
      ? amazonLinux('AL2_x86_64', minor, 'amazon-linux-2')
      : amazonLinux('AL2_x86_64_GPU', minor, 'amazon-linux-2-gpu');
  },

  // Bottlerocket's plain variant has the Neuron driver.
  bottlerocket: (hardware, minor, family) => {
    const flavours = [
      ...(hardware.accelerator === 'nvidia' ? ['nvidia'] : []),
      ...(family.endsWith('FIPS') ? ['fips'] : []),
    ];
    const base = `/aws/service/bottlerocket/${['aws-k8s', minor, ...flavours].join('-')}/${hardware.architecture}/latest`;
    const amiType = ['BOTTLEROCKET', typeArchitecture(hardware), ...flavours.map((name) => name.toUpperCase())].join(
      '_',
    );
    return { imageParameter: `${base}/image_id`, managed: { amiType, releaseParameter: `${base}/image_version` } };
  },

  windows: ({ architecture, accelerator }, minor, family) => {
    if (architecture === 'arm64' || accelerator === 'neuron') return undefined;
    const [, year, edition] = family.split('_');
    const base = `/aws/service/ami-windows-latest/Windows_Server-${year}-English-${edition === 'CORE' ? 'Core' : 'Full'}-EKS_Optimized-${minor}`;
    const managed = {
      amiType: `WINDOWS_${edition}_${year}_x86_64`,
      releaseParameter: base,
      jsonKey: 'release_version',
    };
    return { imageParameter: `${base}/image_id`, managed };
  },

  ubuntu: ({ architecture }, minor, family) => {
    const release = family.slice(-4).replace(/^\d\d/, '$&.');
    const product = family.includes('PRO') ? 'eks-pro' : 'eks';
    const volume = release === '22.04' ? 'ebs-gp2' : 'ebs-gp3';
    const processor = architecture === 'arm64' ? 'arm64' : 'amd64';
    return {
      imageParameter: `/aws/service/canonical/ubuntu/${product}/${release}/${minor}/stable/current/${processor}/hvm/${volume}/ami-id`,
    };
  },
};
