import { CloudWatchClient, GetMetricStatisticsCommand } from '@aws-sdk/client-cloudwatch';
import {
  type EtcdHealthProperties,
  etcdPermitParameter,
  healthyMembersQuery,
  replacementProblem,
} from '../../contract/etcd-health';
import { attempt, CLIENT_CONFIG } from '../common/aws';
import type { Provider } from '../common/custom-resource';
import { deleteParameter, readParameter } from '../common/parameters';
import { readStack } from '../common/stacks';

const cloudWatch = new CloudWatchClient(CLIENT_CONFIG);

/** Refuses to replace etcd's members while one is down. A rollback passes, since a failure would wedge the stack. */
export const healthGuard: Provider<EtcdHealthProperties> = {
  async resolve({ RequestType, StackId, ResourceProperties: { ClusterName, MemberCount } }) {
    if (RequestType === 'Create' || (await readStack(StackId)).rollingBack) return {};
    const permit = etcdPermitParameter(ClusterName);
    if ((await readParameter(permit)) !== undefined) {
      await deleteParameter(permit);
      return {};
    }
    const query = new GetMetricStatisticsCommand(healthyMembersQuery(ClusterName, new Date()));
    const { Datapoints = [] } = await attempt("read etcd's health", cloudWatch.send(query));
    const problem = replacementProblem(Datapoints, ClusterName, Number(MemberCount));
    if (problem) throw new Error(problem);
    return {};
  },
};
