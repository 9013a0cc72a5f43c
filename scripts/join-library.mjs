// Makes the JavaScript that jsii wrote quick to load, which is most of a small app's synthesis time:
// - Each import is required when it is first used, so an app evaluates only the modules that it needs.
// - The modules that every cluster may need are joined into lib/index.js, because one file loads faster than many.
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, posix, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { transformSync } from 'esbuild';
import ts from 'typescript';

/** The modules of these folders stay files of their own, so that an app without the feature does not even parse them. */
const FEATURES = ['config/', 'eks/controllers/', 'eks/karpenter/', 'eks/workload/', 'self-managed/', 'stack-set/'];

/** The member of lib/index.js through which those files reach the joined modules. */
const LOADER = "Symbol.for('cdk-kube-stacks.load')";

const lib = fileURLToPath(new URL('../lib', import.meta.url));
const ids = readdirSync(lib, { recursive: true })
  .filter((file) => file.endsWith('.js'))
  .map((file) => file.replaceAll(sep, '/'))
  .sort();
const isJoined = (id) => !FEATURES.some((folder) => id.startsWith(folder));

/** The expression that gives module `from` what it required as `specifier`. */
function requireOf(from, specifier) {
  if (!specifier.startsWith('.')) return `require('${specifier}')`;
  const path = posix.join(posix.dirname(from), specifier);
  const target = [path, `${path}.js`, `${path}/index.js`].find((id) => ids.includes(id));
  if (!target) throw new Error(`lib/${from} requires ${specifier}, which is not a module of the library`);
  const root = isJoined(from) ? '.' : posix.relative(posix.dirname(from), '.');
  if (!isJoined(target)) return `require('${root}/${target}')`;
  return `${isJoined(from) ? '__load' : `require('${root}/index.js')[${LOADER}]`}('${target}')`;
}

function specifierOf(node) {
  const isRequire = node && ts.isCallExpression(node) && node.expression.getText() === 'require';
  return isRequire && ts.isStringLiteral(node.arguments[0]) ? node.arguments[0].text : undefined;
}

/** As opposed to a property, or a name that is being declared. */
const isVariable = (node) => ts.isIdentifier(node) && node.parent.name !== node;

/** TypeScript compiles a named import to `const x_1 = require('x')`, with a name that nothing else has, and `x_1.name`. */
function rewritten(id) {
  const source = readFileSync(join(lib, id), 'utf8');
  const file = ts.createSourceFile(id, source, ts.ScriptTarget.Latest, true);
  // Node would take whatever a joined module assigns to `exports` for an export of the library.
  const renamed = new Map(isJoined(id) ? [['exports', '__exports']] : []);
  const edits = [];
  const replace = (node, text) => edits.push({ start: node.getStart(), end: node.end, text });
  const visit = (node) => {
    if (specifierOf(node)) replace(node, requireOf(id, specifierOf(node)));
    else if (isVariable(node) && renamed.has(node.text)) replace(node, renamed.get(node.text));
    else ts.forEachChild(node, visit);
  };
  const others = [];
  for (const statement of file.statements) {
    const [declaration] = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [];
    const [name, specifier] = [declaration?.name.text, specifierOf(declaration?.initializer)];
    if (specifier && /_\d+$/.test(name)) {
      renamed.set(name, `(${name} ??= ${requireOf(id, specifier)})`);
      replace(statement, `var ${name};`);
    } else {
      others.push(statement);
    }
  }
  others.forEach(visit);
  return edits
    .sort((a, b) => b.start - a.start)
    .reduce((code, { start, end, text }) => code.slice(0, start) + text + code.slice(end), source);
}

function indexOf(modules) {
  return `'use strict';
const __sources = {
${modules.map((id) => `'${id}'(__exports) {\n${rewritten(id)}\n},`).join('\n')}
};
const __loaded = new Map();
function __load(id) {
  if (!__loaded.has(id)) {
    __loaded.set(id, {});
    try {
      __sources[id](__loaded.get(id));
    } catch (error) {
      __loaded.delete(id);
      throw error;
    }
  }
  return __loaded.get(id);
}
module.exports = Object.defineProperty(__load('index.js'), ${LOADER}, { value: __load });
`;
}

const withoutComments = (code) => transformSync(code, { target: 'node20' }).code;

const joined = ids.filter(isJoined);
// This never runs. Node finds the names in it, so that an ES module can import them.
const names = `0 && (module.exports = { ${Object.keys(createRequire(import.meta.url)(lib)).join(', ')} });\n`;
const index = withoutComments(indexOf(joined)) + names;
for (const id of ids) {
  if (joined.includes(id)) rmSync(join(lib, id));
  else writeFileSync(join(lib, id), withoutComments(rewritten(id)));
}
writeFileSync(join(lib, 'index.js'), index);
