import { Stack, Token, Tokenization } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import { isTree } from '../../../common/records';
import { LATE_KEY, type LateValue } from '../../../contract/workloads';
import { fail } from '../../../private/errors';
import { shortHash } from '../../../private/names';

const MAX_DEPTH = 200;
const TOKEN_IN_TEXT = /(\$\{Token\[[^\]]+\]\})/;

/** Takes the tokens out of a document, so that the rest is plain JSON. They travel as properties of their own. */
export class LateValues {
  private readonly found: Record<string, unknown> = {};

  /** With `wholeText`, the text around a token travels with it. Otherwise that text stays in the document. */
  public constructor(
    private readonly scope: Construct,
    private readonly options: { readonly wholeText?: boolean } = {},
  ) {}

  /** By key. Undefined if there are none. */
  public get values(): Record<string, unknown> | undefined {
    return Object.keys(this.found).length > 0 ? this.found : undefined;
  }

  /** A copy with a `LateValue` for each value that holds a token. Its key is `prefix`, a dot and a hash of its path. */
  public extract(value: unknown, prefix: string, path: string[] = []): unknown {
    const where = (): string => path.join('.');
    if (path.length > MAX_DEPTH) {
      fail(this.scope, `${path.slice(0, 5).join('.')} is nested more than ${MAX_DEPTH} deep, or contains itself`);
    }
    if (value === null || value === undefined) return value;
    if (holdsToken(value)) {
      this.refuseSecretReference(value, where());
      return this.late(value, `${prefix}.${shortHash(JSON.stringify(path))}`);
    }
    if (typeof value === 'number' && !Number.isFinite(value)) {
      fail(this.scope, `${where()} is ${value}, which JSON cannot hold; write it as text`);
    }
    if (Array.isArray(value)) return value.map((item, index) => this.extract(item, prefix, [...path, String(index)]));
    if (!isTree(value) || value instanceof Date) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => {
        if (Token.isUnresolved(key)) fail(this.scope, `a key in ${where()} is a token; only values may be tokens`);
        return [key, this.extract(item, prefix, [...path, key])];
      }),
    );
  }

  private late(value: unknown, key: string): LateValue {
    const pieces = typeof value === 'string' ? value.split(TOKEN_IN_TEXT).filter(Boolean) : [];
    if (pieces.length > 1 && !this.options.wholeText) {
      return {
        [LATE_KEY]: key,
        pieces: pieces.map((piece, index) => (holdsToken(piece) ? this.late(piece, `${key}.${index}`) : piece)),
      };
    }
    this.found[key] = value;
    return { [LATE_KEY]: key, ...(typeof value === 'number' && { number: true }) };
  }

  private refuseSecretReference(value: unknown, where: string): void {
    this.scope.node.addValidation({
      validate: () =>
        /\{\{resolve:(secretsmanager|ssm-secure):/.test(JSON.stringify(Stack.of(this.scope).resolve(value)) ?? '')
          ? [
              `${where} refers to a secret, which CloudFormation does not pass to a custom resource; give the pods a role, and read the secret with the Secrets Store CSI driver or the External Secrets Operator`,
            ]
          : [],
    });
  }
}

/** The value itself, and not its members. A list that is a token has one member, which is not the token's text. */
function holdsToken(value: unknown): boolean {
  if (Array.isArray(value)) return Tokenization.reverseList(value) !== undefined;
  return Token.isUnresolved(value);
}
