import { extname } from 'node:path';
import { Aws, type FileAssetLocation, FileAssetPackaging, type FileAssetSource, type Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { ASSET_BUCKET_PREFIX } from '../../contract/stack-set';
import { fail } from '../../private/errors';
import { fitted, shortHash } from '../../private/names';
import { MAX_READERS, RegionAssets } from './region-assets';
import type { Targets } from './targets';

/** Gets a set's file assets into one bucket in each target region, in the administrator account. */
export class SetAssets {
  private readonly assets = new Map<string, FileAssetSource>();
  private readonly byRegion = new Map<string, RegionAssets>();

  constructor(
    private readonly set: Construct,
    private readonly setName: string,
    private readonly home: Stack,
    private readonly targets: Targets,
    private readonly onStack: (stack: Stack) => void,
  ) {}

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
    if (!this.targets.regionsAreKnown) {
      fail(this.set, "file assets need each target's regions by name, and its accounts as a plain list");
    }
    for (const region of this.targets.regions) {
      const readers = this.targets.accountsIn(region);
      if (readers.length > MAX_READERS) {
        fail(
          this.set,
          `${readers.length} accounts in ${region} need the file assets, and a bucket policy can name ${MAX_READERS}; ` +
            'split the accounts among several StackSets',
        );
      }
      const stack = this.byRegion.get(region) ?? this.createStack(region);
      for (const [key, asset] of this.assets) stack.addObject(key, asset);
    }
  }

  private createStack(region: string): RegionAssets {
    const stack = new RegionAssets(this.set, `Assets-${region}`, {
      stackName: fitted(this.setName, '-Assets', 128),
      env: { account: this.home.account, region },
      bucketName: this.bucketName(Aws.ACCOUNT_ID),
      readers: () => this.targets.accountsIn(region),
    });
    this.byRegion.set(region, stack);
    this.onStack(stack);
    return stack;
  }

  private bucketName(account: string): string {
    return `${ASSET_BUCKET_PREFIX}${shortHash(this.setName)}-${account}-${Aws.REGION}`;
  }
}
