import type { Template } from './template';

/** JSON or YAML. A template that was written by hand may have short forms such as `!Ref`. */
export async function parseTemplate(body: string): Promise<Template> {
  try {
    return JSON.parse(body);
  } catch {
    const { isMap, isScalar, isSeq, isNode, parseDocument } = await import('../framework/yaml.js');
    const document = parseDocument(body);
    const plain = (node: unknown): unknown => {
      if (isMap(node)) return Object.fromEntries(node.items.map(({ key, value }) => [String(key), expanded(value)]));
      if (isSeq(node)) return node.items.map(expanded);
      return isScalar(node) ? node.value : isNode(node) ? node.toJS(document) : node;
    };
    const expanded = (node: unknown): unknown => {
      const name = isNode(node) && node.tag?.startsWith('!') ? node.tag.slice(1) : undefined;
      const value = plain(node);
      if (name === undefined) return value;
      if (name === 'Ref' || name === 'Condition') return { [name]: value };
      return { [`Fn::${name}`]: name === 'GetAtt' && typeof value === 'string' ? value.split(/\.(.*)/, 2) : value };
    };
    return Object(expanded(document.contents));
  }
}
