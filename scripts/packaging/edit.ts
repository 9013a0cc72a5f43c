import { readFileSync, writeFileSync } from 'node:fs';

/** Replaces the first match in a generated file, and fails if a new jsii-pacmak no longer writes it. */
export function edit(file: string, pattern: RegExp, replace: (match: string, ...groups: string[]) => string): void {
  const text = readFileSync(file, 'utf8');
  if (!pattern.test(text)) throw new Error(`${file} has nothing that matches ${pattern}`);
  writeFileSync(file, text.replace(pattern, replace));
}
