import { isDeepStrictEqual } from 'node:util';
import { filterEntries } from '../../../common/records';
import { ResourceType } from '../../../contract/requests';
import type { DeployedStack } from '../../aws/stacks';
import { type Held, heldIn, holderTemplates } from '../../model/contents';
import { outputOf, type Snapshot } from '../../model/snapshot';
import { holdsContents, isContentType } from '../../templates/contents';
import { diffTemplates } from '../../templates/diff';
import { attributesIn, MASKED, NESTED_STACK, referencesIn, type Template } from '../../templates/template';
import { ssmPaths } from '../../templates/values';
import { imageAnswer } from '../image-lookup';
import { type Inputs, inputsOf, resolved } from '../inputs';

/** A thing in the code, with what its stack has of it. */
export interface Declared {
  readonly held: Held;
  readonly previous?: Held;
  /** Any change to a manifest applies all of its objects again. */
  readonly applied: 'yes' | 'maybe' | 'no';
}

/** The manifests and charts of a part or of the root, in its stack and in the code. */
export interface Sides {
  readonly declared: Declared[];
  /** In the stack, and no longer in its template. */
  readonly leaving: Held[];
  /** The resources and inputs that may have another value after the deploy. */
  readonly moving: string[];
}

export function sidesOf(snapshot: Snapshot, id: string, coming: string[]): Sides {
  const { declared = {}, deployed } = holderTemplates(snapshot, id);
  if (![declared, deployed].some(holdsContents)) return { declared: [], leaving: [], moving: [] };
  const part = snapshot.manifest.parts.find((each) => each.id === id);
  const inputs = part ? inputsOf(snapshot, part, coming) : rootInputs(snapshot, declared);
  const before = heldIn(deployed, deployed && resolved(snapshot, deployed, inputs.before));
  const after = heldIn(declared, resolved(snapshot, declared, inputs.after));
  const changed = diffTemplates(deployed ?? {}, declared).filter(
    ({ type }) => !isContentType(type) && type !== NESTED_STACK,
  );
  const moving = [
    ...inputs.unknown,
    ...changed.map(({ logicalId }) => logicalId),
    ...(deployed ? movingLookups(snapshot, id, deployed, declared, inputs) : []),
  ];

  const requests = new Map(before.map(({ logicalId, request }) => [logicalId, request]));
  const applied = ({ logicalId, request }: Held): Declared['applied'] => {
    if (!isDeepStrictEqual(requests.get(logicalId), request)) return 'yes';
    return referencesIn(request).some((name) => moving.includes(name)) ? 'maybe' : 'no';
  };
  const identity = ({ key, lateName = '' }: Held): string => key + lateName;
  const [earlier, later] = [before, after].map((side) => new Map(side.map((held) => [identity(held), held])));
  return {
    declared: after.map((held) => ({ held, previous: earlier.get(identity(held)), applied: applied(held) })),
    leaving: before.filter((held) => !later.has(identity(held))),
    moving,
  };
}

/** An image lookup gives another answer with the same template, when AWS has published one. */
function movingLookups(
  snapshot: Snapshot,
  id: string,
  deployed: Template,
  declared: Template,
  inputs: Pick<Inputs, 'before' | 'after'>,
): string[] {
  const lookups = Object.values(declared.Resources ?? {}).filter(({ Type }) => Type === ResourceType.NODE_IMAGE);
  if (lookups.length === 0) return [];
  const [before, after] = [resolved(snapshot, deployed, inputs.before), resolved(snapshot, declared, inputs.after)];
  return Object.entries(declared.Outputs ?? {}).flatMap(([output, { Value }]) => {
    const [[lookup] = ['']] = attributesIn(Value);
    const { Type, Properties = {} } = after.Resources?.[lookup] ?? {};
    const current = outputOf(snapshot, id, output) ?? '';
    const previous = before.Resources?.[lookup]?.Properties;
    return Type === ResourceType.NODE_IMAGE && imageAnswer(snapshot, Properties, previous, current) !== current
      ? lookup
      : [];
  });
}

function rootInputs({ root, ssm }: Snapshot, declared: Template): Pick<Inputs, 'before' | 'after' | 'unknown'> {
  const before = readableParameters(root);
  const read = Object.entries(ssmPaths(declared, root)).flatMap(([name, path]) =>
    ssm.get(path) === undefined ? [] : [[name, ssm.get(path)]],
  );
  return { before, after: { ...before, ...Object.fromEntries(read) }, unknown: [] };
}

export function readableParameters(stack: DeployedStack | undefined): Record<string, string> {
  return filterEntries(stack?.parameters, (value) => value !== MASKED);
}
