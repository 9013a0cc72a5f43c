import { extname } from 'node:path';
import { Aws, type FileAssetLocation, FileAssetPackaging, type FileAssetSource, type Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { ASSET_BUCKET_PREFIX } from '../../contract/stack-set';
import { fail } from '../../private/errors';
import { fitted, shortHash } from '../../private/names';
import { topLevelStack } from '../../private/stacks';
import type { StackSetProps } from '../props';
import { MAX_READERS, RegionAssets } from './region-assets';
import { synthesizerLike } from './synthesizer';
import type { Targets } from './targets';

const [ACCOUNT, REGION] = ['${AWS::AccountId}', '${AWS::Region}'];

export interface SetAssetsProps extends Pick<StackSetProps, 'assetBucketName' | 'assetSynthesizer'> {
  readonly setName: string;
  readonly home: Stack;
  readonly direct: boolean;
  readonly targets: Targets;
}

/** Gets a set's file assets into one bucket in each target region, in the administrator account. */
export class SetAssets {
  private readonly assets = new Map<string, FileAssetSource>();
  private readonly byRegion = new Map<string, RegionAssets>();

  constructor(
    private readonly set: Construct,
    private readonly props: SetAssetsProps,
  ) {
    const sample = props.assetBucketName?.replaceAll(ACCOUNT, '1').replaceAll(REGION, 'a');
    if (sample !== undefined && !/^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$/.test(sample)) {
      fail(
        set,
        `assetBucketName must be a bucket's name as plain text, which may hold ${REGION} and ${ACCOUNT}, ` +
          `got '${props.assetBucketName}'`,
      );
    }
  }

  get stacks(): Stack[] {
    return [...this.byRegion.values()];
  }

  /** Returns where the stacks of the set find the asset. */
  add(asset: FileAssetSource, administratorAccount: string): FileAssetLocation {
    const extension = asset.packaging === FileAssetPackaging.ZIP_DIRECTORY ? '.zip' : extname(asset.fileName ?? '');
    const objectKey = asset.sourceHash + extension;
    this.assets.set(objectKey, asset);
    this.distribute();
    const bucketName = this.bucketName(administratorAccount);
    return {
      bucketName,
      objectKey,
      httpUrl: `https://s3.${Aws.REGION}.${Aws.URL_SUFFIX}/${bucketName}/${objectKey}`,
      s3ObjectUrl: `s3://${bucketName}/${objectKey}`,
    };
  }

  /** Brings every asset to every region. Call it again when a target is added. */
  distribute(): void {
    if (this.assets.size === 0) return;
    const { targets, assetBucketName } = this.props;
    if (!targets.regionsAreKnown) {
      fail(
        this.set,
        "the template has file assets, which are copied to each target region, so the targets cannot be tokens; write each target's regions as plain text, and its accounts as a plain list",
      );
    }
    if (assetBucketName !== undefined && !assetBucketName.includes(REGION) && targets.regions.length > 1) {
      fail(this.set, `each target region needs a bucket of its own; put ${REGION} in assetBucketName`);
    }
    for (const region of targets.regions) {
      const readers = targets.accountsIn(region);
      if (readers.length > MAX_READERS && assetBucketName === undefined) {
        fail(
          this.set,
          `${readers.length} accounts in ${region} need the file assets, and a bucket policy can name ${MAX_READERS}; ` +
            'split the accounts among several StackSets, or bring your own buckets with assetBucketName',
        );
      }
      const stack = this.byRegion.get(region) ?? this.createStack(region);
      for (const [key, asset] of this.assets) stack.addObject(key, asset);
    }
  }

  /** Call it once the aspects have run. A stack's own tags, unlike those of `Tags.of()`, do not reach stacks below it. */
  inheritTags(): void {
    const tags = Object.entries(topLevelStack(this.props.home).tags.tagValues());
    for (const stack of this.stacks) {
      const own = stack.tags.tagValues();
      for (const [key, value] of tags) if (!Object.hasOwn(own, key)) stack.tags.setTag(key, value);
    }
  }

  private createStack(region: string): RegionAssets {
    const { setName, home, direct, targets, assetBucketName, assetSynthesizer } = this.props;
    const stack = new RegionAssets(this.set, `Assets-${region}`, {
      stackName: fitted(setName, '-Assets', 128),
      env: { account: home.account, region },
      synthesizer: assetSynthesizer ?? synthesizerLike(topLevelStack(home)),
      bucketName: this.bucketName(Aws.ACCOUNT_ID),
      readers: assetBucketName === undefined ? () => targets.accountsIn(region) : undefined,
      keepsReaders: direct,
    });
    this.byRegion.set(region, stack);
    if (!direct) home.addStackDependency(stack, 'the StackSet needs its file assets');
    return stack;
  }

  private bucketName(account: string): string {
    const { setName, assetBucketName } = this.props;
    const name = assetBucketName ?? `${ASSET_BUCKET_PREFIX}${shortHash(setName)}-${ACCOUNT}-${REGION}`;
    return name.replaceAll(ACCOUNT, () => account).replaceAll(REGION, () => Aws.REGION);
  }
}
