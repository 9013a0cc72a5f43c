import { readFileSync } from 'node:fs';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { Aws } from 'aws-cdk-lib/core';
import { StackTag } from '../../contract/deployed';
import { DRAIN_HOOK } from '../../node-group/private/drain-hook';
import { assetPath } from '../../private/assets';
import { allow, grantWithWildcards, regionalArn } from '../../private/iam';
import type { Joining } from './user-data';

const FOLDER = '/opt/kube-stacks';
const UNIT = 'kube-stacks-watcher.service';

/** Shell commands that start node_watcher.py as a service. */
export function installWatcher(joining: Joining, groupLogicalId: string): string[] {
  const settings = {
    cluster: joining.clusterName,
    endpoint: joining.endpoint,
    ca: joining.certificateAuthority,
    region: Aws.REGION,
    stack: Aws.STACK_ID,
    resource: groupLogicalId,
    hook: DRAIN_HOOK,
  };
  const unit = [
    '[Service]',
    'Environment=PATH=/usr/local/bin:/usr/bin:/snap/bin',
    `ExecStart=/usr/bin/python3 ${FOLDER}/watcher.py ${FOLDER}/watcher.json`,
    'Restart=on-failure',
    '[Install]',
    'WantedBy=multi-user.target',
  ];
  const write = (path: string, content: string): string => `cat >${path} <<'END'\n${content}\nEND`;
  return [
    `mkdir -p ${FOLDER}`,
    write(`${FOLDER}/watcher.py`, readFileSync(assetPath('eks', 'node_watcher.py'), 'utf8').trimEnd()),
    write(`${FOLDER}/watcher.json`, JSON.stringify(settings)),
    write(`/etc/systemd/system/${UNIT}`, unit.join('\n')),
    `systemctl enable --now --no-block ${UNIT}`,
  ];
}

/** The statements name no group, so a shared role needs them once. */
export function grantWatcher(role: IRole, clusterName: string, stackArnPattern: string): void {
  const statements = [
    allow(['autoscaling:DescribeAutoScalingInstances'], ['*']),
    allow(['autoscaling:CompleteLifecycleAction'], [regionalArn('autoscaling', 'autoScalingGroup:*')], {
      StringEquals: { [`autoscaling:ResourceTag/${StackTag.CLUSTER}`]: clusterName },
    }),
    allow(['cloudformation:SignalResource'], [stackArnPattern]),
  ];
  grantWithWildcards(
    role,
    statements,
    "A tag and a name prefix limit the actions to this cluster's groups and stacks; '*' is for a Describe call that takes no resource.",
  );
}
