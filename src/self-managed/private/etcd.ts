import type { CfnAutoScalingGroup } from 'aws-cdk-lib/aws-autoscaling';
import type { CfnAlarm } from 'aws-cdk-lib/aws-cloudwatch';
import {
  type CfnLaunchTemplate,
  CfnNetworkInterface,
  CfnSecurityGroup,
  CfnSecurityGroupIngress,
  CfnVolume,
} from 'aws-cdk-lib/aws-ec2';
import type { IRole } from 'aws-cdk-lib/aws-iam';
import { BlockPublicAccess, Bucket, BucketEncryption } from 'aws-cdk-lib/aws-s3';
import { type CfnResource, Duration, RemovalPolicy } from 'aws-cdk-lib/core';
import { Construct } from 'constructs';
import type { EtcdHealthProperties } from '../../contract/etcd-health';
import { type EtcdSettings, HostPort } from '../../contract/host-settings';
import { EtcdOutput, type EtcdShape, SelfManagedResource } from '../../contract/self-managed';
import { autoScalingLaunchData } from '../../node-group/private/auto-scaling-group';
import { createLaunchTemplate } from '../../node-group/private/launch-template';
import type { Part } from '../../part/private/part';
import { checkInteger } from '../../private/checks';
import { warn } from '../../private/errors';
import { acknowledge } from '../../private/findings';
import { renderedProperties, whenRendering, withoutSecretReferences } from '../../private/rendering';
import type { KubernetesVersion } from '../../versions/kubernetes-version';
import type { EtcdOptions } from '../props';
import { addEtcdAlarms } from './alarms';
import { commonSettings, type Context, hostTags } from './context';
import { createFixedGroup } from './fixed-group';
import { addGuard } from './guard';
import { addHostIdentity } from './host-identity';
import { resolveHosts } from './hosts';
import { etcdStorage, readSecrets, reportMetrics, systemsManager } from './permissions';
import { type Placement, subnetOfEachZone } from './placement';
import { renderUserData } from './user-data';
import { checkEtcdDownload, checkEtcdVersion, checkFlags, checkMemberCount, wholeUnits } from './validate';

/** A new default would replace the members of every cluster that follows it. */
const DEFAULT_VERSION = '3.5.30';
const RESERVED_FLAGS =
  /^(name|data-dir|config-file|force-new-cluster|initial-(cluster.*|advertise-peer-urls)|(listen|advertise)-(client|peer)-urls|(peer-)?(cert-file|key-file|trusted-ca-file|client-cert-auth|auto-tls))$/;

/** What outlives a member's instance. */
interface Member extends Placement {
  readonly id: string;
  readonly volume: CfnVolume;
  readonly networkInterface: CfnNetworkInterface;
}

/** The members, each a group of one with its own volume and address, and their backups. */
export class Etcd extends Construct {
  public readonly version: string;
  public readonly role: IRole;
  public readonly backupBucket: Bucket;
  public readonly alarms: Record<string, CfnAlarm>;
  /** These two work in any part. */
  public readonly addresses: string[];
  public readonly securityGroupId: string;

  public constructor(
    public readonly part: Part,
    private readonly context: Context,
    private readonly options: EtcdOptions,
    kubernetes: KubernetesVersion,
  ) {
    super(part.scope, 'Default');
    const { clusterName } = context;
    const { memberCount = 3, version = DEFAULT_VERSION, downloadUrl, sha256, extraArgs } = options;
    const volumeGiB = options.volumeSize?.toGibibytes() ?? 20;
    checkMemberCount(this, memberCount);
    checkEtcdVersion(this, version, kubernetes);
    checkEtcdDownload(this, downloadUrl, sha256);
    checkFlags(this, 'etcd.extraArgs', extraArgs, RESERVED_FLAGS);
    checkInteger(this, 'etcd.volumeSize in GiB', volumeGiB, 1, 16_384);
    const { snapshotInterval = Duration.hours(1), snapshotRetention = Duration.days(14) } = options;
    const intervalMinutes = wholeUnits(this, 'etcd.snapshotInterval', snapshotInterval, 'minutes', 1440);
    const retentionDays = wholeUnits(this, 'etcd.snapshotRetention', snapshotRetention, 'days', 3650);
    const placements = this.place(memberCount);
    this.version = version;
    part.rollbackOnFailure = options.rollbackOnFailure ?? true;

    const guard = addGuard<EtcdShape>(this, context, part, SelfManagedResource.ETCD_GUARD, {
      Version: version,
      MemberCount: String(memberCount),
      Subnets: placements.map(({ subnetId }) => subnetId),
      VolumeGiB: String(volumeGiB),
      VolumeKey: options.volumeKey?.keyArn,
    });
    const { securityGroupId, peerRule } = this.addSecurityGroup();
    const members = placements.map((place, index) => this.addMember(index, place, volumeGiB, securityGroupId, guard));
    const memberAddresses = members.map(({ networkInterface }) => networkInterface.attrPrimaryPrivateIpAddress);
    this.backupBucket = this.addBackupBucket();

    const storage = etcdStorage({
      clusterName,
      volumeIds: members.map(({ volume }) => volume.ref),
      interfaceIds: members.map(({ networkInterface }) => networkInterface.ref),
      bucketArn: this.backupBucket.bucketArn,
      volumeKey: options.volumeKey,
    });
    const statements = [readSecrets(context.keys.etcdCa), systemsManager(), reportMetrics(), ...storage];
    const identity = addHostIdentity(this, { part, clusterName, statements });
    this.role = identity.role;

    const tags = hostTags(context, part, version);
    const hosts = resolveHosts(this, context, { name: 'etcd', options, version: kubernetes, tags });
    const data = autoScalingLaunchData(this, hosts.spec, this.role, hosts.imageId);
    const groups: CfnAutoScalingGroup[] = [];
    const launchTemplates: CfnLaunchTemplate[] = [];
    for (const [memberIndex, { id, subnetId, volume, networkInterface }] of members.entries()) {
      const settings: EtcdSettings = {
        ...commonSettings(context, `${id}Group`, hosts.bootTimeoutSeconds),
        role: 'etcd',
        etcdVersion: version,
        download: { baseUrl: downloadUrl, sha256 },
        memberAddresses,
        memberIndex,
        networkInterfaceId: networkInterface.ref,
        volumeId: volume.ref,
        etcdCaSecret: context.keys.etcdCa,
        backup: { bucket: this.backupBucket.bucketName, intervalMinutes, retentionDays },
        extraArgs,
      };
      const launchTemplate = createLaunchTemplate(new Construct(this, id), {
        clusterName,
        spec: { ...hosts.spec, name: `etcd${memberIndex}` },
        securityGroupIds: [securityGroupId],
        userData: renderUserData(settings, identity.agentParameter),
        data,
      });
      launchTemplate.overrideLogicalId(`${id}LaunchTemplate`);
      const props = { hosts, launchTemplate, count: 1, spare: false, vpcZoneIdentifier: [subnetId] };
      const group = createFixedGroup(this, `${id}Group`, { ...props, support: context.support });
      // The chain is what makes an update wait for one member's health before it touches the next.
      group.node.addDependency(peerRule, ...identity.prerequisites, ...groups.slice(-1));
      groups.push(group);
      launchTemplates.push(launchTemplate);
    }
    this.addHealthGuard(launchTemplates);

    const alarmSettings = { clusterName, topicArn: context.alarmTopicArn, after: groups[memberCount - 1] };
    this.alarms = addEtcdAlarms(this, alarmSettings, memberCount, intervalMinutes);
    this.addresses = memberAddresses.map((address, index) => part.share(`Member${index}Address`, address));
    this.securityGroupId = part.share('SecurityGroupId', securityGroupId);
    part.output(EtcdOutput.VERSION, version);
    part.output(EtcdOutput.MEMBER_COUNT, String(memberCount));
    part.output('BackupBucket', this.backupBucket.bucketName);
  }

