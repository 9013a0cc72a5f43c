import { CfnOutput, CfnParameter, type Stack } from 'aws-cdk-lib/core';
import type { Construct } from 'constructs';
import type { PartManifest, PartName } from '../../contract/manifest';
import { shortHash } from '../../private/names';

export interface PartIdentity extends PartName {
  readonly id: string;
}

/**
 * One piece of a cluster, such as its network or a node group, and the container that the layout gave it. Put its
 * contents in a child of `scope` called `Default`, so that a resource's id is its logical id.
 */
export abstract class Part {
  public rollbackOnFailure = true;
  private readonly upstream = new Set<Part>();

  protected constructor(
    public readonly identity: PartIdentity,
    public readonly scope: Construct,
    /** The top-level stack that is or contains this part. */
    public readonly topStack: Stack,
  ) {}

  /** Publishes a value that never changes, and returns a token for it that works in any stack. */
  public abstract share(name: string, value: string): string;

  /** Reads, at every deploy, an SSM parameter that an upstream part creates. `pathToken` is that part's shared name for it. */
  public abstract upstreamSsmValue(path: string, pathToken: string): string;

  protected abstract orderAfter(other: Part): void;

  /**
   * Gives a later part a value that may leave the code again, which an export in use cannot. `name` has to change
   * whenever the value does.
   */
  public lend(_name: string, value: string, _reader: Part): string {
    return value;
  }

  /** Shows a value to people and to the command. */
  public output(name: string, value: string, description?: string): CfnOutput {
    const output = new CfnOutput(this.scope, `Output${name}`, { value, description });
    if (this.hasOwnTemplate) output.overrideLogicalId(name);
    return output;
  }

  public removeOutput(name: string): void {
    this.scope.node.tryRemoveChild(`Output${name}`);
  }

  /** Takes a value that depends on other parts without putting it in this part's template. */
  public input(_name: string, value: string): string {
    return value;
  }

  /** Reads an SSM parameter that exists before the cluster does, at every deploy. */
  public ssmValue(path: string): string {
    // The CDK CLI keeps a parameter's previous value, so a new path needs a new logical id.
    return this.topParameter(
      `Ssm${shortHash(path, 12)}`,
      'AWS::SSM::Parameter::Value<String>',
      path,
      'Read at every deploy',
    );
  }

  /** A parameter of the top-level stack, shared with any part that asks for the same one. */
  public topParameter(id: string, type: string, defaultValue: string, description: string): string {
    const existing = this.topStack.node.tryFindChild(id) as CfnParameter | undefined;
    return (existing ?? new CfnParameter(this.topStack, id, { type, default: defaultValue, description }))
      .valueAsString;
  }

  public dependOn(...others: Array<Part | undefined>): void {
    for (const other of others) {
      if (!other || this.upstream.has(other)) continue;
      if (!this.follows(other)) this.orderAfter(other);
      this.upstream.add(other);
    }
  }

  public describe(): PartManifest {
    return {
      ...this.identity,
      stackId: this.topStack.node.path,
      artifactId: this.topStack.artifactId,
      stackName: this.topStack.stackName,
      dependsOn: [...this.upstream].map((part) => part.identity.id),
      rollbackOnFailure: this.rollbackOnFailure,
    };
  }

  protected get hasOwnTemplate(): boolean {
    return true;
  }

  /** Whether this part is deployed after the other, directly or not. */
  public follows(other: Part): boolean {
    return [...this.upstream].some((part) => part === other || part.follows(other));
  }
}
