/**
 * Finds where values are written in HCL, without evaluating anything. The HCL libraries for Node convert to JSON and
 * drop the positions, which an edit in place needs. Terraform has already accepted every file that is read here.
 */

/** The literals, objects and references in an expression. Operators and function names are left out. */
export type Expression = Term[];

export type Term =
  | { readonly kind: 'literal'; readonly value: string; readonly start: number; readonly end: number }
  | { readonly kind: 'object'; readonly entries: Map<string, Expression> }
  | { readonly kind: 'reference'; readonly path: string[] };

/** Steps of a reference whose index is not a constant. */
export const EACH_KEY = '[each.key]';
export const ANY_KEY = '[*]';

export interface Body {
  readonly attributes: Map<string, Expression>;
  readonly blocks: Block[];
}

export interface Block extends Body {
  /** The type and the labels: `['resource', 'aws_eks_cluster', 'this']`. */
  readonly header: string[];
}

export function parseHcl(text: string): Body {
  return new Scanner(text).body();
}

const NAME = /[\p{L}_][\p{L}\p{N}_-]*/uy;
const NUMBER = /\d+(\.\d+)?/y;
const SPACE = /([^\S\n]|#[^\n]*|\/\/[^\n]*|\/\*[^]*?\*\/)+/y;
const HEREDOC = /<<-?([\w-]+)\r?\n([^]*?\n)??[ \t]*\1(?=\r?\n|$)/y;

class Scanner {
  private at = 0;

  constructor(private readonly text: string) {}

  body(): Body {
    const body: Body = { attributes: new Map(), blocks: [] };
    while (this.nextInside('}')) {
      const header = this.header();
      if (this.take('=')) body.attributes.set(header[0], this.expression('\n}'));
      else if (this.take('{')) body.blocks.push({ header, ...this.body() });
      else this.at++;
    }
    return body;
  }

  private header(): string[] {
    const words: string[] = [];
    for (;;) {
      this.match(SPACE);
      const word = this.text[this.at] === '"' ? constantIn(this.quoted()) : this.match(NAME);
      if (word === undefined) return words;
      words.push(word);
    }
  }

  /** Reads up to, and not including, one of the closing characters. */
  private expression(closers: string): Expression {
    const terms: Expression = [];
    for (;;) {
      this.match(SPACE);
      if (this.at >= this.text.length || closers.includes(this.text[this.at])) return terms;
      terms.push(...this.term());
    }
  }

  private term(): Expression {
    const start = this.at;
    if (this.text[start] === '"') return this.quoted();
    if (this.match(HEREDOC)) return [];
    if (this.take('(')) return this.enclosed(')');
    if (this.take('[')) return this.enclosed(']');
    if (this.take('{')) return this.braces();
    const number = this.match(NUMBER);
    if (number) return [{ kind: 'literal', value: number, start, end: this.at }];
    const name = this.match(NAME);
    if (name) return this.reference(name);
    this.at++;
    return [];
  }

  private enclosed(closer: string): Expression {
    const terms = this.expression(closer);
    this.at++;
    return terms;
  }

  private braces(): Expression {
    const entries = new Map<string, Expression>();
    while (this.nextInside('}')) {
      if (entries.size === 0 && this.match(/for\s+(?![\s=:])/y)) return this.enclosed('}');
      const key = this.expression('=:}');
      if (!this.take('=') && !this.take(':')) continue;
      const bareName = key[0]?.kind === 'reference' && key[0].path.length === 1 ? key[0].path[0] : undefined;
      entries.set(bareName ?? constantIn(key) ?? ANY_KEY, this.expression('\n,}'));
    }
    return [{ kind: 'object', entries }];
  }

  private reference(root: string): Expression {
    if (this.text[this.at] === '(') return [];
    const path = [root];
    for (;;) {
      if (this.take('[')) {
        const index = this.enclosed(']');
        const isEachKey = index[0]?.kind === 'reference' && index[0].path.join('.') === 'each.key';
        path.push(constantIn(index) ?? (isEachKey ? EACH_KEY : ANY_KEY));
      } else if (this.take('.')) {
        path.push(this.match(NAME) ?? this.match(/\d+/y) ?? ANY_KEY);
      } else {
        return [{ kind: 'reference', path }];
      }
    }
  }

  /** A plain string is one literal. A template gives only what it interpolates. */
  private quoted(): Expression {
    const start = this.at++;
    let interpolated: Expression | undefined;
    while (this.at < this.text.length && !this.take('"')) {
      if (this.match(/\\.|\$\$\{|%%\{/y)) continue;
      if (this.match(/[$%]\{/y)) interpolated = [...(interpolated ?? []), ...this.enclosed('}')];
      else this.at++;
    }
    return interpolated ?? [{ kind: 'literal', value: this.text.slice(start + 1, this.at - 1), start, end: this.at }];
  }

  /** Moves to the next item of a list, or past the list's end. */
  private nextInside(closer: string): boolean {
    while (this.match(SPACE) || this.take('\n') || this.take(','));
    return this.at < this.text.length && !this.take(closer);
  }

  private take(character: string): boolean {
    if (this.text[this.at] !== character) return false;
    this.at++;
    return true;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }
}

/** The value of an expression that is a single literal. */
function constantIn(expression: Expression): string | undefined {
  return expression.length === 1 && expression[0].kind === 'literal' ? expression[0].value : undefined;
}
