import { KubectlV35Layer } from '@aws-cdk/lambda-layer-kubectl-v35';
import { FlowLog, FlowLogResourceType, InstanceArchitecture, InstanceType } from 'aws-cdk-lib/aws-ec2';
import { RetentionDays } from 'aws-cdk-lib/aws-logs';
import { App, Aws, Stack, Validations } from 'aws-cdk-lib/core';
import { AmiFamily, EksCluster, EndpointAccess, KubernetesManifest, KubernetesVersion, TaintEffect } from '../../src';

const app = new App();

// Nodes are in private subnets, and the API is reachable from the VPC only. So kubectl needs a VPN or a host in the VPC.
const cluster = new EksCluster(app, 'Production', {
  version: KubernetesVersion.V1_35,
  // An existing role in the account that you deploy to.
  adminRoleArns: [`arn:${Aws.PARTITION}:iam::${Aws.ACCOUNT_ID}:role/Admin`],
  endpointAccess: EndpointAccess.PRIVATE,
  logRetention: RetentionDays.ONE_YEAR,
  deletionProtection: true,
});
cluster.useHelmLayer(new KubectlV35Layer(cluster.workloadSupport, 'Helm'));

new FlowLog(new Stack(app, 'FlowLogs'), 'Vpc', { resourceType: FlowLogResourceType.fromVpc(cluster.vpc) });
Validations.of(cluster).acknowledge({ id: 'AwsSolutions-VPC7', reason: 'The flow log is in the FlowLogs stack' });

// CoreDNS and the controllers tolerate this taint. It keeps applications off their nodes.
cluster.addNodeGroup('system', {
  amiFamily: AmiFamily.BOTTLEROCKET,
  instanceTypes: [new InstanceType('m7g.large')],
  minSize: 3,
  maxSize: 3,
  taints: [{ key: 'CriticalAddonsOnly', value: 'true', effect: TaintEffect.NO_SCHEDULE }],
});

// Karpenter launches every other node. They get a new image only when you deploy the target pool:general.
const general = cluster.addKarpenter().addNodePool('general', {
  amiFamily: AmiFamily.BOTTLEROCKET,
  architectures: [InstanceArchitecture.X86_64, InstanceArchitecture.ARM_64],
  limits: { cpu: 200 },
});

// Every workload deploys after it, and is deleted before it.
cluster.addLoadBalancerController();

// To update the application alone: kube-stacks deploy --targets workload:web
const web = cluster.addWorkload('web');
// Its pods need the pool's nodes.
web.node.addDependency(general);

const labels = { app: 'web' };
const metadata = { name: 'web' };
new KubernetesManifest(web, 'Objects', {
  cluster,
  kubernetesNamespace: 'web',
  waitUntilReady: true,
  objects: [
    {
      apiVersion: 'v1',
      kind: 'Namespace',
      // A new pod counts as ready only once the load balancer finds it healthy, so a node roll waits for that.
      metadata: { name: 'web', labels: { 'elbv2.k8s.aws/pod-readiness-gate-inject': 'enabled' } },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'Deployment',
      metadata,
      spec: {
        replicas: 3,
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: {
            topologySpreadConstraints: [
              {
                topologyKey: 'topology.kubernetes.io/zone',
                maxSkew: 1,
                whenUnsatisfiable: 'DoNotSchedule',
                labelSelector: { matchLabels: labels },
              },
            ],
            containers: [
              {
                name: 'web',
                image: 'public.ecr.aws/nginx/nginx:stable',
                ports: [{ name: 'http', containerPort: 80 }],
                readinessProbe: { httpGet: { path: '/', port: 'http' } },
                // Karpenter chooses instances by these.
                resources: { requests: { cpu: '250m', memory: '128Mi' }, limits: { memory: '128Mi' } },
              },
            ],
          },
        },
      },
    },
    {
      apiVersion: 'policy/v1',
      kind: 'PodDisruptionBudget',
      metadata,
      spec: { maxUnavailable: 1, selector: { matchLabels: labels } },
    },
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata,
      spec: { selector: labels, ports: [{ name: 'http', port: 80, targetPort: 'http' }] },
    },
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'Ingress',
      metadata: {
        ...metadata,
        annotations: {
          // Reachable from the VPC only. For the internet, use 'internet-facing', and add a certificate.
          'alb.ingress.kubernetes.io/scheme': 'internal',
          'alb.ingress.kubernetes.io/target-type': 'ip',
        },
      },
      spec: { ingressClassName: 'alb', defaultBackend: { service: { name: 'web', port: { name: 'http' } } } },
    },
  ],
});
