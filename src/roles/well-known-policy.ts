/** A ready-made set of IAM permissions for a common cluster component. */
export enum WellKnownPolicy {
  /** Cluster Autoscaler: read and resize Auto Scaling groups. */
  AUTO_SCALER = 'auto-scaler',
  /** AWS Load Balancer Controller: manage load balancers, target groups and their security groups. */
  AWS_LOAD_BALANCER_CONTROLLER = 'aws-load-balancer-controller',
  /** cert-manager: answer DNS challenges in any Route 53 zone of the account. */
  CERT_MANAGER = 'cert-manager',
  /** ExternalDNS: change records in any Route 53 zone of the account. */
  EXTERNAL_DNS = 'external-dns',
  /** The EBS CSI driver. */
  EBS_CSI = 'ebs-csi',
  /** The EFS CSI driver. */
  EFS_CSI = 'efs-csi',
  /** Full access to EFS. */
  EFS = 'efs',
  /** Full access to FSx. */
  FSX = 'fsx',
  /** Push to and pull from ECR. */
  IMAGE_BUILDER = 'image-builder',
  /** The CloudWatch agent. */
  CLOUD_WATCH = 'cloud-watch',
  /** Send traces to X-Ray. */
  XRAY = 'xray',
}
