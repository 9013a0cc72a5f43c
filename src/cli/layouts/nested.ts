import { filterEntries } from '../../common/records';
import { stackTags } from '../../contract/deployed';
import type { PartManifest } from '../../contract/manifest';
import { type Cluster, declaredTemplate, topLevelTemplate } from '../app/cluster';
import { isCreated, isPaused } from '../aws/stack-status';
import { type DeployedStack, deployedTemplate, describeStack, listStacks, stackResources } from '../aws/stacks';
import { watching } from '../framework/concurrency';
import { refusal } from '../framework/errors';
import { type Deployment, deploymentOf, ownerOf, ROOT } from '../model/deployment';
import type { DeployStep, PartUpdate } from '../model/plan';
import { type DeployedRoot, targetedRoot, wholeRoot } from '../model/root-template';
import { targetOf } from '../model/targets';
import { NESTED_STACK, restoreText, type Template } from '../templates/template';
import { ssmInputs, ssmPaths } from '../templates/values';
import { changeStack, movedSincePreview, movedValues } from './change-stack';
import { type Derivation, hashOf } from './derived-assembly';
import type { Deploying, Layout } from './layout';

interface LiveRoot extends DeployedRoot, Pick<Deployment, 'parts'> {
  readonly stack: DeployedStack;
  readonly children: Map<string, DeployedStack>;
}

interface RootUpdate extends Pick<DeployStep, 'whole'> {
  readonly updates: PartUpdate[];
  /** Deploys each part's interim with this index, in place of its template. */
  readonly interim?: number;
  readonly removed?: DeployedStack[];
}

/** The parts are children of one root, so every change is an update of that. */
export const nested: Layout = {
  async deploy(run, { updates, whole, stage, concurrency }) {
    // One update of a root moves all of its targets at once, so an upgrade's bound is the size of each update.
    const size = (stage && concurrency) || Math.max(updates.length, 1);
    for (let start = 0; start === 0 || start < updates.length; start += size) {
      const batch = updates.slice(start, start + size);
      await run.around(batch, async () => {
        for (let interim = 0; batch.some(({ interims }) => interims[interim]); interim++) {
          await updateRoot(run, { updates: batch.filter(({ interims }) => interims[interim]), interim });
        }
        await updateRoot(run, { updates: batch, whole });
      });
    }
  },

  detach: (run, removed) => updateRoot(run, { updates: [], removed }),

  reread: async ({ aws, manifest }) => deploymentOf(manifest, await listStacks(aws)),
};

async function updateRoot(run: Deploying, update: RootUpdate): Promise<void> {
  const { cluster } = run;
  const { updates, whole } = update;
  const [part] = cluster.manifest.parts;
  const declared = topLevelTemplate(cluster, part);
  const ssm: Record<string, string> = Object.assign({}, whole?.ssm, ...updates.map((each) => each.ssm));
  const rollback = updates.every((each) => each.part.rollbackOnFailure);
  const derive = async (): Promise<Derivation | undefined> => {
    const live = await readRoot(cluster, declared);
    await checkOwnParameters(cluster, whole ? cluster.manifest.parts : updates.map((each) => each.part), live, ssm);
    return derivationFor(cluster, declared, live, update);
  };
  await showingChildren(cluster, update, () => changeStack(run, { id: ROOT, part, rollback, ssm, declared, derive }));
}

/** The root cannot give a child the previewed value of a parameter that the child reads for itself. */
async function checkOwnParameters(
  cluster: Cluster,
  parts: PartManifest[],
  live: LiveRoot | undefined,
  ssm: Record<string, string>,
): Promise<void> {
  const paths = parts.flatMap((part) =>
    Object.values(ssmPaths(declaredTemplate(cluster, part), live?.parts.get(part.id))),
  );
  const [moved] = Object.keys(
    await movedValues(
      cluster,
      filterEntries(ssm, (_, path) => paths.includes(path)),
    ),
  );
  if (moved) throw movedSincePreview(moved);
}

