/** What the constructs ask of the function that talks to Kubernetes, and what the command reads back from templates. */
import { isTree, type Tree } from '../common/records';

/**
 * Whatever is put into a cluster has two custom resources. One applies it and never deletes. The other is its claim,
 * whose physical id changes with the set of things claimed. CloudFormation deletes a replaced claim only once the whole
 * update has succeeded, so an object that leaves the code outlives a rollback, and one that moves within a stack is
 * claimed again first.
 */
export const WorkloadType = {
  MANIFEST: 'Custom::KubernetesManifest',
  MANIFEST_CLAIM: 'Custom::KubernetesManifestClaim',
  CHART: 'Custom::HelmChart',
  CHART_CLAIM: 'Custom::HelmChartClaim',
  ACCESS_CHECK: 'Custom::KubernetesAccessCheck',
} as const;

/** Outputs of the WorkloadSupport part. */
export const WorkloadSupportOutput = { ROLE_ARN: 'RoleArn', SERVICE_TOKEN: 'ServiceToken' } as const;

/** The manager of every field that a manifest sets, in server-side apply. */
export const FIELD_MANAGER = 'kube-stacks';

export const ObjectAnnotation = {
  /** A JSON list of claim ids. The last one to leave deletes the object. It is empty on an object that was retained. */
  OWNERS: 'kube-stacks/owners',
  /** Present on an object that was there before, which is never deleted. */
  ADOPTED: 'kube-stacks/adopted',
  /** Present on an object that was retained and then declared again, which a rollback does not delete. */
  RECLAIMED: 'kube-stacks/reclaimed',
} as const;

export interface ObjectReference {
  readonly apiVersion: string;
  readonly kind: string;
  /** Absent for a kind that has none, and for `default`. It is ignored if the cluster says that the kind has none. */
  readonly namespace?: string;
  readonly name: string;
}

export interface KubeObject extends Tree {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: {
    readonly name: string;
    readonly namespace?: string;
    readonly labels?: Record<string, string>;
    readonly annotations?: Record<string, string>;
    readonly uid?: string;
    readonly resourceVersion?: string;
    readonly generation?: number;
    readonly deletionTimestamp?: string;
    readonly finalizers?: string[];
  };
}

/** One object of a manifest, without its content. In a template, its name and namespace may each be a `LateValue`. */
export interface IndexEntry extends ObjectReference {
  /** The same for the same object in any manifest, whatever its API version. It starts the keys of its late values. */
  readonly id: string;
  /** Changes with the object's content, apart from its late values. */
  readonly digest: string;
  /** It stays in the cluster when it leaves the code. */
  readonly retained?: boolean;
}

export const LATE_KEY = 'kube-stacks/late';

/**
 * Stands in a document for a value that exists only at deploy time. That value travels beside the document, so no
 * character in it can change the document's structure.
 */
export interface LateValue {
  readonly [LATE_KEY]: string;
  /** CloudFormation hands a custom resource every scalar as text. */
  readonly number?: boolean;
  /** Text with tokens in it, which then has no value of its own. The rest of the text may be a password. */
  readonly pieces?: Array<string | LateValue>;
}

export function isLate(value: unknown): value is LateValue {
  return isTree(value) && typeof value[LATE_KEY] === 'string';
}

/** An object of a bucket that the function may read. */
export interface AssetLocation {
  readonly Bucket: string;
  readonly Key: string;
}

/** JSON that is in the template, or else in an asset. */
export interface PackedDocument {
  readonly Text?: string;
  readonly Asset?: AssetLocation;
  /** By the key of each `LateValue`. */
  readonly Values?: Record<string, unknown>;
}

/** Parses a packed document's JSON, with `resolve` giving each late value. */
export function unpack<T>(text: string, resolve: (late: LateValue) => unknown): T {
  return JSON.parse(text, (_key, value: unknown) => {
    if (!isLate(value)) return value;
    if (!value.pieces) return resolve(value);
    // The pieces have been through here already. `resolve` may have left one as it was.
    return value.pieces.some(isLate) ? value : value.pieces.join('');
  });
}

/** In every request. Numbers and booleans arrive as text, and a boolean that is false is left out. */
export interface WorkloadRequest {
  readonly ClusterName: string;
  /** The app's attachment name. What an app under another name has put into the cluster is someone else's. */
  readonly Attachment?: string;
  /** How long to wait for the cluster, over all. */
  readonly TimeoutSeconds: string;
}

/** What the resource that applies has, for a manifest and for a chart. */
export interface ApplyRequest extends WorkloadRequest {
  /** A `Ref` to its claim. */
  readonly Claim: string;
  readonly Adopt?: 'true';
  readonly Wait?: 'true';
  readonly Revision?: string;
}

export interface ManifestRequest extends ApplyRequest {
  /** A list of `KubeObject`, in the order of the claim's index. It is an asset when it is large or holds a Secret. */
  readonly Objects: PackedDocument;
  readonly CreateNamespaces?: 'true';
}

export interface ManifestClaimRequest extends WorkloadRequest {
  /** A list of `IndexEntry`. It is never an asset, so deleting needs no bucket. */
  readonly Index: PackedDocument;
}

/** Names a Helm release. */
export interface ReleaseReference {
  readonly Release: string;
  readonly Namespace: string;
}

