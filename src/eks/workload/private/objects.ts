import { Token } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { isTree, omit, type Tree } from '../../../common/records';
import { UNRESOLVED } from '../../../contract/manifest';
import {
  definedKind,
  groupKind,
  isBuiltIn,
  type KubeObject,
  ObjectAnnotation,
  objectName,
  referenceTo,
} from '../../../contract/workloads';
import { isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import { keyFor } from '../../../private/rendering';
import type { Source } from './sources';

/** Each has an entry in the template, and in every event twice. */
const MAX_OBJECTS = 500;
/** The API server takes no larger request. */
const MAX_OBJECT_BYTES = 3 * 1024 * 1024;

/** The built-in kinds that have no namespace. The function asks the cluster; this only names them right in previews. */
const CLUSTER_WIDE = `Namespace Node PersistentVolume CustomResourceDefinition APIService ClusterRole ClusterRoleBinding
  StorageClass CSIDriver VolumeAttributesClass PriorityClass RuntimeClass IngressClass DeviceClass FlowSchema
  PriorityLevelConfiguration MutatingWebhookConfiguration ValidatingWebhookConfiguration ValidatingAdmissionPolicy
  ValidatingAdmissionPolicyBinding MutatingAdmissionPolicy MutatingAdmissionPolicyBinding`.split(/\s+/);

/** What `kubectl get -o yaml` adds. The API server refuses some of it, and sets the rest itself. */
const SERVER_METADATA = ['uid', 'resourceVersion', 'generation', 'creationTimestamp', 'managedFields', 'selfLink'];

export interface Declared {
  /** As in `IndexEntry`. */
  readonly id: string;
  /** As messages name it. */
  readonly name: string;
  readonly object: KubeObject;
}

/** Checks what can be checked without a cluster, and gives each object its namespace. */
export function declareObjects(scope: Construct, sources: Source[], defaultNamespace?: string): Declared[] {
  if (defaultNamespace !== undefined) checkNamespace(scope, 'kubernetesNamespace', defaultNamespace);
  const all = sources.flatMap(unlisted);
  if (all.length > MAX_OBJECTS) {
    fail(scope, `it has ${all.length} objects, and the limit is ${MAX_OBJECTS}; split it over several manifests`);
  }
  const objects = all.map((source) => checked(scope, source));
  const customClusterWide = objects
    .filter(({ spec }) => (spec as Tree | undefined)?.scope === 'Cluster')
    .map(definedKind);
  const seen = new Map<string, Source>();
  return objects.map((given, index) => {
    const isClusterWide = isBuiltIn(given) && CLUSTER_WIDE.includes(given.kind);
    const stated = given.metadata.namespace || defaultNamespace;
    const namespace = isClusterWide || customClusterWide.includes(groupKind(given)) ? undefined : stated;
    const object = { ...given, metadata: { ...given.metadata, namespace } };
    const id = keyFor(scope, [groupKind(object), namespace ?? 'default', object.metadata.name].join('/'));
    const name = objectName(referenceTo(object)).replace(/\$\{Token\[.*?\]\}/g, UNRESOLVED);
    const earlier = seen.get(id);
    if (earlier) fail(scope, `${all[index].at()}: ${name} is also declared at ${earlier.at()}; keep one`);
    seen.set(id, all[index]);
    return { id, name, object };
  });
}

export function checkNamespace(scope: Construct, where: string, namespace: unknown): void {
  if (
    typeof namespace !== 'string' ||
    (isKnown(namespace) && !/^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/.test(namespace))
  ) {
    fail(
      scope,
      `${where} ${JSON.stringify(namespace)} is not a namespace; use up to 63 lower-case letters, digits and '-'`,
    );
  }
}

/** The items of a `List` or a JSON array, and any other object as it is. */
function unlisted(source: Source): Source[] {
  const { value, at } = source;
  const isList = isTree(value) && /List$/.test(String(value.kind)) && Array.isArray(value.items);
  if (!isList && !Array.isArray(value)) return [source];
  const [items, prefix] = isList ? [value.items as unknown[], ['items']] : [value as unknown[], []];
  return items.flatMap((item, index) => unlisted({ value: item, at: (...path) => at(...prefix, index, ...path) }));
}

function checked(scope: Construct, { value, at }: Source): KubeObject {
  const refuse = (path: string[], problem: string): never => fail(scope, `${at(...path)}: ${problem}`);
  if (!isTree(value) || Token.isUnresolved(value)) {
    return refuse([], 'this is not a Kubernetes object, which is a mapping with apiVersion, kind and metadata');
  }
  const { apiVersion, kind, metadata } = value;
  if (String(apiVersion).startsWith('kustomize.config.k8s.io/')) {
    refuse([], "a kustomization is not applied here; give the output of 'kubectl kustomize' instead");
  }
  if (typeof apiVersion !== 'string' || !/^([a-z0-9.-]+\/)?[a-z][a-z0-9-]*$/.test(apiVersion)) {
    refuse(['apiVersion'], "apiVersion must be plain text such as 'v1' or 'apps/v1'");
  }
  if (typeof kind !== 'string' || !/^[A-Za-z][A-Za-z0-9-]*$/.test(kind)) {
    refuse(['kind'], "kind must be plain text such as 'Deployment'");
  }
  if (!isTree(metadata) || typeof metadata.name !== 'string' || metadata.name === '') {
    return refuse(['metadata', 'name'], `the ${kind} needs metadata.name, as text; generateName cannot be applied`);
  }
  if (isKnown(metadata.name) && /^\.\.?$|[/%]/.test(metadata.name)) {
    refuse(['metadata', 'name'], `the name ${JSON.stringify(metadata.name)} is not valid; leave out '/' and '%'`);
  }
  if (metadata.namespace) {
    checkNamespace(scope, `${at('metadata', 'namespace')}: metadata.namespace`, metadata.namespace);
  }

  const object = value as KubeObject;
  const holdsData = ['ConfigMap', 'Secret'].includes(groupKind(object));
  const textFields = [
    ['metadata', 'labels'],
    ['metadata', 'annotations'],
    ...(holdsData ? [['data'], ['stringData']] : []),
  ];
  for (const path of textFields) {
    const mapping = path.reduce<unknown>((parent, key) => (parent as Tree)[key], object);
    if (mapping === undefined || mapping === null || Token.isUnresolved(mapping)) continue;
    if (!isTree(mapping)) return refuse(path, `${path.join('.')} must be a mapping`);
    for (const [key, item] of Object.entries(mapping)) {
      const field = [...path, key];
      if (item === undefined || item === null) continue;
      if (typeof item !== 'string') refuse(field, `${field.join('.')} must be text; put it in quotes`);
      const isEncoded = kind === 'Secret' && path[0] === 'data' && isKnown(item);
      if (isEncoded && !/^[A-Za-z0-9+/\r\n]*[=\r\n]*$/.test(item as string)) {
        refuse(field, `${field.join('.')} is not base64; put plain text under stringData`);
      }
    }
  }
  if (sizeOf(object) > MAX_OBJECT_BYTES) refuse([], `the ${kind} is larger than the 3 MiB that Kubernetes accepts`);
  const annotations = isTree(metadata.annotations) && !Token.isUnresolved(metadata.annotations);
  return {
    ...omit(object, ['status']),
    metadata: {
      ...omit(metadata, SERVER_METADATA),
      ...(annotations && { annotations: omit(metadata.annotations as Tree, Object.values(ObjectAnnotation)) }),
    },
  } as KubeObject;
}

/** Leaves what contains itself to the step that can say where. */
function sizeOf(object: KubeObject): number {
  try {
    return JSON.stringify(object).length;
  } catch {
    return 0;
  }
}
