import { ANY_KEY, EACH_KEY, type Term } from './hcl';
import type { Definition, SourceFile, Sources } from './sources';

/** One instance of a resource or of a module call. */
export interface Instance {
  /** `['resource', type, name]` or `['module', name]`. */
  readonly header: string[];
  /** Its `for_each` key. */
  readonly key?: string;
}

/** A place in a file where a value is written. */
export interface Written {
  readonly file: SourceFile;
  readonly start: number;
  readonly end: number;
  readonly value: string;
  /** The keys of the maps around it. */
  readonly keys: string[];
  /** The root variable whose value or default it is part of. */
  readonly variable?: string;
}

export interface Origins {
  readonly places: Written[];
  /** The `TF_VAR_` variables that the argument reads. */
  readonly environment: string[];
}

/** Where an expression stands: in which module calls, and in which block. */
interface Scope {
  readonly modules: Instance[];
  readonly block?: Instance;
  readonly variable?: string;
}

/**
 * Follows a resource's argument back through variables, locals, `for_each`, module calls and other resources, to the
 * places that hold `value`. It passes through functions and conditions without evaluating them, so a caller that
 * edits a place has to confirm the effect with a plan.
 */
export function originsOf(sources: Sources, address: string, argument: string, value: string): Origins {
  const instances = parseAddress(address);
  const tracer = new Tracer(sources);
  const places = tracer
    .argument({ modules: instances.slice(0, -1), block: instances.at(-1) }, argument, [])
    .filter((place) => place.value === value);
  const distinct = [...new Map(places.map((place) => [placeId(place), place])).values()];
  // `lookup(var.versions, each.key)` reaches every entry of the map.
  const own = distinct.filter((place) => instances.some(({ key }) => key !== undefined && place.keys.includes(key)));
  return { places: own.length > 0 ? own : distinct, environment: [...tracer.environment] };
}

export function placeId(place: Written): string {
  return `${place.file.path}@${place.start}`;
}

/** `module.eks["a"].aws_eks_addon.this["coredns"]`, outermost first. */
export function parseAddress(address: string): Instance[] {
  const steps = address.matchAll(/([^.[]+)\.([^.[]+)(?:\[(?:(\d+)|"((?:\\.|[^"\\])*)")\])?\.?/g);
  return [...steps].map(([, type, name, , key]) => ({
    header: type === 'module' ? [type, name] : ['resource', type, name],
    key,
  }));
}

class Tracer {
  readonly environment = new Set<string>();

  constructor(private readonly sources: Sources) {}

  /** `path` selects within the value, as in `var.groups["a"].version`. */
  argument(scope: Scope, name: string, path: string[]): Written[] {
    return this.follow(this.lookUp(scope, scope.block?.header ?? ['locals'], name), scope, path);
  }

  private lookUp(scope: Scope, header: string[], name: string): Definition | undefined {
    const calls = scope.modules.map((module) => module.header[1]);
    return this.sources.argument(calls, header, name);
  }

  private follow(definition: Definition | undefined, scope: Scope, path: string[]): Written[] {
    return definition?.expression.flatMap((term) => this.term(term, definition.file, scope, path)) ?? [];
  }

  private term(term: Term, file: SourceFile, scope: Scope, path: string[]): Written[] {
    if (term.kind === 'reference') return this.reference(term.path, scope, path);
    if (term.kind === 'literal') {
      return [{ file, start: term.start, end: term.end, value: term.value, keys: [], variable: scope.variable }];
    }
    const [wanted = ANY_KEY, ...rest] = path;
    return [...term.entries]
      .filter(([key]) => wanted === ANY_KEY || key === ANY_KEY || key === wanted)
      .flatMap(([key, expression]) =>
        this.follow({ file, expression }, scope, rest).map((place) => ({ ...place, keys: [key, ...place.keys] })),
      );
  }

  private reference(steps: string[], scope: Scope, selected: string[]): Written[] {
    const ownKey = scope.block?.key ?? ANY_KEY;
    const [root, name, ...rest] = steps.map((step) => (step === EACH_KEY ? ownKey : step));
    const path = [...rest, ...selected];
    const { modules } = scope;
    if (name === undefined) return [];
    if (root === 'var') return this.variable(name, modules, path);
    if (root === 'local') return this.argument({ modules }, name, path);
    if (root === 'each') return name === 'value' ? this.argument(scope, 'for_each', [ownKey, ...path]) : [];

    const header = root === 'module' ? [root, name] : ['resource', root, name];
    const isRepeated = ['count', 'for_each'].some((meta) => this.lookUp(scope, header, meta));
    const block = { header, key: isRepeated ? path.shift() : undefined };
    const [attribute, ...inner] = path;
    if (root !== 'module') return this.argument({ modules, block }, attribute, inner);
    return this.argument({ modules: [...modules, block], block: { header: ['output', attribute] } }, 'value', inner);
  }

  private variable(name: string, modules: Instance[], path: string[]): Written[] {
    const fallback = this.lookUp({ modules }, ['variable', name], 'default');
    const call = modules.at(-1);
    if (call) {
      const caller = { modules: modules.slice(0, -1), block: call };
      const passed = this.lookUp(caller, call.header, name);
      return passed ? this.follow(passed, caller, path) : this.follow(fallback, { modules }, path);
    }
    const assigned = this.sources.assignment(name);
    if (!assigned && this.sources.isSetByEnvironment(name)) {
      this.environment.add(`TF_VAR_${name}`);
      return [];
    }
    return this.follow(assigned ?? fallback, { modules, variable: name }, path);
  }
}
