import type { Part } from '../../part/private/part';
import type { Support } from '../../part/private/support';
import type { Lock } from '../../versions/private/lock';
import type { NodeEntryTags } from './node-entry-tags';

/** What the parts of an EKS cluster know about it, whether this app owns the cluster or not. */
export interface EksContext {
  readonly clusterName: string;
  readonly attachment?: string;
  readonly ipv6: boolean;
  readonly securityGroupId: string;
  readonly lock: Lock;
  readonly support: Support;
  /** The shared name of the parameter that changes whenever a release is held. */
  readonly retryParameterToken: string;
  /** Absent when something else owns the cluster. */
  readonly controlPlane?: Part;
  /** False for a cluster whose nodes get their access from the aws-auth ConfigMap. */
  readonly accessEntries: boolean;
  readonly nodeEntryTags: NodeEntryTags;
  readonly certificateAuthorityRevision?: string;
  /** Not known for a cluster that something else owns. */
  readonly autoMode?: boolean;
  /** Whether the private subnets have a route to an AWS service. Absent when the user brings the VPC. */
  readonly reaches?: (service: string) => boolean;
}
