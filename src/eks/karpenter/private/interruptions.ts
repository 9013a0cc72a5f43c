import { CfnRule } from 'aws-cdk-lib/aws-events';
import { CfnQueue, CfnQueuePolicy } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { policyDocument } from '../../../contract/policy';
import { acknowledge } from '../../../private/findings';

/** A Spot instance has two minutes left, so an older message is of no use. */
const RETENTION_SECONDS = 300;

const PATTERNS = {
  HealthEvents: { source: ['aws.health'], 'detail-type': ['AWS Health Event'] },
  InstanceEvents: {
    source: ['aws.ec2'],
    'detail-type': [
      'EC2 Spot Instance Interruption Warning',
      'EC2 Instance Rebalance Recommendation',
      'EC2 Instance State-change Notification',
      'EC2 Capacity Reservation Instance Interruption Warning',
    ],
  },
};

/** The queue from which Karpenter learns that an instance is about to go, and the rules that fill it. */
export function createInterruptionQueue(scope: Construct): CfnQueue {
  const queue = new CfnQueue(scope, 'Queue', { messageRetentionPeriod: RETENTION_SECONDS, sqsManagedSseEnabled: true });
  acknowledge(queue, { 'AwsSolutions-SQS3': 'A notice of an interruption is of no use after a few minutes.' });
  const rules = Object.entries(PATTERNS).map(
    ([id, eventPattern]) => new CfnRule(scope, id, { eventPattern, targets: [{ id: 'Queue', arn: queue.attrArn }] }),
  );
  new CfnQueuePolicy(scope, 'QueuePolicy', {
    queues: [queue.ref],
    policyDocument: policyDocument(
      {
        Principal: { Service: 'events.amazonaws.com' },
        Action: 'sqs:SendMessage',
        Resource: queue.attrArn,
        Condition: { ArnEquals: { 'aws:SourceArn': rules.map((rule) => rule.attrArn) } },
      },
      {
        Effect: 'Deny',
        Principal: { AWS: '*' },
        Action: 'sqs:*',
        Resource: queue.attrArn,
        Condition: { Bool: { 'aws:SecureTransport': 'false' } },
      },
    ),
  });
  return queue;
}
