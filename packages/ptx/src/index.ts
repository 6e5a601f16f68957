export { isCompilerNamed, isNumbered, isPrivate, renumberMangled, stemOf } from './names.js';
export { assignNames } from './normalize/assign.js';
export { type NormalizeOptions, normalizePtx } from './normalize/module.js';
export { DEFAULT_MAX_SCOPE_DEPTH, type ParseOptions, parsePtx, tooDeep } from './parse/module.js';
export { declarationText } from './print/declarations.js';
export { printHeader, printStatement } from './print/statements.js';
export type { Token } from './print/tokens.js';
export { symbolsOf } from './symbols.js';
export * from './syntax.js';
