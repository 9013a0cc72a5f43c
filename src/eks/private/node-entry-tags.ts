import type { CfnAccessEntry } from 'aws-cdk-lib/aws-eks';
import type { IConstruct } from 'constructs';
import { warn } from '../../private/errors';
import { tagList } from '../../private/tags';

/**
 * CloudFormation has refused to change the tags of an access entry for nodes. Taking the app's tags off the entries would
 * be such a change, so they keep following the app until the user names the tags that they are to keep.
 */
export class NodeEntryTags {
  /** With the tags that the entry was given itself. */
  private readonly entries = new Map<CfnAccessEntry, Record<string, string>>();

  public constructor(private readonly fixed: Record<string, string> | undefined) {}

  public add(entry: CfnAccessEntry, own: Record<string, string> = {}): CfnAccessEntry {
    this.entries.set(entry, own);
    if (this.fixed) {
      // In the CDK's own order, so that naming the deployed tags changes no template.
      const tags = tagList({ ...this.fixed, ...own })?.sort((a, b) => a.key.localeCompare(b.key));
      entry.addPropertyOverride(
        'Tags',
        tags?.map(({ key, value }) => ({ Key: key, Value: value })),
      );
    }
    return entry;
  }

  /** Call it once aspects have run. `setting` is what the user knows `nodeAccessTags` as. */
  public warnIfLoose(scope: IConstruct, setting: string): void {
    const inherited = [...this.entries].flatMap(([entry, own]) =>
      Object.keys(entry.cdkTagManager.tagValues()).filter((key) => !(key in own)),
    );
    if (this.fixed || inherited.length === 0) return;
    warn(
      scope,
      'nodeAccessTags',
      `the tags ${[...new Set(inherited)].sort().join(', ')} also apply to the nodes' access entries. CloudFormation may refuse to change the tags of those, so editing a tag later could fail a deploy; set ${setting} to the tags that the entries were deployed with, or to no tags if the cluster is new or they have none`,
    );
  }
}