  private place(memberCount: number): Placement[] {
    const zones = subnetOfEachZone(this, this.context.vpc, 'etcd.subnets', this.options.subnets);
    if (memberCount > 1 && zones.length < 3) {
      warn(
        this,
        'etcdZones',
        `etcd's subnets are in fewer than three zones, so an outage of the first zone would stop the cluster; give etcd subnets in three zones before its first deploy`,
      );
    }
    return Array.from({ length: memberCount }, (_, index) => zones[index % zones.length]);
  }

  /** It comes before the launch templates, and only a change to one of those replaces a member. */
  private addHealthGuard(launchTemplates: CfnLaunchTemplate[]): void {
    const properties: EtcdHealthProperties = {
      ClusterName: this.context.clusterName,
      MemberCount: String(launchTemplates.length),
      Observed: whenRendering(() => withoutSecretReferences(renderedProperties(launchTemplates[0]))),
    };
    const guard = this.context.support.request(this, 'HealthGuard', SelfManagedResource.ETCD_HEALTH_GUARD, properties);
    for (const launchTemplate of launchTemplates) launchTemplate.addResourceDependency(guard);
  }

  private addSecurityGroup(): { securityGroupId: string; peerRule: CfnResource } {
    const { attrGroupId: groupId } = new CfnSecurityGroup(this, 'SecurityGroup', {
      vpcId: this.context.vpc.vpcId,
      groupDescription: 'etcd members',
    });
    const peerRule = new CfnSecurityGroupIngress(this, 'FromPeers', {
      groupId,
      sourceSecurityGroupId: groupId,
      ipProtocol: 'tcp',
      fromPort: HostPort.ETCD_CLIENT,
      toPort: HostPort.ETCD_PEER,
    });
    return { securityGroupId: groupId, peerRule };
  }

  /** A new logical id would give the member a blank volume or a new address. */
  private addMember(index: number, place: Placement, size: number, groupId: string, guard: CfnResource): Member {
    const id = `Member${index}`;
    const tags = [{ key: 'Name', value: `${this.context.clusterName}-etcd${index}` }];
    const volume = new CfnVolume(this, `${id}Volume`, {
      availabilityZone: place.zone,
      volumeType: 'gp3',
      size,
      encrypted: true,
      kmsKeyId: this.options.volumeKey?.keyArn,
      tags,
    });
    volume.applyRemovalPolicy(RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE);
    const networkInterface = new CfnNetworkInterface(this, `${id}Interface`, {
      subnetId: place.subnetId,
      groupSet: [groupId],
      tags,
    });
    volume.addResourceDependency(guard);
    networkInterface.addResourceDependency(guard);
    return { ...place, id, volume, networkInterface };
  }

  private addBackupBucket(): Bucket {
    const bucket = new Bucket(this, 'Backups', {
      versioned: true,
      encryption: BucketEncryption.S3_MANAGED,
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      enforceSSL: true,
      removalPolicy: RemovalPolicy.RETAIN,
      // Members prune the snapshots. If they stop, the last ones have to stay, so no rule expires a current object.
      lifecycleRules: [
        {
          noncurrentVersionExpiration: Duration.days(7),
          expiredObjectDeleteMarker: true,
          abortIncompleteMultipartUploadAfter: Duration.days(1),
        },
      ],
    });
    acknowledge(bucket, {
      'AwsSolutions-S1': "Only etcd's role is granted access, and access logs would take a second retained bucket.",
    });
    return bucket;
  }
}
