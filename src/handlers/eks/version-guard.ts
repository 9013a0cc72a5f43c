import { NOTHING, permitsRollback } from '../../contract/deployed';
import type { VersionGuardRequest } from '../../contract/requests';
import { minorDistance } from '../../contract/versions';
import { region } from '../common/aws';
import type { Provider } from '../common/custom-resource';
import { readStack } from '../common/stacks';
import { droppedFeatures } from './dropped-features';
import { findCluster } from './eks-api';
import { forgetRise, noteRise } from './pending-rise';

/** Why the control plane may not go from `live` to the request's version, if there is a reason. */
export function objection(
  request: VersionGuardRequest,
  previous: VersionGuardRequest,
  live: string,
  now: Date,
): string | undefined {
  const { Version: version, DataPlaneVersion: dataPlane = NOTHING } = request;
  const step = minorDistance(version, live);
  const onRecord = previous.RecordedVersion ?? previous.Version;
  if (step === 0) {
    return (request.RecordedVersion ?? onRecord) === onRecord
      ? undefined
      : `recordedVersion is ${request.RecordedVersion} and CloudFormation has ${onRecord} on record, so this deploy could move the control plane; set it to ${onRecord}`;
  }
  if (step < 0 && !permitsRollback(request.RollbackPermit, version, now)) {
    return `the control plane runs ${live} and the code says ${version}, so this deploy could downgrade it; set the version to ${live}, or go back on purpose with 'kube-stacks upgrade --rollback'`;
  }
  if (request.RecordedVersion) return `recordedVersion keeps the control plane from moving to ${version}; remove it`;
  if (previous.RecordedVersion === version) {
    return `CloudFormation has ${version} on record already, so it would not take the control plane there from ${live}; use 'aws eks update-cluster-version', then deploy`;
  }
  if (step > 1) return `the control plane runs ${live} and cannot skip to ${version}; go one minor at a time`;
  if (request.Settings !== previous.Settings) {
    return `a stack rollback cannot undo the move from ${live} to ${version}, so it has to be the control plane's only change; deploy the other changes (settings, access entries, tags) at ${live} first`;
  }
  if (step > 0 && dataPlane !== NOTHING && minorDistance(dataPlane, live) > 0) {
    return `if a node group or an add-on failed, this stack's rollback could not undo the upgrade to ${version}; deploy once with dataPlaneVersion ${live} and then without it, or run 'kube-stacks upgrade'`;
  }
  return undefined;
}

/** Runs before any change to the control plane. */
export const versionGuard: Provider<VersionGuardRequest> = {
  async resolve({ StackId, ResourceProperties: request, OldResourceProperties: previous }) {
    const { rollingBack, operation } = await readStack(StackId);
    if (rollingBack) return {};
    const cluster = await findCluster(request.ClusterName);
    const live = cluster?.version;
    if (live && !previous) {
      throw new Error(
        `an EKS cluster named ${request.ClusterName} already exists in ${region()}; choose another clusterName, or attach to it with EksCluster.fromAttributes()`,
      );
    }
    if (request.RecordedVersion && !previous) {
      throw new Error(`recordedVersion would create the cluster at ${request.RecordedVersion}; remove it`);
    }
    const reason =
      live &&
      previous &&
      (objection(request, previous, live, new Date()) ?? droppedFeatures(request, previous, cluster));
    if (reason) throw new Error(reason);
    const sharesRollback = (request.DataPlaneVersion ?? NOTHING) !== NOTHING;
    if (live && operation && sharesRollback && minorDistance(request.Version, live) > 0) {
      await noteRise(request.ClusterName, StackId, operation);
    }
    return {};
  },

  async remove({ ResourceProperties: { ClusterName } }) {
    await forgetRise(ClusterName);
  },
};
