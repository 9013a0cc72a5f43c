/** The lab's network has no uplink. The test process answers at this address, as AWS and as the load balancer. */
export const GATEWAY = '10.0.255.254';
export const PREFIX_LENGTH = 16;

export const AWS_URL = `http://${GATEWAY}`;
export const PROVIDER_IDS_URL = `${AWS_URL}/lab/provider-ids`;
export const ETCD_MIRROR_URL = `${AWS_URL}/lab/etcd`;
/** containerd sends this registry's requests to the lab. */
export const ECR_HOST = '111111111111.dkr.ecr.us-east-2.amazonaws.com';
