import type { IConstruct } from 'constructs';
import { NODE_GROUP_LABEL } from '../../contract/deployed';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { type Taint, TaintEffect } from '../node-options';

const SEGMENT = /^[A-Za-z0-9]([A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?$/;
const SEGMENT_RULE = "up to 63 letters, digits, '-', '_' and '.', starting and ending with a letter or digit";
const DOMAIN = /^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$/;
const KUBERNETES_DOMAIN = /(^|\.)(kubernetes|k8s)\.io\//;
const KUBELET_MAY_SET = /(^|\.)(node|kubelet)\.kubernetes\.io\//;
const EKS_DOMAIN = /(^|\.)eks\.amazonaws\.com\//;
const MAX_MANAGED_TAINTS = 50;
const MAX_MANAGED_KEY = 63;

export function checkKey(scope: IConstruct, what: string, key: string): void {
  const [name, prefix, ...rest] = key.split('/').reverse();
  if (
    !SEGMENT.test(name) ||
    rest.length > 0 ||
    (prefix !== undefined && (!DOMAIN.test(prefix) || prefix.length > 253))
  ) {
    fail(
      scope,
      `${what} key ${JSON.stringify(key)} is not valid; use ${SEGMENT_RULE}, after an optional domain and '/'`,
    );
  }
}

export function checkValue(scope: IConstruct, what: string, key: string, value: string | undefined): void {
  if (isKnown(value) && value !== '' && (typeof value !== 'string' || !SEGMENT.test(value))) {
    fail(
      scope,
      `${what} '${key}' has the value ${JSON.stringify(value)}, which is not valid; use a string of ${SEGMENT_RULE}`,
    );
  }
}

/** The rules of Kubernetes, which also keep these values harmless in a kubelet's arguments. */
export function checkLabelsAndTaints(scope: IConstruct, labels: Record<string, string>, taints: Taint[]): void {
  for (const [key, value] of Object.entries(labels)) {
    if (!isKnown(key)) continue;
    checkKey(scope, 'label', key);
    if (value === undefined) fail(scope, `label '${key}' has no value; give it one, or leave the label out`);
    checkValue(scope, 'label', key, value);
    if (key === NODE_GROUP_LABEL || (KUBERNETES_DOMAIN.test(key) && !KUBELET_MAY_SET.test(key))) {
      failReserved(scope, key);
    }
  }
  const seen = new Set<string>();
  for (const { key, value, effect } of taints) {
    if (isKnown(key)) checkKey(scope, 'taint', key);
    checkValue(scope, 'taint', key, value);
    if (!Object.values(TaintEffect).includes(effect)) {
      fail(scope, `taint '${key}' has the effect ${JSON.stringify(effect)}; use a TaintEffect`);
    }
    if (seen.has(`${key}:${effect}`)) fail(scope, `taint '${key}' is given twice with the effect ${effect}; keep one`);
    seen.add(`${key}:${effect}`);
  }
}

/** What EKS refuses on top of that. */
export function checkManagedLabelsAndTaints(scope: IConstruct, labels: Record<string, string>, taints: Taint[]): void {
  for (const [key, value] of Object.entries(labels)) {
    if (KUBERNETES_DOMAIN.test(key) || EKS_DOMAIN.test(key)) failReserved(scope, key);
    if (value === '') fail(scope, `label '${key}' has an empty value, which EKS refuses; give it one, such as 'true'`);
  }
  if (taints.length > MAX_MANAGED_TAINTS) {
    fail(scope, `a managed group takes at most ${MAX_MANAGED_TAINTS} taints, got ${taints.length}; remove some`);
  }
  const long = [...Object.keys(labels), ...taints.map((taint) => taint.key)]
    .filter(isKnown)
    .find((key) => key.length > MAX_MANAGED_KEY);
  if (long) fail(scope, `key '${long}' is longer than the ${MAX_MANAGED_KEY} characters that EKS takes; shorten it`);
}

function failReserved(scope: IConstruct, key: string): never {
  return fail(
    scope,
    `label '${key}' is reserved; use a prefix of your own, as in 'example.com/${key.split('/').pop()}'`,
  );
}

/** As the kubelet's `--register-with-taints` takes it. */
export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}=${value ?? ''}:${effect}`;
}
