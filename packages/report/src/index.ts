export { type Cause, causesOf } from './causes.js';
export { loadDemangler } from './names.js';
export { FORMATS, type Format, type RenderOptions } from './options.js';
export { renderDiff } from './render.js';
export { summarize, summarizeBehaviours } from './summary.js';
export { renderFileText } from './text.js';
export { unseenClause } from './unseen.js';
