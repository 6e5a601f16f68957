export { type Line, readFragment } from './fragment.js';
export { detectLanguage, isSourceFile, LANGUAGES, languageFor, type Source } from './languages.js';
export { estimateMemory, MOST_BYTES_PER_CHARACTER } from './memory.js';
export type { PtxItem } from './ptx/items.js';
export {
  flowStep,
  isFunction,
  isSameAsWritten,
  type KeyOf,
  opaqueStep,
  Renaming,
  referencesOf,
  statementsOf,
  textOf,
} from './statements.js';
export type { Unseen } from './unseen.js';
export type {
  Edit,
  FlowStep,
  InterfaceChanges,
  Item,
  Language,
  Local,
  Module,
  ReadOptions,
  Resources,
  Role,
  Statement,
  Token,
} from './view.js';
