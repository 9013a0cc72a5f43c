import { isDeepStrictEqual } from 'node:util';
import { partId } from '../../../contract/manifest';
import { laterImage } from '../../../contract/node-images';
import { type Architecture, imageOutput, type PoolImage } from '../../../contract/node-pools';
import { ResourceType } from '../../../contract/requests';
import { outputOf, type Snapshot } from '../../model/snapshot';
import { attributesIn, referencesIn } from '../../templates/template';
import { withParameters } from '../../templates/values';
import { imageAnswer } from '../image-lookup';
import { resolved } from '../inputs';
import type { MachineFacts } from '../machines';
import { isReadAtDeploy } from './objects';

/** The image that the pool's stack last gave it. */
export function deployedImage(
  state: Pick<Snapshot, 'parts'>,
  pool: string,
  { architecture }: Pick<PoolImage, 'architecture'>,
): string | undefined {
  return outputOf(state, partId('node-pool', pool), imageOutput(architecture));
}

/** The image that the code names, by its id or by its release. Undefined if the code leaves it open. */
export function fixedImage({ ssm }: Snapshot, { value, pinnedParameter = '' }: PoolImage): string | undefined {
  return value ?? ssm.get(pinnedParameter);
}

/** The published image, when the pool's stack has yet to reach it. A pointer that AWS has moved back is not newer. */
export function newerImage(state: Snapshot, name: string, image: PoolImage): string | undefined {
  const [current, newest] = [deployedImage(state, name, image), state.ssm.get(image.parameter ?? '')];
  return current && newest && laterImage(current, newest, state.imageDates) !== current ? newest : undefined;
}

/** The image that a deploy would give the pool. Undefined if only the deploy can tell. */
export function comingImage(
  { snapshot, part, base = {}, inputs }: MachineFacts,
  architecture: Architecture,
): string | undefined {
  const { declared } = snapshot.templates.get(part.id)!;
  const output = imageOutput(architecture);
  const current = outputOf(snapshot, part.id, output);
  const raw = declared.Outputs?.[output]?.Value;
  const [[id] = ['']] = attributesIn(raw);
  const lookup = declared.Resources?.[id];
  if (referencesIn([raw, lookup?.Properties?.Published]).some((name) => inputs.unknown.includes(name))) {
    return undefined;
  }

  if (lookup?.Type === ResourceType.NODE_IMAGE) {
    const [previous, request] = [base, declared].map(
      (template) => resolved(snapshot, template, inputs.after).Resources?.[id]?.Properties,
    );
    const answer = imageAnswer(snapshot, request!, previous, current ?? '');
    return answer.startsWith('ami-') ? answer : undefined;
  }
  const Value: unknown = withParameters(declared, inputs.after).Outputs?.[output]?.Value;
  if (typeof Value === 'string' && Value.startsWith('ami-')) return Value;
  return isDeepStrictEqual(Value, base.Outputs?.[output]?.Value) && !isReadAtDeploy(Value) ? current : undefined;
}
