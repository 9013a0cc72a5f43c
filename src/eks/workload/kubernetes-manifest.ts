import type { RemovalPolicy } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import {
  definedKind,
  groupKind,
  type IndexEntry,
  type KubeObject,
  referenceTo,
  RETAINED_KINDS,
  WorkloadType,
} from '../../contract/workloads';
import { shortHash } from '../../private/names';
import type { ContentProps } from './content-props';
import { addContent, isRetained, workloadsOf } from './private/content';
import { LateValues } from './private/late-values';
import { type Declared, declareObjects } from './private/objects';
import { pack, packInline } from './private/packing';
import { readSources } from './private/sources';

/** Properties of a `KubernetesManifest`. Give at least one of `objects`, `yaml` and `path`. */
export interface KubernetesManifestProps extends ContentProps {
  /**
   * Kubernetes objects, such as those from a cdk8s chart's `toJson()`. Their values may hold tokens.
   *
   * @default - none
   */
  readonly objects?: Array<Record<string, unknown>>;

  /**
   * YAML or JSON text, with any number of documents. Its values may hold tokens.
   *
   * @default - none
   */
  readonly yaml?: string;

  /**
   * A YAML or JSON file, or a folder of them at any depth, relative to the folder where the app runs.
   *
   * @default - none
   */
  readonly path?: string;

  /**
   * The namespace for objects that do not specify one.
   *
   * @default 'default'
   */
  readonly kubernetesNamespace?: string;

  /**
   * Creates the objects' namespaces if they are missing, and leaves alone those that exist. They are never deleted.
   *
   * @default false
   */
  readonly createNamespaces?: boolean;

  /**
   * What happens to an object when you remove it from your code. Deploy a new policy before you remove the object.
   *
   * @default - Namespaces, CustomResourceDefinitions, volumes and volume claims are retained, and the rest is deleted
   */
  readonly removalPolicy?: RemovalPolicy;
}

/** Kubernetes objects that are applied to an EKS cluster, and deleted when they leave the code. */
export class KubernetesManifest extends Construct {
  constructor(scope: Construct, id: string, props: KubernetesManifestProps) {
    super(scope, id);
    const workloads = workloadsOf(this, props.cluster);
    const declared = declareObjects(this, readSources(this, props), props.kubernetesNamespace);
    const retainAll = isRetained(this, props.removalPolicy);

    const inObjects = new LateValues(this);
    const inIndex = new LateValues(this, { wholeText: true });
    const objects = declared.map(({ id: key, object }) => inObjects.extract(object, key));
    const index = declared.map(({ id: key, object }, position) => {
      const retained = retainAll ?? RETAINED_KINDS.includes(groupKind(object));
      const digest = shortHash(JSON.stringify(objects[position]), 12);
      const entry: IndexEntry = { id: key, ...referenceTo(object), digest, retained: retained || undefined };
      return inIndex.extract(entry, key);
    });
    // An asset keeps a Secret's data out of the template, and so out of every diff.
    const hasSecret = declared.some(({ object }) => groupKind(object) === 'Secret');

    addContent(this, props, {
      claim: { type: WorkloadType.MANIFEST_CLAIM, properties: { Index: packInline(index, inIndex) } },
      apply: {
        type: WorkloadType.MANIFEST,
        properties: {
          Objects: pack(this, workloads.support, objects, inObjects, hasSecret),
          CreateNamespaces: props.createNamespaces || undefined,
        },
      },
    });
    workloads.register({
      construct: this,
      described: { objects: declared.map(({ id: key, object }) => ({ id: key, ...referenceTo(object) })) },
      claims: declared.map((each, position) => claimOn(each, objects[position])),
      provides: declared.flatMap(({ object }) => providedBy(object)),
      needs: declared.flatMap(({ object }) => [
        groupKind(object),
        ...(props.createNamespaces ? [] : [`namespace ${object.metadata.namespace}`]),
      ]),
    });
  }
}

function claimOn({ id, name }: Declared, content: unknown): { key: string; name: string; content: string } {
  return { key: id, name, content: JSON.stringify(content) };
}

function providedBy(object: KubeObject): string[] {
  if (groupKind(object) === 'Namespace') return [`namespace ${object.metadata.name}`];
  const kind = definedKind(object);
  return kind ? [kind] : [];
}
