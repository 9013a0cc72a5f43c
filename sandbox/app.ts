import * as ec2 from 'aws-cdk-lib/aws-ec2';
import { App } from 'aws-cdk-lib/core';
import { AmiFamily, EksCluster, KubernetesVersion, TaintEffect } from '../src';

const app = new App();

const cluster = new EksCluster(app, 'Demo', {
  version: KubernetesVersion.V1_35,
  adminRoleArns: ['arn:aws:iam::111111111111:role/Admin'],
});

cluster.addNodeGroup('web', {
  instanceTypes: [new ec2.InstanceType('m6i.large')],
  minSize: 2,
  maxSize: 4,
});

cluster.addNodeGroup('batch', {
  amiFamily: AmiFamily.BOTTLEROCKET,
  minSize: 1,
  maxSize: 2,
  taints: [{ key: 'batch', effect: TaintEffect.NO_SCHEDULE }],
});
