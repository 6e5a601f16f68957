// Builds what the Action runs. It needs only the dependencies of packages/cli, which list esbuild and tsx for this.
import { bundleModules } from './bundle/modules.js';

await bundleModules();
