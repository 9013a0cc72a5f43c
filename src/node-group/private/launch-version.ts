import type { CfnLaunchTemplate } from 'aws-cdk-lib/aws-ec2';
import { type CfnResource, Lazy } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { LAUNCH_VERSION_TYPE, type LaunchVersionRequest } from '../../contract/launch-version';
import type { Support } from '../../part/private/support';
import { renderedProperties, whenRendering, withoutSecretReferences } from '../../private/rendering';

/**
 * The version of the template for the group to run, which changes only with the template's content. The latest version
 * would not do: a rollback leaves the failed one or adds another, and the next edit would roll the nodes onto that.
 */
export function launchVersion(support: Support, template: CfnLaunchTemplate, group: () => CfnResource): string {
  const request: Record<keyof LaunchVersionRequest, unknown> = {
    ClusterName: support.clusterName,
    GroupLogicalId: Lazy.string({ produce: () => group().logicalId }),
    TemplateId: template.ref,
    Latest: template.attrLatestVersionNumber,
    Observed: whenRendering(() => withoutSecretReferences(renderedProperties(template))),
  };
  const lookup = support.request(template.node.scope as Construct, 'LaunchVersion', LAUNCH_VERSION_TYPE, request);
  return lookup.getAtt('Version').toString();
}
