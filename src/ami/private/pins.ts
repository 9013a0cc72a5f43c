import type { IConstruct } from 'constructs';
import { minorOf } from '../../contract/versions';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import type { AmiFamily } from '../ami-family';
import { operatingSystemOf } from './catalog';

const AMAZON_LINUX = {
  pattern: /^1\.\d+\.\d+-20\d\d(0[1-9]|1[0-2])[0-3]\d$/,
  example: (minor: string) => `${minor}.0-20260115`,
};
const WINDOWS = { pattern: /^1\.\d+-\d{4}\.\d\d\.\d\d$/, example: (minor: string) => `${minor}-2026.01.15` };
const BOTTLEROCKET = /^\d+\.\d+\.\d+-[0-9a-f]{7,}$/;

export function checkReleasePin(
  scope: IConstruct,
  pin: string,
  family: AmiFamily,
  minor: string,
  noun = 'node group',
): void {
  if (!isKnown(pin)) return;
  const system = operatingSystemOf(family);
  if (system === 'bottlerocket') {
    // A commit hash can be all digits, but one that reads as a date is an Amazon Linux release.
    if (!BOTTLEROCKET.test(pin) || AMAZON_LINUX.pattern.test(pin)) {
      fail(
        scope,
        `release '${pin}' is not a release of ${family}; use the OS version with its commit hash, in the form '1.34.0-18d04e52'`,
      );
    }
    return;
  }
  const format = system === 'windows' ? WINDOWS : AMAZON_LINUX;
  if (!format.pattern.test(pin)) {
    fail(scope, `release '${pin}' is not a release of ${family}; use one in the form '${format.example(minor)}'`);
  }
  const pinned = minorOf(pin.split('-')[0]);
  if (pinned !== minor) {
    fail(
      scope,
      `release '${pin}' is for Kubernetes ${pinned}, but this ${noun} is on ${minor}; pin a ${minor} release, or set the ${noun}'s version to ${pinned}`,
    );
  }
}

export function checkImageId(scope: IConstruct, prop: string, imageId: string): void {
  if (isKnown(imageId) && !/^ami-([0-9a-f]{8}|[0-9a-f]{17})$/.test(imageId)) {
    fail(scope, `${prop} '${imageId}' is not an image id; use 'ami-' and 8 or 17 hexadecimal digits`);
  }
}