/** The ConfigMap that carries the claims on a release. A release without one is someone else's. */
export function releaseMarker({ Release, Namespace }: ReleaseReference): ObjectReference {
  const name = `kube-stacks.helm.${Namespace}.${Release}`;
  return { apiVersion: 'v1', kind: 'ConfigMap', namespace: 'kube-system', name };
}

export interface ChartRequest extends ApplyRequest, ReleaseReference {
  /** A chart's name in `Repository`, which is an `https://` or `oci://` address. For a local chart, its name alone. */
  readonly Chart: string;
  readonly Repository?: string;
  readonly Version?: string;
  /** A local chart: a `.tgz` archive, or a folder as a JSON mapping from each file's path to its base64. */
  readonly ChartAsset?: AssetLocation;
  /** A mapping. It is always an asset, as any value may be a secret. */
  readonly ChartValues?: PackedDocument;
  readonly CreateNamespace?: 'true';
  readonly SkipCrds?: 'true';
  /** The definitions in the chart's `crds` folders are applied before Helm runs. */
  readonly UpdateCrds?: 'true';
  /** Helm may delete the release's objects of the `RETAINED_KINDS`. */
  readonly DeleteData?: 'true';
}

/** One version, where Helm would take anything less for a range. */
export function isExactVersion(version: string): boolean {
  return /^v?\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?(\+[0-9A-Za-z.-]+)?$/.test(version);
}

export interface ChartClaimRequest extends WorkloadRequest, ReleaseReference, Pick<ChartRequest, 'DeleteData'> {
  /** The release stays in the cluster when it leaves the code. */
  readonly Retained?: 'true';
}

/** A manifest or a chart as the assembly's metadata has it, wherever it is declared. */
export interface ContentManifest {
  /** The construct path. */
  readonly path: string;
  /** The id of the cluster's part that holds it. Absent in a stack of the user's. */
  readonly part?: string;
  /** The name of the top-level stack that holds it. */
  readonly stackName: string;
  /** A manifest's objects. A name that is a token is `UNRESOLVED`. */
  readonly objects?: Array<ObjectReference & Pick<IndexEntry, 'id'>>;
  readonly release?: ReleaseReference;
}

export function apiGroup({ apiVersion }: Pick<ObjectReference, 'apiVersion'>): string {
  return apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
}

/** Such as `Deployment.apps`, or `Secret` in the core group. */
export function groupKind(object: Pick<ObjectReference, 'apiVersion' | 'kind'>): string {
  return [object.kind, apiGroup(object)].filter(Boolean).join('.');
}

export const CRD = 'CustomResourceDefinition.apiextensions.k8s.io';

/** Deleting one of these deletes data, or everything that it holds. */
export const RETAINED_KINDS = ['Namespace', CRD, 'PersistentVolumeClaim', 'PersistentVolume'];

/** The kind that a CustomResourceDefinition defines, as `groupKind` gives it. Undefined for any other object. */
export function definedKind(object: KubeObject): string | undefined {
  const spec = object.spec as { group?: string; names?: { kind?: string } } | undefined;
  return groupKind(object) === CRD ? `${spec?.names?.kind}.${spec?.group}` : undefined;
}

/** Other groups that end in `.k8s.io`, such as the Gateway API's, come from CustomResourceDefinitions. */
const BUILT_IN_GROUPS = `admissionregistration apiextensions apiregistration authentication authorization certificates
  coordination discovery events flowcontrol.apiserver internal.apiserver networking node rbac.authorization resource
  scheduling storage storagemigration`
  .split(/\s+/)
  .map((name) => `${name}.k8s.io`);

/** A custom group always has a dot. */
export function isBuiltIn(object: Pick<ObjectReference, 'apiVersion'>): boolean {
  const group = apiGroup(object);
  return !group.includes('.') || BUILT_IN_GROUPS.includes(group);
}

/**
 * A Secret's `stringData` is applied as `data`. The API server would copy it there with no owner, so a key that left the
 * code would stay for good. Late values, which the command cannot resolve, stay as they are.
 */
export function asApplied(object: KubeObject): KubeObject {
  const { stringData, ...secret } = object;
  if (groupKind(object) !== 'Secret' || !isTree(stringData)) return object;
  if (isLate(stringData) || isLate(secret.data)) return secret;
  const encoded = Object.entries(stringData).map(([key, text]) => [
    key,
    isLate(text) ? text : Buffer.from(String(text ?? '')).toString('base64'),
  ]);
  return { ...secret, data: { ...Object(secret.data), ...Object.fromEntries(encoded) } };
}

export function referenceTo({ apiVersion, kind, metadata }: KubeObject): ObjectReference {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
}

/** As messages name an object: `Deployment shop/web`. */
export function objectName({ kind, namespace, name }: Omit<ObjectReference, 'apiVersion'>): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

/** The name of the stack that holds a claim, from the claim's id. */
export function claimedBy(claim: string): string {
  return claim.split('/')[1];
}

/** The claims on a live object. Undefined if this library has never applied it. */
export function ownersOf({ metadata }: KubeObject): string[] | undefined {
  const text = metadata.annotations?.[ObjectAnnotation.OWNERS];
  try {
    const owners: unknown = JSON.parse(text ?? '');
    return Array.isArray(owners) ? owners.map(String) : undefined;
  } catch {
    return undefined;
  }
}
