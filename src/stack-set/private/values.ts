import {
  CfnOutput,
  CfnParameter,
  type IResolvable,
  type Reference,
  Stack,
  Token,
  Tokenization,
} from 'aws-cdk-lib/core';
import type { IConstruct } from 'constructs';
import type { Value, ValuePart } from '../../contract/stack-set';
import { fail } from '../../private/errors';
import { shortHash } from '../../private/names';
import { SetTemplate } from './template';
import { visitReferences } from './tokens';

const ENVIRONMENT: Record<string, ValuePart> = {
  'AWS::AccountId': { environment: 'account' },
  'AWS::Region': { environment: 'region' },
  'AWS::Partition': { environment: 'partition' },
};

/** Turns text with tokens into what the command can work out without CloudFormation. */
export class ValueEncoder {
  constructor(
    private readonly set: IConstruct,
    private readonly home: Stack,
    private readonly direct: boolean,
  ) {}

  text(text: string): Value {
    if (typeof text !== 'string' || !Token.isUnresolved(text)) return text;
    const fragments = Tokenization.reverseString(text).join({ join: (left, right) => [left ?? [], right].flat() });
    const parts = [fragments]
      .flat()
      .map((fragment) => (Token.isUnresolved(fragment) ? this.part(fragment) : String(fragment)));
    return parts.every((part) => part !== undefined) ? parts : null;
  }

  list(prop: string, list: string[]): Value[] {
    if (!Token.isUnresolved(list)) return list.map((item) => this.text(item));
    return this.direct
      ? fail(
          this.set,
          `a target's ${prop} is a list token, which StackSetDeployment.DIRECT cannot resolve; pass a plain list`,
        )
      : [null];
  }

  record(record: Record<string, string> = {}): Record<string, Value> {
    return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, this.text(value)]));
  }

  private part(token: IResolvable): ValuePart | undefined {
    const references: Reference[] = [];
    visitReferences(this.home, token, (reference) => {
      references.push(reference);
      return false;
    });
    const stacks = [...new Set(references.map(({ target }) => Stack.of(target)))];
    const source = stacks[0] ?? this.home;
    if (!this.direct && stacks.some((stack) => stack !== this.home)) return undefined;
    if (this.direct) this.checkReadable(references, stacks);

    const resolved = source.resolve(token);
    if (typeof resolved !== 'object') return String(resolved);
    if (source === this.home && Object.hasOwn(ENVIRONMENT, resolved.Ref)) return ENVIRONMENT[resolved.Ref];
    if (!this.direct) return undefined;

    // Named after the expression, so that the command cannot read a stale value once the code has changed.
    const output = `StackSetValue${shortHash(JSON.stringify(resolved))}`;
    if (!source.node.tryFindChild(output)) new CfnOutput(source, output, { value: Token.asString(token) });
    return { artifactId: source.artifactId, output };
  }

  private checkReadable(references: Reference[], stacks: Stack[]): void {
    for (const { target } of references) {
      const reason =
        (SetTemplate.around(target) && "it is inside a set's template") ||
        (Stack.of(target).nested && 'it is in a nested stack') ||
        (target instanceof CfnParameter && target.noEcho && 'an output would show its NoEcho value') ||
        (stacks.length > 1 && 'one function combines it with a value from another stack');
      if (reason) {
        fail(
          this.set,
          `with StackSetDeployment.DIRECT, the value of ${target.node.path} has to come from an output of a top-level stack, but ${reason}; ` +
            'pass a plain value, or use StackSetDeployment.STACK',
        );
      }
    }
  }
}
