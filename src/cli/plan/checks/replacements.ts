import type { Intent } from '../../model/intent';
import { effectsIn, partsIn, type Step, stepsOf, updatesIn } from '../../model/plan';
import { blocks, type Problem } from '../../model/problem';
import { isInPlace, partsOf, type Replacement, wayOut } from '../../model/replacement';
import type { Snapshot } from '../../model/snapshot';
import { changedOutputs } from './stacks';

/** Keeps other commands from what a replacement in progress rests on. */
export function replacementProblems(snapshot: Snapshot, intent: Intent, steps: Step[]): Problem[] {
  if (intent.kind === 'replace' || intent.kind === 'drain') return [];
  const ended = stepsOf(steps, 'conclude').map(({ old }) => old);
  return (snapshot.replacements ?? [])
    .filter(({ old }) => !ended.includes(old))
    .flatMap((replacement) => {
      const harm = harmTo(snapshot, replacement, steps);
      const successor = isInPlace(replacement) ? '' : ` with ${replacement.new}`;
      const text = `node group ${replacement.old} is being replaced${successor}, and this would ${harm}; ${wayOut(replacement)}`;
      return harm ? [blocks(intent.kind === 'deploy' ? `${text}. Other parts deploy with --targets` : text)] : [];
    });
}

function harmTo(snapshot: Snapshot, replacement: Replacement, steps: Step[]): string | undefined {
  // A pool may need a higher limit or another label before the rest of the pods can follow.
  const deployed = updatesIn(steps).flatMap(({ part }) => (part.nodePool ? part.id : []));
  const touched = partsIn(steps).find((id) => partsOf(replacement).includes(id) && !deployed.includes(id));
  if (touched) return `change ${touched}`;
  if (effectsIn(steps, 'version').some(({ from, to }) => from !== to)) return "move the control plane's version";
  // CloudFormation no longer knows that a group outside its stack uses a subnet or a shared role.
  const shared = updatesIn(steps).filter(({ part }) => part.role === 'network' || part.role === 'node-support');
  const [output] = shared
    .flatMap(({ part }) => changedOutputs(snapshot, part.id))
    .filter(({ name }) => name !== 'Version');
  return isInPlace(replacement) && output ? `change or remove ${output.name}, which its old nodes may use` : undefined;
}
