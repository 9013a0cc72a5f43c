import { CfnInstanceProfile, type IRole, ManagedPolicy } from 'aws-cdk-lib/aws-iam';
import { Construct } from 'constructs';
import { NODE_CLASS, NODE_POOL } from '../../../contract/node-pools';
import { groupKind } from '../../../contract/workloads';
import type { Part } from '../../../part/private/part';
import { checkInteger, isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import { acknowledgeWildcards } from '../../../private/findings';
import { checkSuppliedRole } from '../../../roles/private/roles';
import { checkAccountName, checkChartOptions, checkPlainClusterName } from '../../controllers/private/checks';
import { addControllerPart, type ControllerPart, NAMESPACE } from '../../controllers/private/controller';
import { addGuard } from '../../controllers/private/guard';
import { controllerRole } from '../../controllers/private/identity';
import { checkIsolation, credentialService } from '../../controllers/private/isolation';
import type { EksClusterBase } from '../../eks-cluster-base';
import { HelmChart } from '../../workload/helm-chart';
import { Karpenter, type KarpenterOptions } from '../karpenter';
import type { NodePool } from '../node-pool';
import type { NodePoolOptions } from '../node-pool-options';
import { placeController } from './hosts';
import { createInterruptionQueue } from './interruptions';
import { controllerStatements } from './policy';
import { Pool, type PoolHost } from './pool';
import { controllerValues, SERVICE_ACCOUNT } from './values';
import { karpenterVersion, warnAboutVersion, warnIfItNeedsIam } from './versions';

const REPOSITORY = 'oci://public.ecr.aws/karpenter';

export function addKarpenter(cluster: EksClusterBase, options: KarpenterOptions): Karpenter {
  if (cluster._context.autoMode) {
    fail(
      cluster,
      "Auto Mode runs a Karpenter of its own and owns the NodePool CRD, which a second one would overwrite; leave out addKarpenter() and declare Auto Mode's NodePools in a KubernetesManifest, or turn autoMode off",
    );
  }
  checkPlainClusterName(cluster, 'Karpenter');
  const version = karpenterVersion(cluster, cluster.version.minor, options.chartVersion);
  return new Installation(cluster, addControllerPart(cluster, 'karpenter', version), version, options);
}

/** The controller's workload: the roles, the queue and the two charts. */
class Installation extends Karpenter {
  public readonly role: IRole;
  public readonly nodeRole: IRole;
  private readonly part: Part;
  private readonly host: PoolHost;
  private readonly pools: NodePool[] = [];

  public constructor(
    private readonly cluster: EksClusterBase,
    { part, scope }: ControllerPart,
    public readonly version: string,
    private readonly options: KarpenterOptions,
  ) {
    super(scope, 'Default');
    this.part = part;
    this.validate();
    const isolated = checkIsolation(this, cluster, options, {
      title: 'Karpenter',
      warningPrefix: 'karpenter',
      services: [
        'ec2',
        'eks',
        credentialService(options.irsa),
        ...(options.interruptionQueue === false ? [] : ['sqs']),
      ],
    });
    if (isolated) warnIfItNeedsIam(this, version);
    const { clusterName } = cluster;

    // Karpenter could make the profile itself, but not without internet access, and it could leave one behind.
    const nodes = new Construct(this, 'Nodes');
    const { nodeRole: role, nodeRoleOptions: roleOptions } = options;
    const identity = cluster._dataPlane.roles.forNodes(nodes, "Karpenter's stack", false, { role, roleOptions });
    this.nodeRole = identity.role;
    const profile = new CfnInstanceProfile(nodes, 'Profile', {
      roles: [identity.roleName],
      instanceProfileName: options.instanceProfileName,
    });

    const interruptions = options.interruptionQueue === false ? undefined : new Construct(this, 'Interruptions');
    const queue = interruptions && createInterruptionQueue(interruptions);
    const controller = new Construct(this, 'Controller');
    this.role = controllerRole(this, controller, cluster, { ...options, serviceAccount: SERVICE_ACCOUNT });
    const statements = controllerStatements({ clusterName, nodeRoleArn: identity.roleArn, queueArn: queue?.attrArn });
    // A managed policy leaves the role's room for inline ones to the pools that need more.
    const policy = new ManagedPolicy(controller, 'Policy', { roles: [this.role], statements });
    acknowledgeWildcards(
      policy,
      statements,
      "Karpenter makes its instances at run time. Conditions on tags keep its changes to this cluster's, and the reads take no resource.",
    );

    const values = controllerValues(options, {
      clusterName,
      roleArn: this.role.roleArn,
      queueName: queue?.attrQueueName,
      isolated,
    });
    const chart = this.install(values, [nodes, controller]);
    addGuard(this, cluster, {
      controller: 'karpenter',
      timeout: options.timeout,
      protects: [chart, ...(interruptions ? [interruptions] : [])],
    });
    placeController(this, part, cluster._dataPlane, values, options.irsa ?? false, cluster._karpenterIsFromFile);

    this.host = {
      cluster,
      version,
      values,
      nodeRole: this.nodeRole,
      nodeRoleOptions: roleOptions,
      instanceProfile: part.share('InstanceProfile', profile.ref),
      controllerRoleName: part.share('ControllerRoleName', this.role.roleName),
    };
  }

  public get nodePools(): NodePool[] {
    return [...this.pools];
  }

  public addNodePool(name: string, options: NodePoolOptions = {}): NodePool {
    const pool = new Pool(this.cluster._workloads.addPool(name, this.part), name, options, this.host);
    this.pools.push(pool);
    return pool;
  }

  private validate(): void {
    const { options } = this;
    const option = this.cluster._karpenterIsFromFile ? 'karpenter.version' : 'chartVersion';
    warnAboutVersion(this, this.version, this.cluster.version.minor, option);
    checkInteger(this, 'replicas', options.replicas, 1);
    checkSuppliedRole(this, options, 'nodeRole', 'nodeRoleOptions');
    if (isKnown(options.instanceProfileName) && !/^[\w+=,.@-]{1,128}$/.test(options.instanceProfileName)) {
      fail(
        this,
        `instanceProfileName ${JSON.stringify(options.instanceProfileName)} is not a name that IAM takes; use up to 128 letters, digits and '_+=,.@-'`,
      );
    }
    checkChartOptions(this, options, 'karpenter/controller');
    checkAccountName(this, options, 'serviceAccount.name', SERVICE_ACCOUNT);
  }

  /** Helm never upgrades a chart's `crds` folder, so the CRDs come from their own chart. */
  private install(values: Record<string, unknown>, prerequisites: Construct[]): HelmChart {
    const { chartRepository, timeout, revision } = this.options;
    const common = {
      cluster: this.cluster,
      repository: chartRepository ?? REPOSITORY,
      version: this.version,
      kubernetesNamespace: NAMESPACE,
      createNamespace: false,
      waitUntilReady: true,
      timeout,
      revision,
    };
    const crds = new HelmChart(this, 'Crds', {
      ...common,
      chart: 'karpenter-crd',
      // Deleting a CRD deletes every pool and its nodes. This stops a `helm uninstall` by hand too.
      values: { additionalAnnotations: { 'helm.sh/resource-policy': 'keep' } },
    });
    // Here and not on the controller's chart, to give IAM and EKS a moment before the first pod starts.
    crds.node.addDependency(...prerequisites);
    const chart = new HelmChart(this, 'Chart', { ...common, chart: 'karpenter', skipCrds: true, values });
    chart.node.addDependency(crds);
    this.cluster._workloads.addKinds(chart, [NODE_POOL, NODE_CLASS].map(groupKind));
    return chart;
  }
}
