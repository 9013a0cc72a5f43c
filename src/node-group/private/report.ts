import { NodeGroupOutput } from '../../contract/deployed';
import type { NodeGroupManifest } from '../../contract/manifest';
import type { Part } from '../../part/private/part';
import type { NodeGroupSpec } from './spec';

/** What a group tells the command about itself. */
export interface GroupReport extends Pick<NodeGroupManifest, 'type' | 'amiType' | 'release'> {
  readonly physicalName: string;
  readonly deployedVersion: string;
  readonly deployedRelease: string;
}

/** Writes the group's outputs, and returns its entry in the manifest. */
export function reportGroup(part: Part, spec: NodeGroupSpec, report: GroupReport): NodeGroupManifest {
  const { physicalName, deployedVersion, deployedRelease, ...described } = report;
  part.output(NodeGroupOutput.PHYSICAL_NAME, physicalName);
  part.output(NodeGroupOutput.TYPE, report.type);
  part.output(NodeGroupOutput.VERSION, deployedVersion);
  part.output(NodeGroupOutput.RELEASE, deployedRelease);
  return {
    name: spec.name,
    version: spec.version.version,
    ownVersion: spec.options.version !== undefined,
    amiFamily: spec.amiFamily,
    ...described,
    instanceTypes: spec.instanceTypes,
    spot: spec.options.spot ?? false,
    minSize: spec.minSize,
    maxSize: spec.maxSize,
    desiredSize: spec.options.desiredSize,
    labels: spec.options.labels ?? {},
    taints: [...spec.taints, ...(spec.options.initialTaints ?? [])],
    architecture: spec.hardware.architecture === 'arm64' ? 'arm64' : 'amd64',
  };
}
