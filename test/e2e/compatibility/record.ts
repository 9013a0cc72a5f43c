// Makes today's API and templates the baselines.
import { join } from 'node:path';
import { runOrThrow } from '../../support/run';
import '../../support/setup';
import { pythonEnvironment } from '../../support/tools';
import { recordApi } from './api';
import { identitiesOf, type ReplacingProperties, synthesize, writeBaseline } from './identities';
import { REFERENCE_APPS } from './reference-apps';

async function replacingProperties(types: string[]): Promise<ReplacingProperties> {
  const python = join(await pythonEnvironment('cfn-lint', ['cfn-lint==1.64.0']), 'bin/python');
  const custom = types.filter((type) => type.startsWith('Custom::'));
  const native = types.filter((type) => !custom.includes(type));
  const { stdout } = await runOrThrow(python, [join(__dirname, 'replacing_properties.py'), ...native]);
  const table: ReplacingProperties = JSON.parse(stdout);
  // A custom resource's function can never change, and a new version of a launch template replaces every node.
  for (const type of custom) table[type] = ['ServiceToken'];
  table['AWS::EC2::LaunchTemplate'].push('LaunchTemplateData', 'LaunchTemplateData/UserData');
  // So does another template, image or release.
  table['AWS::EKS::Nodegroup'].push('LaunchTemplate');
  table['Custom::NodeGroupLookup'].push('Parameter', 'Pin');
  table['Custom::NodeImage'].push('Parameter', 'Revision');
  // These overwrite what the cluster has stored in the secret.
  table['AWS::SecretsManager::Secret'].push('GenerateSecretString', 'SecretString');
  // The schema lists none, as CloudFormation refuses to update these at all.
  table['AWS::EC2::Volume'].push('AvailabilityZone', 'AvailabilityZoneId', 'Encrypted', 'KmsKeyId', 'SnapshotId');
  return table;
}

async function record(): Promise<void> {
  const apps = Object.entries(REFERENCE_APPS).map(([name, build]) => ({ name, templates: synthesize(build) }));
  const resources = apps.flatMap(({ templates }) =>
    Object.values(templates).flatMap(({ Resources = {} }) => Object.values(Resources)),
  );
  const replacing = await replacingProperties([...new Set(resources.map(({ Type }) => Type))]);
  writeBaseline('replacing-properties', replacing);
  for (const { name, templates } of apps) writeBaseline(name, identitiesOf(templates, replacing));
  recordApi();
}

void record();
