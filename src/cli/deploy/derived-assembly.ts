import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { sha256 } from '../../common/hash';
import type { Artifact, AssemblyManifest, StackArtifact } from '../app/assembly';
import { readJson } from '../framework/files';
import type { Template } from '../templates/template';

interface Asset {
  readonly source: { path?: string; directory?: string };
}

interface AssetManifest {
  readonly files?: Record<string, Asset>;
  readonly dockerImages?: Record<string, Asset>;
}

/**
 * Writes into `folder` an assembly that holds one stack with another template, so that `cdk deploy` still assumes
 * the roles and publishes the assets. The template goes to a key made from its own hash, and overwrites nothing.
 */
export function deriveAssembly(
  folder: string,
  stack: StackArtifact,
  template: Template,
  tags = stack.properties?.tags,
): void {
  const { id, directory, properties: { templateFile = '' } = {} } = stack;
  const { artifacts = {}, ...header } = readJson<AssemblyManifest>(join(directory, 'manifest.json'));
  const text = JSON.stringify(template);
  writeFileSync(join(folder, templateFile), text);

  const oldHash = stack.properties?.stackTemplateAssetObjectUrl?.match(/[0-9a-f]{64}/g)?.at(-1);
  const newHash = sha256(text);
  const write = (file: string, content: unknown): void => {
    const json = JSON.stringify(content);
    writeFileSync(join(folder, file), oldHash ? json.replaceAll(oldHash, newHash) : json);
  };

  const derived: Record<string, Artifact> = {};
  const dependencies = (stack.dependencies ?? []).filter((other) => artifacts[other]?.type === 'cdk:asset-manifest');
  for (const other of dependencies) {
    const file = artifacts[other].properties?.file ?? '';
    const assets = readJson<AssetManifest>(join(directory, file));
    for (const { source } of [...Object.values(assets.files ?? {}), ...Object.values(assets.dockerImages ?? {})]) {
      if (source.path && source.path !== templateFile) source.path = resolve(directory, source.path);
      if (source.directory) source.directory = resolve(directory, source.directory);
    }
    write(file, assets);
    derived[other] = artifacts[other];
  }
  const { additionalMetadataFile, metadata, ...artifact } = artifacts[id];
  // The metadata holds the app's error annotations, which must still stop the deploy.
  const separate = additionalMetadataFile ? readJson<object>(join(directory, additionalMetadataFile)) : {};
  derived[id] = {
    ...artifact,
    dependencies,
    metadata: { ...metadata, ...separate },
    properties: { ...stack.properties, tags },
  };
  write('manifest.json', { ...header, artifacts: derived });
}
