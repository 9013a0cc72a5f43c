/** For `import()`. The package is CommonJS, and would lose its names in the bundle if it were loaded that way itself. */
export { isMap, isNode, isScalar, isSeq, parseDocument, stringify } from 'yaml';
