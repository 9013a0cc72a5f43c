import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Asset } from 'aws-cdk-lib/aws-s3-assets';
import { AssetHashType } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { sha256 } from '../../../common/hash';
import type { AssetLocation, PackedDocument } from '../../../contract/workloads';
import type { LateValues } from './late-values';
import type { WorkloadSupport } from './support';

/** A template may have 1 MB in all, and so may an event, which holds both the old and the new properties. */
const MAX_INLINE_CHARACTERS = 32 * 1024;

/** `document` is what `late` has extracted. */
export function packInline(document: unknown, late: LateValues): PackedDocument {
  // CloudFormation would act on `{{resolve:`, and gives back a question mark for what is not ASCII.
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return { Text: JSON.stringify(document).replace(/[^ -~]|(?<=\{)\{/g, escape), Values: late.values };
}

/** In the template if it is small, and otherwise in an asset. */
export function pack(
  scope: Construct,
  support: WorkloadSupport,
  document: unknown,
  late: LateValues,
  alwaysAsset = false,
): PackedDocument {
  const { Text = '', Values } = packInline(document, late);
  if (!alwaysAsset && Text.length <= MAX_INLINE_CHARACTERS) return { Text, Values };
  return { Asset: addAsset(scope, 'Document', support, Text, 'json'), Values };
}

/** Publishes content as a file that the function may read. */
export function addAsset(
  scope: Construct,
  id: string,
  support: WorkloadSupport,
  content: string | Uint8Array,
  extension: string,
): AssetLocation {
  const folder = mkdtempSync(join(tmpdir(), 'kube-stacks-'));
  try {
    const path = join(folder, `content.${extension}`);
    writeFileSync(path, content);
    const asset = new Asset(scope, id, { path, assetHash: sha256(content), assetHashType: AssetHashType.CUSTOM });
    support.grantRead(scope, asset);
    return { Bucket: asset.s3BucketName, Key: asset.s3ObjectKey };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
