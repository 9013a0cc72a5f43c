import type { ILayerVersion } from 'aws-cdk-lib/aws-lambda';

/** Settings of the `aws-eks` cluster that `toAwsEksCluster()` makes. */
export interface AwsEksClusterOptions {
  /** A layer with kubectl and Helm, such as `KubectlV35Layer` from `@aws-cdk/lambda-layer-kubectl-v35`. */
  readonly kubectlLayer: ILayerVersion;
}
