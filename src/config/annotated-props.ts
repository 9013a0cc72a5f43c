import { KubernetesVersion } from '../versions/kubernetes-version';
import type { EksClusterProps } from '../eks/eks-cluster-props';
import { Annotation } from '../contract/annotations';
import { quoted } from './findings';
import type { Context } from './mapping/context';
import { at } from './report';

type Annotated = Pick<EksClusterProps, 'certificateAuthorityRevision' | 'nodeAccessTags' | 'recordedVersion'>;

/** The cluster's props that eksctl has no field for. */
export function annotatedProps(context: Context): Annotated {
  return {
    certificateAuthorityRevision: context.config.metadata.annotations?.[Annotation.CERTIFICATE_AUTHORITY_REVISION],
    nodeAccessTags: nodeAccessTags(context),
    recordedVersion: recordedVersion(context),
  };
}

function nodeAccessTags({ config, report }: Context): Record<string, string> | undefined {
  const { annotations = {} } = config.metadata;
  const written = annotations[Annotation.NODE_ACCESS_TAGS];
  if (written === undefined) return undefined;
  if (written === 'none') return {};
  const pairs = written.split(',').map((pair) => /^([^=]+)=(.*)$/.exec(pair.trim())?.slice(1));
  if (pairs.every((pair) => pair !== undefined)) return Object.fromEntries(pairs);
  const message = `Expected none, or tags such as "team=shop, stage=prod", got ${quoted(written)}.`;
  return report.error(at(annotations, Annotation.NODE_ACCESS_TAGS), message);
}

function recordedVersion({ config, report }: Context): KubernetesVersion | undefined {
  const { annotations = {} } = config.metadata;
  const written = annotations[Annotation.RECORDED_VERSION];
  if (written === undefined) return undefined;
  if (/^1\.[1-9]\d$/.test(written)) return KubernetesVersion.of(written);
  const message = `Expected a minor version such as "1.35", got ${quoted(written)}.`;
  return report.error(at(annotations, Annotation.RECORDED_VERSION), message);
}
