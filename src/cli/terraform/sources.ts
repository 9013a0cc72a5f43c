import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Node as JsonNode, parseTree } from 'jsonc-parser';
import { type Block, type Body, type Expression, parseHcl } from './hcl';

export interface SourceFile {
  readonly path: string;
  readonly text: string;
}

export interface Definition {
  readonly file: SourceFile;
  readonly expression: Expression;
}

/** The files of one Terraform configuration, each read once. */
export class Sources {
  private readonly parsed = new Map<string, { file: SourceFile; body: Body }>();

  constructor(
    private readonly directory: string,
    private readonly varFiles: string[],
    private readonly environment: NodeJS.ProcessEnv = process.env,
  ) {}

  /** An argument of a block, such as `['module', 'eks']`, in the module that the named calls lead to. */
  argument(calls: string[], header: string[], name: string): Definition | undefined {
    const directory = this.moduleDirectory(calls);
    if (!directory) return undefined;
    const isOverride = (file: string): number => Number(/(^|_)override\.(tf|tofu)$/.test(file));
    const paths = readdirSync(directory)
      .filter((file) => /^[^.].*\.(tf|tofu)$/.test(file))
      .sort((a, b) => isOverride(b) - isOverride(a))
      .map((file) => join(directory, file));
    const holdsIt = (block: Block): boolean =>
      block.header.join(' ') === header.join(' ') && block.attributes.has(name);
    for (const path of paths) {
      const { file, body } = this.read(path);
      const expression = body.blocks.find(holdsIt)?.attributes.get(name);
      if (expression) return { file, expression };
    }
    return undefined;
  }

  /** The assignment that Terraform gives a root variable from its variable files: the last one wins. */
  assignment(variable: string): Definition | undefined {
    const automatic = readdirSync(this.directory).filter((file) => /\.auto\.tfvars(\.json)?$/.test(file));
    const paths = ['terraform.tfvars', 'terraform.tfvars.json', ...automatic.sort(), ...this.varFiles]
      .map((file) => resolve(this.directory, file))
      .filter((path) => existsSync(path));
    for (const path of paths.reverse()) {
      const { file, body } = this.read(path);
      const expression = body.attributes.get(variable);
      if (expression) return { file, expression };
    }
    return undefined;
  }

  isSetByEnvironment(variable: string): boolean {
    return this.environment[`TF_VAR_${variable}`] !== undefined;
  }

  private moduleDirectory(calls: string[]): string | undefined {
    if (calls.length === 0) return this.directory;
    const index = resolve(this.directory, this.environment.TF_DATA_DIR ?? '.terraform', 'modules', 'modules.json');
    if (!existsSync(index)) return undefined;
    const modules: { Key: string; Dir: string }[] = JSON.parse(readFileSync(index, 'utf8')).Modules;
    const module = modules.find(({ Key }) => Key === calls.join('.'));
    return module && resolve(this.directory, module.Dir);
  }

  private read(path: string): { file: SourceFile; body: Body } {
    let entry = this.parsed.get(path);
    if (!entry) {
      const text = readFileSync(path, 'utf8');
      const body = path.endsWith('.json') ? { attributes: jsonEntries(parseTree(text)), blocks: [] } : parseHcl(text);
      entry = { file: { path, text }, body };
      this.parsed.set(path, entry);
    }
    return entry;
  }
}

function jsonEntries(object?: JsonNode): Map<string, Expression> {
  const properties = object?.children?.map((property) => property.children ?? []) ?? [];
  return new Map(properties.map(([key, value]) => [key.value, jsonExpression(value)]));
}

function jsonExpression(node: JsonNode): Expression {
  if (node.type === 'object') return [{ kind: 'object', entries: jsonEntries(node) }];
  if (node.type === 'array') return node.children?.flatMap(jsonExpression) ?? [];
  return [{ kind: 'literal', value: String(node.value), start: node.offset, end: node.offset + node.length }];
}
