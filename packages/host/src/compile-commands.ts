export { type AssemblyCommand, assemblyCommands, isNvcc, type SourceLanguage } from './build/assembly-commands.js';
export { type CompileCommand, findCompileCommands, readCompileCommands } from './build/compile-commands.js';
