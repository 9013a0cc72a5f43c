import { diffValues } from '../templates/diff';
import { MASKED, restoreText, type Template } from '../templates/template';
import {
  type DeclaredInstance,
  type DeclaredSet,
  type Definition,
  type LiveInstance,
  type LiveSet,
  nameOf,
  type Values,
} from './model';

export interface Change {
  /** Such as `Resources.Queue.Properties.DelaySeconds` or `parameters.Tier`. */
  readonly path: string;
  /** Absent for something added. */
  readonly live?: unknown;
  /** Absent for something removed. */
  readonly code?: unknown;
}

export interface Differences {
  readonly template: Change[];
  readonly settings: Change[];
  readonly missing: DeclaredInstance[];
  readonly overrides: (DeclaredInstance & { readonly changes: Change[] })[];
  readonly outdated: LiveInstance[];
  readonly inoperable: LiveInstance[];
  /** Instances that the code does not list. */
  readonly unlisted: LiveInstance[];
}

export function compare(declared: DeclaredSet, live: LiveSet | undefined): Differences {
  const wanted = new Set(declared.instances.map(nameOf));
  const existing = new Map(live?.instances.map((instance) => [nameOf(instance), instance]));
  const listed = [...existing.values()].filter((instance) => wanted.has(nameOf(instance)));
  const secrets = secretsOf(declared.template);
  return {
    template: templateChanges(live?.template ?? {}, declared.template),
    settings: live ? settingChanges(live, declared, secrets) : [],
    missing: declared.instances.filter((instance) => !existing.has(nameOf(instance))),
    overrides: declared.instances.flatMap((instance) => {
      const current = existing.get(nameOf(instance))?.overrides;
      const changes = current ? valueChanges('', current, instance.overrides, secrets) : [];
      return changes.length > 0 ? [{ ...instance, changes }] : [];
    }),
    outdated: listed.filter(({ status }) => status !== 'CURRENT' && status !== 'INOPERABLE'),
    inoperable: listed.filter(({ status }) => status === 'INOPERABLE'),
    unlisted: [...existing.values()].filter((instance) => !wanted.has(nameOf(instance))),
  };
}

/** The names of the NoEcho parameters, whose live values cannot be read. */
export function secretsOf({ Parameters = {} }: Template): string[] {
  return Object.keys(Parameters).filter((name) => String((Parameters[name] as { NoEcho?: unknown }).NoEcho) === 'true');
}

/** The logical ids of the resources that every instance would lose. */
export function removedResources(live: Template, declared: Template): string[] {
  return Object.keys(live.Resources ?? {}).filter((id) => !declared.Resources?.[id]);
}

function settingChanges(live: Definition, declared: Definition, secrets: string[]): Change[] {
  const stated = (['description', 'administrationRoleArn', 'executionRoleName', 'managedExecution'] as const).filter(
    (setting) => declared[setting] !== undefined,
  );
  return [
    ...stated.flatMap((setting) => changesBetween(live[setting], declared[setting], setting)),
    ...valueChanges('parameters', live.parameters, declared.parameters, secrets),
    ...valueChanges('tags', live.tags, declared.tags, []),
  ];
}

function valueChanges(path: string, live: Values, code: Values, secrets: string[]): Change[] {
  const masked = (values: Values): Values =>
    Object.fromEntries(Object.entries(values).map(([key, value]) => [key, secrets.includes(key) ? MASKED : value]));
  return changesBetween(masked(live), masked(code), path);
}

function templateChanges(live: Template, declared: Template): Change[] {
  // A whole section comes and goes entry by entry.
  const empty = { Parameters: {}, Mappings: {}, Conditions: {}, Rules: {}, Resources: {}, Outputs: {} };
  return changesBetween({ ...empty, ...restoreText(live, declared) }, { ...empty, ...declared });
}

function changesBetween(live: unknown, code: unknown, top?: string): Change[] {
  return diffValues(live, code, top).map(({ path, from, to }) => ({ path, live: from, code: to }));
}
