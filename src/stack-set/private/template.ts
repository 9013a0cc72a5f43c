import {
  Aspects,
  Aws,
  CfnElement,
  CfnParameter,
  CfnResource,
  type DockerImageAssetLocation,
  type DockerImageAssetSource,
  type ExportValueOptions,
  type FileAssetLocation,
  FileAssetPackaging,
  type FileAssetSource,
  Fn,
  type ISynthesisSession,
  Lazy,
  Names,
  type Reference,
  ResolutionTypeHint,
  Stack,
  StackSynthesizer,
  Stage,
  Token,
} from 'aws-cdk-lib/core';
import type { Construct, IConstruct } from 'constructs';
import { sha256 } from '../../common/hash';
import { fail } from '../../private/errors';
import type { RenderedTemplate } from './capabilities';
import { NO_VALUE, redirect, visitReferences } from './tokens';

/** What a template needs from its set. */
export interface TemplateOwner {
  /** The stack that stands for the administrator's account and region. */
  home(): Stack;
  addFileAsset(asset: FileAssetSource): FileAssetLocation;
  /** Called when every reference has become a parameter, and stacks can still be added to. */
  onPrepared(): void;
  /** Called before the stack that holds the set is written. */
  onSynthesized(): void;
}

/** The contents of a StackSet: a stack for any account and region, which is written to the assembly but never deployed. */
export class SetTemplate extends Stack {
  /** The template that holds a construct, if any does. */
  static around(construct: IConstruct): SetTemplate | undefined {
    return construct.node.scopes.find((scope) => scope instanceof SetTemplate);
  }

  /** The values of the parameters that stand for things outside, as the administrator's stack sees them. */
  readonly inputs: Record<string, string> = {};
  /** References across the template's edge that cannot work. */
  readonly problems = new Set<string>();
  /** Each resource outside that the template refers to, with the resources that do. */
  readonly uses = new Map<CfnResource, Set<CfnResource>>();
  private cached?: RenderedTemplate;
  private written = false;

  constructor(
    scope: Construct,
    id: string,
    readonly owner: TemplateOwner,
  ) {
    super(scope, id, {
      // Stated, or the template would take the environment of a Stage around it.
      env: { account: Aws.ACCOUNT_ID, region: Aws.REGION },
      stackName: 'StackSetTemplate',
      synthesizer: new TemplateSynthesizer(),
      analyticsReporting: false,
      suppressTemplateIndentation: true,
    });
    new PreparationHook(this, 'StackSetPreparation', () => this.prepareStage());
    // Aspects come first in each synthesis, and a test may force a second one.
    Aspects.of(this).add({ visit: () => void (this.written = false) });
  }

  /**
   * `Template.fromStack()` reads a stack that is not in the assembly only if it has a parent. During synthesis it must
   * have none, or the CDK would wire references as for a nested stack.
   */
  get nestedStackParent(): Stack | undefined {
    return this.written ? this.owner.home() : undefined;
  }

  exportValue(value: unknown, options?: ExportValueOptions): string {
    this.checkExport('exportValue', options);
    return super.exportValue(value, options);
  }

  exportStringListValue(value: unknown, options?: ExportValueOptions): string[] {
    this.checkExport('exportStringListValue', options);
    return super.exportStringListValue(value, options);
  }

  onWritten(): void {
    this.written = true;
    this.owner.onSynthesized();
  }

  /** CloudFormation names each instance's stack. */
  get stackName(): string {
    return this.artifactId === undefined ? super.stackName : Aws.STACK_NAME;
  }

  /** Ignores the context's fallback zones, which belong to one region. */
  get availabilityZones(): string[] {
    return [0, 1].map((index) => Fn.select(index, Fn.getAzs()));
  }

  /** The CLI lists the stacks to bundle for by path, and never lists this one. */
  get bundlingRequired(): boolean {
    return this.node.tryGetContext('aws:cdk:bundling-stacks')?.length !== 0;
  }

  /** Only complete once the app has been prepared. */
  get rendered(): RenderedTemplate {
    return (this.cached ??= this._toCloudFormation() as RenderedTemplate);
  }

  /** The file that synthesis is going to write. */
  get asset(): FileAssetSource {
    const sourceHash = sha256(JSON.stringify(this.rendered));
    const displayName = `${this.node.path} (StackSet template)`;
    return { fileName: this.templateFile, packaging: FileAssetPackaging.FILE, sourceHash, displayName };
  }

  /** The parameter of this name, which the set fills with `value`. */
  input(name: string, value: string, options: { type?: string; noEcho?: boolean } = {}): CfnParameter {
    const existing = this.node.tryFindChild(name);
    if (existing instanceof CfnParameter) return existing;
    this.inputs[name] = value;
    const parameter = new CfnParameter(this, name, options);
    parameter.overrideLogicalId(name);
    return parameter;
  }

