export { type AssemblyCommand, assemblyCommands, type SourceLanguage } from './build/assembly-commands.js';
export { type CompileCommand, findCompileCommands, readCompileCommands } from './build/compile-commands.js';
