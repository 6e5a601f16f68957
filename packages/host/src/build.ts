export { type CompilerOptions, compileWithBoth } from './build/compilers.js';
export { compileRevisions, type GitBuildOptions, type Planner, type Project } from './build/revisions.js';
