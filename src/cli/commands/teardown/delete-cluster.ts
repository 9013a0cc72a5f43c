import { openCluster } from '../../app/cluster';
import { apply } from '../../apply/apply';
import { nameOf } from '../../aws/ownership';
import { codeBlock, document, literal } from '../../framework/markdown';
import type { Session } from '../../framework/session';
import { counted, section } from '../../framework/text';
import { effectsIn, stepsOf } from '../../model/plan';
import { heedProblems, planFor } from '../pipeline';
import { describeRemoval } from '../views/effects';
import { interfaceLines } from '../views/removal';

export async function deleteCluster(
  session: Session,
  { concurrency, timeout }: { concurrency?: number; timeout?: number },
): Promise<void> {
  const cluster = await openCluster(session);
  const { name } = cluster.manifest;
  const planned = await planFor(cluster, { kind: 'teardown', concurrency, timeout });
  const {
    plan,
    snapshot: { survey },
  } = planned;
  if (!survey) {
    session.progress(`No stack of cluster ${name} is deployed in ${cluster.aws.region}.`);
    return session.print({ stacks: [], removed: [], retained: [] }, () => '');
  }
  heedProblems(session, plan.problems);
  const effects = effectsIn(stepsOf(plan.steps, 'remove'), 'delete', 'keep');
  const deletions = effects.filter(({ subject }) => !subject);
  const { own, foreign } = survey.leftovers;
  const retained = survey.retained.map(({ type, id }) => `${type} ${id}`);
  const replaced = stepsOf(plan.steps, 'delete-groups').flatMap(({ groups }) => groups);
  const ending = plan.steps.filter(({ kind }) => ['end-balancers', 'end-pools', 'sweep-pools'].includes(kind));
  const controllers = [...new Set(effectsIn(ending, 'delete').map(({ reason }) => reason))];
  const preview = [
    section(
      'Node groups that were being replaced, to delete first:',
      replaced.map(({ physicalName, desiredSize }) => `${physicalName} (${counted(desiredSize, 'node')})`),
    ),
    effectsIn(stepsOf(plan.steps, 'conclude'), 'resize').map(({ reason }) => reason),
    section(
      'Stacks to delete, in this order:',
      deletions.map(({ reason, nodes }) => (nodes === undefined ? reason : `${reason} (${counted(nodes, 'node')})`)),
    ),
    section('For load balancers and node pools:', controllers),
    section('In Kubernetes:', effects.filter(({ subject }) => subject).map(describeRemoval)),
    section(
      'Kubernetes created these. They will be removed, with any more that it creates in the meantime:',
      own.map(nameOf),
    ),
    interfaceLines(plan),
    section(
      'These may belong to something else, so they are left alone, but they will block the deletion of the VPC:',
      survey.ownsVpc ? foreign.map(nameOf) : [],
    ),
    section('To be retained:', retained),
  ]
    .flat()
    .join('\n');
  session.progress(preview);
  const go = await session.confirm(
    `Delete cluster ${name} in ${cluster.aws.account}/${cluster.aws.region}, with all that runs in it?`,
  );
  const removed = go ? (await apply(planned)).removed : own.map(nameOf);
  if (go) session.progress(`Deleted cluster ${name}.`);
  await session.print(
    {
      stacks: deletions.map(({ reason }) => reason),
      removed,
      retained: survey.retained,
      ...(controllers.length > 0 && { controllers }),
    },
    () => (go ? section('Retained:', retained).join('\n') : ''),
    () => document(`### Plan to delete cluster ${literal(name)}`, codeBlock(preview)),
  );
}
