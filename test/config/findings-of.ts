import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib/core';
import { EksCluster } from '../../src';
import { buildCluster, type FileCluster } from '../../src/config/build';
import { ClusterFileError, type Finding } from '../../src/config/findings';

/** Builds a cluster without synthesizing it. The body starts on line 4, and `metadata` is more of line 3. */
export function buildFrom(body: string, metadata = ''): FileCluster<EksCluster> {
  const folder = mkdtempSync(join(tmpdir(), 'findings-'));
  const path = join(folder, 'c.yaml');
  const version = metadata.includes('version:') ? '' : 'version: 1.35, ';
  const header = `apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\nmetadata: {name: demo, region: eu-west-1, ${version}${metadata}}`;
  writeFileSync(path, `${header}\n${body}\n`);
  const app = new App();
  try {
    return buildCluster(app, path, {}, (props) => new EksCluster(app, 'C', props));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export function findingsOf(body: string, metadata?: string): Finding[] {
  try {
    return buildFrom(body, metadata).findings;
  } catch (error) {
    if (error instanceof ClusterFileError) return error.findings;
    throw error;
  }
}
