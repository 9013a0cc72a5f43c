import { existsSync } from 'node:fs';
import type { EtcdSettings } from '../../contract/host-settings';
import { BackupBucket } from '../aws/backup-bucket';
import { log } from '../system/log';
import { Refusal, retry } from '../system/retry';
import { EtcdClient } from './client';
import { EtcdPath, peerUrl } from './layout';
import { healthProblem, initialCluster, type Member, nextStep, type Observation, quorumOf } from './membership';
import { hasData, startBlankEtcd, startEtcd } from './service';

/** Long enough for an election, which looks like a lost quorum while it lasts. */
const REFUSAL_PATIENCE_MS = 20_000;

/** Takes this member from any state to running. A founder is one that is part of a cluster's creation. */
export async function startMember(settings: EtcdSettings): Promise<{ founder: boolean }> {
  const { memberAddresses: addresses, memberIndex: index } = settings;
  const etcd = new EtcdClient(addresses);
  let refusingSince: number | undefined;

  return retry('join etcd', async () => {
    for (;;) {
      const observation = await observe(settings, etcd);
      if (existsSync(EtcdPath.RESTORING)) throw new Error('a restore is under way');
      const step = nextStep(observation);
      if (step.action === 'refuse') {
        refusingSince ??= Date.now();
        throw Date.now() - refusingSince > REFUSAL_PATIENCE_MS ? new Refusal(step.reason) : new Error(step.reason);
      }
      refusingSince = undefined;
      log(`etcd membership: ${step.action}`);
      switch (step.action) {
        case 'remove':
          await etcd.remove(step.id);
          break;
        case 'add-learner':
          await etcd.addLearner(addresses[index]);
          break;
        case 'resume':
          await startEtcd(settings);
          return { founder: !observation.initialized };
        case 'found':
          await startBlankEtcd(settings, { state: 'new', cluster: initialCluster(addresses) });
          return { founder: true };
        case 'take-seat':
          await startBlankEtcd(settings, { state: 'existing', cluster: initialCluster(addresses, step.members) });
          return { founder: step.founder };
      }
    }
  });
}

/** Waits until the cluster could lose another member. The first founders cannot wait: the rest come after them. */
export async function awaitHealth(settings: EtcdSettings, founder: boolean): Promise<void> {
  const etcd = new EtcdClient(settings.memberAddresses);
  const self = new EtcdClient([settings.memberAddresses[settings.memberIndex]]);
  await retry('reach full etcd health', async () => {
    if ((await self.runningPeers()).length === 0) throw new Error("etcd is not running; see 'journalctl -u etcd'");
    if (founder && (await etcd.runningPeers()).length < quorumOf(settings.memberAddresses.length)) return;
    const members = await settleMembership(settings);
    if (!members) throw new Error('there is no quorum');
    const problem = healthProblem(await etcd.statuses(), members, founder);
    if (problem) throw new Error(problem);
  });
}

/** Once there is a quorum: records that fact, and asks for a vote if this member has none. Returns the list it saw. */
export async function settleMembership(settings: EtcdSettings): Promise<Member[] | undefined> {
  const etcd = new EtcdClient(settings.memberAddresses);
  const members = await etcd.members();
  if (!members) return undefined;
  await new BackupBucket(settings).markInitialized();
  const seat = members.find((member) => member.peerUrl === peerUrl(settings.memberAddresses[settings.memberIndex]));
  // etcd refuses until the learner has caught up.
  if (seat?.learner) await etcd.promote(seat.id);
  return members;
}

async function observe(settings: EtcdSettings, etcd: EtcdClient): Promise<Observation> {
  const member = { addresses: settings.memberAddresses, index: settings.memberIndex };
  const bucket = new BackupBucket(settings);
  if (hasData()) {
    // A member that has its data starts even while S3 is out of reach.
    return { ...member, hasData: true, initialized: await bucket.showsEarlierData().catch(() => true) };
  }
  const [members, peers, recorded] = await Promise.all([
    etcd.members(),
    etcd.runningPeers(),
    bucket.showsEarlierData(),
  ]);
  // The volume is looked at again, since a restore may have filled it meanwhile.
  return { ...member, hasData: hasData(), members, initialized: recorded || peers.some((peer) => peer.sawQuorum) };
}
