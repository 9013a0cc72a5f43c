import { CfnParameter as CfnSsmParameter } from 'aws-cdk-lib/aws-ssm';
import {
  CfnParameter,
  type CfnStack,
  type IResolveContext,
  Lazy,
  type NestedStack,
  Stack,
  Token,
} from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { PartManifest } from '../../contract/manifest';
import { parameterPrefix } from '../../contract/requests';
import { isKnown } from '../../private/checks';
import { fail } from '../../private/errors';
import { logicalIdFor } from '../../private/names';
import { topLevelStack } from '../../private/stacks';
import { Part, type PartIdentity } from './part';

/** A top-level stack. It exports by fixed names, so that its template does not depend on who imports. */
export class SeparatePart extends Part {
  private readonly importers = new Set<Stack>();

  public constructor(
    identity: PartIdentity,
    stack: Stack,
    private readonly clusterName: string,
  ) {
    super(identity, stack, stack);
  }

  public share(name: string, value: string): string {
    const exportName = `${this.topStack.stackName}:${name}`;
    this.output(name, value).exportName = exportName;
    // Plain data, not Fn.importValue(): each group resolves these several times, and a token costs a pass of its own.
    const imported = { 'Fn::ImportValue': exportName };
    const produce = ({ scope }: IResolveContext): unknown => (this.importedBy(Stack.of(scope)) ? imported : value);
    return Token.asString(Lazy.uncachedAny({ produce }));
  }

  public lend(name: string, value: string, reader: Part): string {
    const path = `${parameterPrefix(this.clusterName)}/${this.topStack.stackName}/${name}`;
    new CfnSsmParameter(this.scope, name, { name: path, type: 'String', value });
    return reader.ssmValue(path);
  }

  public upstreamSsmValue(path: string): string {
    return this.ssmValue(path);
  }

  protected orderAfter(other: Part): void {
    this.topStack.addStackDependency(other.topStack);
  }

  /** Whether a stack that uses a shared value imports it. One that does has to deploy after this one. */
  private importedBy(consumer: Stack): boolean {
    if (this.importers.has(consumer)) return true;
    // Exports do not cross environments, so there the CDK's own references apply.
    if (consumer === this.topStack || !sameEnvironment(consumer, this.topStack)) return false;
    if (!consumer.dependencies.includes(this.topStack)) consumer.addStackDependency(this.topStack);
    this.importers.add(consumer);
    return true;
  }
}

function sameEnvironment(a: Stack, b: Stack): boolean {
  const known = (value: string): string | undefined => (isKnown(value) ? value : undefined);
  return known(a.account) === known(b.account) && known(a.region) === known(b.region);
}

const MAX_DYNAMIC_REFERENCES = 60;
const dynamicReferenceCounts = new WeakMap<Stack, number>();

/**
 * An SSM-typed parameter must exist before its stack does. A dynamic reference built from another resource's
 * attribute is read only after that resource exists.
 */
function lateSsmReference(part: Part, pathToken: string): string {
  const count = (dynamicReferenceCounts.get(part.topStack) ?? 0) + 1;
  if (count > MAX_DYNAMIC_REFERENCES) {
    fail(
      part.scope,
      `one template takes at most ${MAX_DYNAMIC_REFERENCES} dynamic references, and each group that follows the latest release needs one; use StackLayout.SEPARATE, or pin or lock some releases`,
    );
  }
  dynamicReferenceCounts.set(part.topStack, count);
  return `{{resolve:ssm:${pathToken}}}`;
}

/** A child of the root stack. Everything that can change between deploys reaches it as a plain parameter. */
export class NestedPart extends Part {
  private readonly resource: CfnStack;
  private readonly logicalId: string;

  public constructor(
    identity: PartIdentity,
    private readonly stack: NestedStack,
    root: Stack,
  ) {
    super(identity, stack, root);
    this.resource = stack.nestedStackResource as CfnStack;
    this.logicalId = logicalIdFor(identity.id);
    this.resource.overrideLogicalId(this.logicalId);
  }

  public share(name: string, value: string): string {
    this.output(name, value);
    const fromRoot = this.resource.getAtt(`Outputs.${name}`).toString();
    return Lazy.uncachedString({ produce: ({ scope }) => (Stack.of(scope) === this.stack ? value : fromRoot) });
  }

  public input(name: string, value: string): string {
    this.stack.setParameter(name, value);
    return new CfnParameter(this.stack, name).valueAsString;
  }

  public upstreamSsmValue(_path: string, pathToken: string): string {
    return this.input('Retry', lateSsmReference(this, pathToken));
  }

  public describe(): PartManifest {
    return { ...super.describe(), nestedLogicalId: this.logicalId, nestedTemplateFile: this.stack.templateFile };
  }

  protected orderAfter(other: Part): void {
    this.resource.addResourceDependency((other as NestedPart).resource);
  }
}

/** A plain scope in the enclosing stack. */
export class InlinePart extends Part {
  public constructor(identity: PartIdentity, scope: Construct) {
    super(identity, scope, topLevelStack(scope));
  }

  public share(_name: string, value: string): string {
    return value;
  }

  public upstreamSsmValue(_path: string, pathToken: string): string {
    return lateSsmReference(this, pathToken);
  }

  protected orderAfter(other: Part): void {
    this.scope.node.addDependency(other.scope);
  }

  protected get hasOwnTemplate(): boolean {
    return false;
  }
}