  /** The CDK would name it after the stack, whose name CloudFormation chooses. */
  private checkExport(method: string, options: ExportValueOptions = {}): void {
    if (options.name) return;
    fail(
      this,
      `an export in a set's template needs a name, as in ${method}(value, { name: 'Name' }). Each instance exports ` +
        "it in its own account and region, where other stacks read it with Fn.importValue('Name')",
    );
  }

  /** The first template in a stage handles the references of all, since any stack might refer into any of them. */
  private prepareStage(): void {
    const stage = Stage.of(this) ?? this.node.root;
    const constructs = stage.node.findAll().filter((construct) => (Stage.of(construct) ?? stage) === stage);
    const templates = constructs.filter((construct) => construct instanceof SetTemplate);
    if (templates[0] !== this) return;

    for (const element of constructs.filter(CfnElement.isCfnElement)) {
      if (!(element instanceof PreparationHook)) SetTemplate.routeReferences(element);
    }
    for (const template of templates) {
      template.cached = undefined;
      template.owner.onPrepared();
    }
  }

  private static routeReferences(consumer: CfnElement): void {
    const into = SetTemplate.around(consumer);
    const route = (reference: Reference): boolean => {
      const from = SetTemplate.around(reference.target);
      if (from === into) return true;
      from?.problems.add(
        `${consumer.node.path} refers to ${reference.target.node.path} (${reference.displayName}), which exists ` +
          `once in every account and region of the set; ${remedyFor(consumer, reference)}`,
      );
      if (into && !from) into.noteUse(consumer, reference.target);
      redirect(reference, consumer.stack, into && !from ? into.parameterFor(reference).value : NO_VALUE);
      return true;
    };
    try {
      visitReferences(consumer, consumer._toCloudFormation(), route);
    } catch (error) {
      // An invalid resource. The CDK passes over it here too, and reports it when it writes the template.
      if ((error as { type?: string }).type !== 'CfnSynthesisError') throw error;
    }
  }

  private noteUse(user: IConstruct, used: IConstruct): void {
    if (!CfnResource.isCfnResource(user) || !CfnResource.isCfnResource(used)) return;
    this.uses.set(used, (this.uses.get(used) ?? new Set<CfnResource>()).add(user));
  }

  private parameterFor(reference: Reference): CfnParameter {
    const { target, displayName, typeHint } = reference;
    const name = `From${Names.uniqueId(target)}${displayName}`.replace(/[^A-Za-z0-9]/g, '').slice(-255);
    const noEcho = target instanceof CfnParameter && target.noEcho ? true : undefined;
    return typeHint === ResolutionTypeHint.STRING_LIST
      ? this.input(name, Fn.join(',', Token.asList(reference)), { type: 'CommaDelimitedList', noEcho })
      : this.input(name, Token.asString(reference), { noEcho });
  }
}

function remedyFor(consumer: CfnElement, { target }: Reference): string {
  const typeOf = (construct: IConstruct): string =>
    CfnResource.isCfnResource(construct) ? construct.cfnResourceType : '';
  return typeOf(target) === 'AWS::IAM::Role' && /(Policy|::Key)$/.test(typeOf(consumer))
    ? 'grant to set.targetPrincipal instead, and add the same permissions to the role with addToPrincipalPolicy()'
    : 'give it a fixed name and build the name or ARN from that';
}

/** Adds nothing to a template. It calls back after the aspects have run, just before the CDK wires up references. */
class PreparationHook extends CfnElement {
  constructor(
    scope: Construct,
    id: string,
    private readonly callback: () => void,
  ) {
    super(scope, id);
  }

  /** @internal */
  _toCloudFormation(): object {
    return { Metadata: Lazy.uncachedAny({ produce: ({ preparing }) => void (preparing && this.callback()) }) };
  }
}

/** Writes the template with no bootstrap check and no stack artifact. */
class TemplateSynthesizer extends StackSynthesizer {
  private get template(): SetTemplate {
    return this.boundStack as SetTemplate;
  }

  addFileAsset(asset: FileAssetSource): FileAssetLocation {
    return this.template.owner.addFileAsset(asset);
  }

  addDockerImageAsset(asset: DockerImageAssetSource): DockerImageAssetLocation {
    return fail(
      this.boundStack,
      `a StackSet cannot carry the container image asset ${asset.displayName ?? asset.directoryName}; push the image ` +
        'to a registry that the target accounts can read, and refer to it by its URI',
    );
  }

  synthesize(session: ISynthesisSession): void {
    this.synthesizeTemplate(session);
    this.template.onWritten();
  }
}
