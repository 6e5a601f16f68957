#!/usr/bin/env node
// Compiling takes longer than a small job does. Node 22.8 and later can keep what they compile, but only of modules
// that are loaded after they are asked to, so nothing is imported statically here.
const modules: { enableCompileCache?(): unknown } = process.getBuiltinModule('module') as object;
modules.enableCompileCache?.();
await import('./main.js');

export {};