function derivationFor(
  { manifest }: Cluster,
  declared: Template,
  live: LiveRoot | undefined,
  update: RootUpdate,
): Derivation | undefined {
  const { updates, whole, interim, removed = [] } = update;
  const logicalIds = (stacks: (DeployedStack | undefined)[]): string[] =>
    [...(live?.children ?? [])]
      .filter(([, child]) => stacks.some((stack) => stack?.stackId === child.stackId))
      .map(([id]) => id);
  if (whole) {
    const frozen = logicalIds(whole.frozen.map((id) => live?.parts.get(id)));
    return live && frozen.length > 0 ? { template: wholeRoot(declared, live, frozen) } : undefined;
  }
  const interims = new Map(
    updates.map(({ part, interims: all, template }) => [part.id, all[interim ?? -1]?.template ?? template]),
  );
  const source = updates.reduce((root, { part }) => withChild(root, part, interims.get(part.id), live), declared);
  const published = manifest.parts.flatMap(({ id, nestedTemplateFile: file = '' }): [string, Template | null][] => {
    const child = interims.has(id) ? interims.get(id) : null;
    return child === undefined ? [] : [[file, child]];
  });
  return {
    template: targetedRoot(
      source,
      live,
      updates.map(({ part }) => part),
      logicalIds(removed),
    ),
    // The root's tags flow down to every child, so a targeted update keeps the deployed ones.
    tags: live && { ...live.stack.tags, ...stackTags(ownerOf(manifest), 'root') },
    children: Object.fromEntries(published),
  };
}

/** The root with another template for one child, which gets the code's inputs where it has them, and else its present ones. */
function withChild(
  root: Template,
  { nestedLogicalId: id = '' }: PartManifest,
  child: Template | undefined,
  live?: LiveRoot,
): Template {
  const resource = root.Resources?.[id];
  if (!child || !resource) return root;
  const inputs = { ...live?.children.get(id)?.givenParameters, ...Object(resource.Properties?.Parameters) };
  const Properties = {
    ...resource.Properties,
    TemplateURL: JSON.parse(
      JSON.stringify(resource.Properties?.TemplateURL).replace(/[0-9a-f]{64}(?=\.json)/, hashOf(child)),
    ),
    Parameters: filterEntries(inputs, (_, name) => name in (child.Parameters ?? {})),
  };
  return { ...root, Resources: { ...root.Resources, [id]: { ...resource, Properties } } };
}

/** CloudFormation orders the children, so their states come from the root. */
function showingChildren(
  { aws, session, manifest }: Cluster,
  { updates, interim }: RootUpdate,
  work: () => Promise<void>,
): Promise<void> {
  const doing = ({ action, interims }: PartUpdate): string =>
    interim === undefined
      ? action === 'create'
        ? 'creating'
        : 'updating'
      : `updating first, ${interims[interim].purpose}`;
  for (const update of updates) {
    session.board.show(targetOf(update.part), updates.length > 1 ? 'waiting' : doing(update));
  }
  if (updates.length < 2) return work();
  const started = new Set<PartUpdate>();
  const look = async (): Promise<void> => {
    const root = await describeStack(aws, manifest.parts[0].stackName);
    for (const { LogicalResourceId, ResourceStatus = '' } of root ? await stackResources(aws, root) : []) {
      const update = updates.find(({ part }) => part.nestedLogicalId === LogicalResourceId);
      if (update && ResourceStatus.endsWith('_IN_PROGRESS')) started.add(update);
      if (!update || !started.has(update)) continue;
      const ended = ResourceStatus.endsWith('_FAILED') ? 'has failed' : 'waiting for the rest';
      session.board.show(targetOf(update.part), ResourceStatus.endsWith('_IN_PROGRESS') ? doing(update) : ended);
    }
  };
  return watching(look, work);
}

async function readRoot({ aws, manifest }: Cluster, declared: Template): Promise<LiveRoot | undefined> {
  const stacks = await listStacks(aws);
  const { root, parts } = deploymentOf(manifest, stacks);
  if (!root || !(isCreated(root) || isPaused(root))) return undefined;

  const children = new Map<string, DeployedStack>();
  const resources = (await stackResources(aws, root)).filter(({ ResourceType }) => ResourceType === NESTED_STACK);
  for (const { LogicalResourceId = '', PhysicalResourceId, ResourceStatus } of resources) {
    const child = stacks.find(({ stackId }) => stackId === PhysicalResourceId);
    if (child) children.set(LogicalResourceId, child);
    else if (/^(CREATE|UPDATE)_COMPLETE$/.test(ResourceStatus ?? '')) {
      throw refusal(
        `${LogicalResourceId} is already deleted, but its root stack ${root.stackName} is not; finish with 'kube-stacks delete cluster'`,
      );
    }
  }
  const template = restoreText(await deployedTemplate(aws, root), declared);
  return { stack: root, template, children, parts, ssmInputs: ssmInputs(template, root) };
}
