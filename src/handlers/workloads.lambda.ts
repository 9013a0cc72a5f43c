import { CONTROLLER_GUARD_TYPE } from '../contract/controllers';
import { partId } from '../contract/manifest';
import { WorkloadType } from '../contract/workloads';
import { chart, chartClaim } from './charts/chart';
import { customResourceHandler } from './common/custom-resource';
import { accessCheck } from './workloads/access-check';
import { controllerGuard } from './workloads/guard';
import { manifest, manifestClaim } from './workloads/manifest';

export const handler = customResourceHandler(
  {
    [WorkloadType.ACCESS_CHECK]: accessCheck,
    [WorkloadType.CHART]: chart,
    [WorkloadType.CHART_CLAIM]: chartClaim,
    [WorkloadType.MANIFEST]: manifest,
    [WorkloadType.MANIFEST_CLAIM]: manifestClaim,
    [CONTROLLER_GUARD_TYPE]: controllerGuard,
  },
  partId('workload-support'),
);
