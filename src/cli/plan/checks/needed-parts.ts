import { ControlPlaneOutput } from '../../../contract/deployed';
import type { PartManifest } from '../../../contract/manifest';
import { minorDistance } from '../../../contract/versions';
import { isCreated } from '../../aws/stack-status';
import { ROOT } from '../../model/deployment';
import { type Step, updatesIn } from '../../model/plan';
import { blocks, type Problem } from '../../model/problem';
import { nodeVersionOf, type Snapshot } from '../../model/snapshot';
import { inDependencyOrder, targetOf } from '../../model/targets';
import { attributesIn, callsOf } from '../../templates/template';

/** Refuses targets that need a part, an output or a version that is neither deployed nor among them. */
export function neededParts(snapshot: Snapshot, steps: Step[], asked: string[]): Problem[] {
  const deployed = updatesIn(steps).map(({ part }) => part);
  const targets = snapshot.manifest.parts.filter((part) => deployed.includes(part) || asked.includes(part.id));
  const needed = new Set(deployed);
  for (const part of needed) unmetNeeds(snapshot, part, needed).forEach((other) => needed.add(other));
  const missing = [...needed].filter((part) => !targets.includes(part));
  return missing.length > 0 ? [missingTargets(snapshot, targets, missing)] : [];
}

function missingTargets({ manifest }: Snapshot, targets: PartManifest[], lacking: PartManifest[]): Problem {
  const all = inDependencyOrder(manifest.parts).filter((part) => targets.includes(part) || lacking.includes(part));
  const missing = all.filter((part) => lacking.includes(part));
  const words = (parts: PartManifest[], separator: string): string => parts.map(targetOf).join(separator);
  return blocks(
    `deploying ${words(targets, ', ')} needs something that is not deployed yet from ${words(missing, ', ')}; add that: kube-stacks deploy --targets ${words(all, ',')}`,
  );
}

function unmetNeeds(snapshot: Snapshot, part: PartManifest, coming: Set<PartManifest>): PartManifest[] {
  const { parts } = snapshot.manifest;
  const absent = parts.filter(({ id }) => part.dependsOn.includes(id) && !isCreated(snapshot.parts.get(id)));
  // Add-ons wait for one group, but any other can run them too.
  const hasNodes = [...coming, ...[...snapshot.parts.values()].filter(isCreated)].some((other) => other.nodeGroup);
  const firstGroup = hasNodes ? [] : absent.filter((other) => other.nodeGroup).slice(0, 1);

  const version = nodeVersionOf(snapshot.manifest, part);
  const behind = parts.filter(({ id, role }) => {
    const deployed = role === 'control-plane' && snapshot.parts.get(id)?.outputs[ControlPlaneOutput.VERSION];
    return version && deployed && minorDistance(version, deployed) > 0;
  });
  return [...absent.filter((other) => !other.nodeGroup), ...firstGroup, ...behind, ...lackingOutputs(snapshot, part)];
}

/** The parts that `part` takes a value from which they do not give yet. */
function lackingOutputs(snapshot: Snapshot, part: PartManifest): PartManifest[] {
  const template = snapshot.templates.get(part.nestedLogicalId ? ROOT : part.id)?.declared ?? {};
  const { parts } = snapshot.manifest;
  const lacking = (owns: (other: PartManifest) => boolean, output: string): PartManifest[] =>
    parts.filter((other) => owns(other) && snapshot.parts.get(other.id)?.outputs[output] === undefined);
  if (part.nestedLogicalId) {
    return attributesIn(template.Resources?.[part.nestedLogicalId]).flatMap(([id, attribute]) =>
      lacking((other) => other.nestedLogicalId === id, attribute.replace(/^Outputs\./, '')),
    );
  }
  const weak = (callsOf('Fn::GetStackOutput', template) as { StackName: string; OutputName: string }[]).flatMap(
    (call) => lacking((other) => other.stackName === call.StackName, call.OutputName),
  );
  const exported = new Set([...snapshot.parts.values()].flatMap(({ exports }) => Object.keys(exports)));
  const imports = callsOf('Fn::ImportValue', template).filter((name) => !exported.has(name as string));
  const exporters = parts.filter(({ stackName }) => imports.some((name) => String(name).startsWith(`${stackName}:`)));
  return [...weak, ...exporters];
}
