import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App } from 'aws-cdk-lib/core';
import type { NodeGroupOptions } from '../../src/node-group/node-group-options';
import { KubernetesVersion } from '../../src/versions/kubernetes-version';
import { SelfManagedCluster, type SelfManagedClusterProps } from '../../src';

export const ENV = { account: '111111111111', region: 'eu-west-1' };

export interface Source extends Partial<SelfManagedClusterProps> {
  groups?: Record<string, NodeGroupOptions>;
}

export function declareCluster(app: App, { groups = { general: {} }, ...props }: Source = {}) {
  const cluster = new SelfManagedCluster(app, 'Own', { env: ENV, version: KubernetesVersion.of('1.34.3'), ...props });
  for (const [name, options] of Object.entries(groups)) cluster.addNodeGroup(name, options);
  return cluster;
}

/** Each part's template, by the part's id. */
export function templatesOf(source: Source | ((app: App) => Source) = {}): Record<string, any> {
  const outdir = mkdtempSync(join(tmpdir(), 'self-managed-'));
  try {
    const app = new App({ outdir });
    declareCluster(app, typeof source === 'function' ? source(app) : source);
    app.synth();
    const templates = readdirSync(outdir)
      .filter((file) => file.endsWith('.template.json'))
      .map((file) => JSON.parse(readFileSync(join(outdir, file), 'utf8')));
    return Object.fromEntries(templates.map((template) => [template.Description?.split(' ')[0], template]));
  } finally {
    rmSync(outdir, { recursive: true });
  }
}

export function resourcesOf(template: any, type: string): Record<string, any> {
  return Object.fromEntries(Object.entries<any>(template.Resources).filter(([, { Type }]) => Type === `AWS::${type}`));
}

/** A template's value as text, with `<what it refers to>` for each reference. */
export function flatten(value: any): string {
  if (typeof value === 'string') return value;
  if (value['Fn::Base64']) return flatten(value['Fn::Base64']);
  if (value['Fn::Join']) return value['Fn::Join'][1].map(flatten).join(value['Fn::Join'][0]);
  return `<${value.Ref ?? value['Fn::ImportValue'] ?? value['Fn::Sub'] ?? value['Fn::GetAtt'].join('.')}>`;
}

export function userDataOf(template: any, launchTemplate = 'LaunchTemplate'): string {
  return flatten(template.Resources[launchTemplate].Properties.LaunchTemplateData.UserData);
}

export function settingsOf(template: any, launchTemplate?: string) {
  return JSON.parse(/^SETTINGS='(.*)'$/m.exec(userDataOf(template, launchTemplate))![1]);
}
