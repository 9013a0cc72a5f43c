import type { IConstruct } from 'constructs';
import { isTree } from '../../../common/records';
import { isKnown } from '../../../private/checks';
import { fail } from '../../../private/errors';
import type { EksClusterBase } from '../../eks-cluster-base';
import type { ControllerChartOptions } from '../controller-options';

/** `image` is the path of the controller's image, for the error's example. */
export function checkChartOptions(scope: IConstruct, options: ControllerChartOptions, image: string): void {
  if (options.values !== undefined && !(isTree(options.values) && isKnown(options.values))) {
    fail(scope, 'values must be a mapping; only what it holds may be tokens');
  }
  if (isKnown(options.imageRepository) && /^$|:\/\/|@|:[^/]*$/.test(options.imageRepository)) {
    fail(
      scope,
      `imageRepository must be a registry and a path, with no scheme, login, tag or digest, such as 'registry.example.com/${image}'`,
    );
  }
}

/** What the user's values have at a path such as `image.tag`. */
export function valueAt({ values }: ControllerChartOptions, path: string): unknown {
  return path.split('.').reduce<unknown>((tree, key) => Object(tree)[key], values);
}

/** `path` is where the chart takes the name of its service account. */
export function checkAccountName(scope: IConstruct, options: ControllerChartOptions, path: string, name: string): void {
  const stated = valueAt(options, path);
  if (stated !== undefined && stated !== name) {
    fail(scope, `values renames the service account, and the controller's role is for '${name}'; leave out ${path}`);
  }
}

export function checkPlainClusterName(cluster: EksClusterBase, title: string): void {
  if (!isKnown(cluster.clusterName)) {
    fail(
      cluster,
      `${title}'s IAM policy has the cluster's name in its condition keys, so clusterName cannot be a token; write it out`,
    );
  }
}
