import type { IConstruct } from 'constructs';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';

export interface Hardware {
  readonly architecture: 'x86_64' | 'arm64';
  readonly accelerator: 'standard' | 'nvidia' | 'neuron';
}

/** Read from the name, so that instance types newer than this library work. */
export function hardwareOfType(scope: IConstruct, instanceType: string): Hardware {
  const match = /^([a-z]+)-?(\d+)([a-z0-9-]*)\.[a-z0-9-]+$/.exec(instanceType);
  if (!match) fail(scope, `instance type ${JSON.stringify(instanceType)} is not valid; write it as 'm7g.large'`);
  const [, series, generation, traits] = match;
  const graviton = series === 'a' || traits.startsWith('g') || (series === 'p' && traits.includes('-gb'));
  // g4ad has an AMD GPU, for which there is no special image.
  const nvidia = ['p', 'g', 'gr'].includes(series) && `${series}${generation}${traits}` !== 'g4ad';
  return {
    architecture: graviton ? 'arm64' : 'x86_64',
    accelerator: nvidia ? 'nvidia' : ['inf', 'trn'].includes(series) ? 'neuron' : 'standard',
  };
}

/** What one image has to support to run on all of these. Tokens are taken to match the rest, or plain x86. */
export function hardwareOf(scope: IConstruct, instanceTypes: string[]): Hardware {
  const known = instanceTypes.filter(isKnown).map((name) => ({ name, ...hardwareOfType(scope, name) }));
  const [first = { name: '', architecture: 'x86_64', accelerator: 'standard' } as const] = known;
  for (const [trait, plural] of [
    ['architecture', 'architectures'],
    ['accelerator', 'accelerators'],
  ] as const) {
    const other = known.find((type) => type[trait] !== first[trait]);
    if (other) {
      fail(
        scope,
        `instanceTypes mixes ${plural}: ${first.name} is ${first[trait]} and ${other.name} is ${other[trait]}; one image cannot serve both, so make a group for each`,
      );
    }
  }
  return { architecture: first.architecture, accelerator: first.accelerator };
}
