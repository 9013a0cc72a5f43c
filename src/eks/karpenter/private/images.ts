import { Construct } from 'constructs';
import { publishedImage, releaseImageParameter } from '../../../ami/private/catalog';
import type { Hardware } from '../../../ami/private/hardware';
import { nodeImage } from '../../../ami/private/node-image';
import { checkReleasePin } from '../../../ami/private/pins';
import type { Architecture, PoolImage } from '../../../contract/node-pools';
import type { Part } from '../../../part/private/part';
import { isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import type { EksContext } from '../../private/context';
import type { PoolSpec } from './spec';

export interface ResolvedImage {
  /** It may be a token. */
  readonly imageId: string;
  readonly manifest: PoolImage;
}

export function hardwareFor({ accelerator }: PoolSpec, architecture: Architecture): Hardware {
  return { accelerator, architecture: architecture === 'arm64' ? 'arm64' : 'x86_64' };
}

/** An image id for each architecture. An alias would follow AWS's releases, or the control plane, with no deploy. */
export function poolImages(scope: Construct, part: Part, context: EksContext, spec: PoolSpec): ResolvedImage[] {
  const { options, release, amiFamily, architectures } = spec;
  const { minor } = spec.version;
  const pin = options.customImage === undefined ? release._pin : undefined;
  const namesRelease = isKnown(pin) && !pin.startsWith('ami-');
  if (!namesRelease && (options.customImage ?? pin) !== undefined && architectures.length > 1) {
    fail(
      scope,
      `${pin === undefined ? 'customImage' : 'the pinned release'} is one image, and the pool allows amd64 and arm64; allow one architecture, or use a release's name or AmiRelease.locked()`,
    );
  }

  return architectures.map((architecture) => {
    const hardware = hardwareFor(spec, architecture);
    const findParameter = (): string => publishedImage(scope, amiFamily, hardware, minor, 'node pool').imageParameter;
    if (!namesRelease) {
      const home = new Construct(scope, architecture === 'arm64' ? 'Arm64' : 'Amd64');
      const { support, lock } = context;
      const { imageId, manifest } = nodeImage(home, { part, support, lock, spec, findParameter, noun: 'node pool' });
      return { imageId, manifest: { architecture, ...manifest } };
    }
    const parameter = findParameter();
    const pinnedParameter =
      releaseImageParameter(parameter, amiFamily, hardware, minor, pin) ??
      fail(
        scope,
        `release '${pin}' cannot be turned into an image of ${amiFamily}; pin an image id, or use AmiRelease.locked()`,
      );
    checkReleasePin(scope, pin, amiFamily, minor, 'node pool');
    return {
      imageId: part.ssmValue(pinnedParameter),
      manifest: { architecture, policy: 'pinned', parameter, pinnedParameter },
    };
  });
}
