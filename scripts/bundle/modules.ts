import { readFileSync } from 'node:fs';
import { build, type Metafile } from 'esbuild';
import { bundleAssets } from './assets.js';

/** The command, the library, the Action and their workers, as ES modules that share their code. */
export async function bundleModules(): Promise<Metafile> {
  const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
  const { metafile } = await build({
    entryPoints: {
      action: 'packages/cli/src/action/main.ts',
      cli: 'packages/cli/src/start.ts',
      'diff-worker': 'packages/host/src/workers/diff-worker.ts',
      index: 'packages/cli/src/index.ts',
      vitest: 'packages/approve/src/test-code/vitest.ts',
      worker: 'packages/approve/src/suite/worker.ts',
    },
    outdir: 'dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    // valibot is a dependency only because the type of a config names it.
    external: ['ts-morph', ...Object.keys(manifest.peerDependencies)],
    // Bundled CommonJS dependencies call `require` for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    define: { ASMGOLD_VERSION: JSON.stringify(manifest.version) },
    plugins: [bundleAssets],
    metafile: true,
    logLevel: 'warning',
  });
  return metafile;
}
