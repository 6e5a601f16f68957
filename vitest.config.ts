import { resolve } from 'node:path';
import { defineConfig } from 'vitest/config';
import { testAssets } from './scripts/bundle/assets.js';

export default defineConfig({
  plugins: [testAssets],
  test: {
    include: ['packages/*/test/**/*.test.ts', 'test/**/*.test.ts'],
    // The default leaves a core idle, which on two cores doubles the time.
    maxWorkers: '100%',
    env: {
      // Tests approve goldens of their own, also when they run in CI.
      CI: 'false',
      // By default the command's compile cache is in the temporary folder, which some tests expect to find empty.
      NODE_COMPILE_CACHE: resolve('node_modules/.cache/node'),
    },
    unstubEnvs: true,
    // Many tests start real processes; no test measures time, so the limit only catches hangs.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
