import { ClusterFileError, type Finding, type Severity } from './findings';

export interface Place {
  readonly line: number;
  readonly field: string;
}

interface Origin {
  readonly place: Place;
  readonly children: Map<string | number, Place>;
}

const origins = new WeakMap<object, Origin>();

/** Records where a decoded section, list or map was written, and where each of its members was. */
export function locate<T extends object>(value: T, place: Place, children: Origin['children']): T {
  origins.set(value, { place, children });
  return value;
}

/** Where a member of a decoded value was written. For a member that the file omits, the line is its section's. */
export function at<T extends object>(value: T, member?: keyof T & (string | number)): Place {
  const { place, children } = origins.get(value)!;
  if (member === undefined) return place;
  return children.get(member) ?? inside(place, member, place.line);
}

export function inside(parent: Place, member: string | number, line: number): Place {
  if (typeof member === 'number') return { line, field: `${parent.field}[${member}]` };
  return { line, field: parent.field ? `${parent.field}.${member}` : member };
}

/** A test tries the schema's fields in pairs, and fails if any gets this. */
const UNEXPLAINED = 'This field is not used, which is a fault in cdk-kube-stacks. Please report it.';

/** Collects everything that there is to say about one file, so that the user sees it all at once. */
export class Report {
  private readonly collected: Finding[] = [];
  private readonly unread = new Set<Place>();
  /** Why the mapping may leave a field unread, by the field or a section around it. */
  private readonly causes = new Map<string, string>();
  private readonly waivers = new Set<string>();

  constructor(readonly path: string) {}

  error(place: Place, message: string): undefined {
    return this.add('error', place, message);
  }

  warn(place: Place, message: string): undefined {
    return this.add('warning', place, message);
  }

  note(place: Place, message: string): undefined {
    return this.add('note', place, message);
  }

  /** An error that the user can waive by the field's name, which leaves out list positions. */
  unsupported(place: Place, message: string): undefined {
    return this.add('error', place, message, place.field.replace(/\[\d+\]/g, ''));
  }

  /** Names the field that makes the mapping pass over others. Those within `scopes` that stay unread are errors. */
  overrules(other: Place, ...scopes: Place[]): void {
    this.explain(scopes, `together with ${other.field} on line ${other.line}. Remove one of them.`);
  }

  /** The same for fields that the mapping passes over because `other` is not as `condition` says, such as `true`. */
  enables(other: Place, condition: string, ...scopes: Place[]): void {
    this.explain(scopes, `unless ${other.field} is ${condition}.`);
  }

  waive(names: string[]): void {
    names.forEach((name) => this.waivers.add(name));
  }

  isWaived({ field }: Place): boolean {
    return this.waivers.has(field);
  }

  /** Nothing is dropped silently: a field stays on this list until the mapping reads it. */
  awaitReading(place: Place): () => void {
    this.unread.add(place);
    return () => this.unread.delete(place);
  }

  /** To be called once the whole file has been mapped. */
  accountForRest(): void {
    const refused = new Set(this.collected.filter(({ severity }) => severity === 'error').map(({ field }) => field));
    // After an invalid value, a field may be unread only because the mapping gave up on its section.
    for (const place of this.invalid ? [] : this.unread) {
      const ancestors = [...place.field.matchAll(/[.[]|$/g)].map(({ index }) => place.field.slice(0, index));
      if (ancestors.some((field) => refused.has(field))) continue;
      refused.add(place.field);
      const cause = ancestors.flatMap((field) => this.causes.get(field) ?? []).at(-1);
      this.unsupported(place, cause ? `This cannot take effect ${cause}` : UNEXPLAINED);
    }
    const used = new Set(this.collected.map((finding) => finding.waiver));
    for (const name of this.waivers) {
      if (!used.has(name) && !this.invalid) {
        this.warn({ line: 1, field: '' }, `The waiver '${name}' matches nothing in this file.`);
      }
    }
  }

  get findings(): Finding[] {
    const applyWaiver = (finding: Finding): Finding =>
      finding.waiver && this.waivers.has(finding.waiver)
        ? { ...finding, severity: 'warning', message: `${finding.message} It is waived, and left out.` }
        : finding;
    return this.collected.map(applyWaiver).sort((a, b) => a.line - b.line);
  }

  get size(): number {
    return this.collected.length;
  }

  /** Whether there is an error that no waiver can lift. */
  get invalid(): boolean {
    return this.collected.some(({ severity, waiver }) => severity === 'error' && !waiver);
  }

  throwIfFailed(): void {
    const { findings } = this;
    if (findings.some(({ severity }) => severity === 'error')) throw new ClusterFileError(this.path, findings);
  }

  private explain(scopes: Place[], cause: string): void {
    for (const { field } of scopes) this.causes.set(field, cause);
  }

  private add(severity: Severity, { line, field }: Place, message: string, waiver?: string): undefined {
    this.collected.push({ severity, line, field, message, ...(waiver && { waiver }) });
    return undefined;
  }
}
