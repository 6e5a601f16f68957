// Builds dist/: the CLI and the library from source, with the declarations that `tsc -b` wrote.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { bundleModules } from './bundle/modules.js';
import { licenceNotices } from './bundle/notices.js';
import { configJsonSchema, launchJsonSchema } from './bundle/schema.js';
import { bundleVerify } from './bundle/verify.js';

/** Where the types of `@asmgold/WORKSPACE/ENTRY` are copied to. */
function declarationOf(workspace: string, entry: string): string {
  const source: string = JSON.parse(readFileSync(`packages/${workspace}/package.json`, 'utf8')).exports[`.${entry}`];
  return posix.join('dist/types', workspace, posix.relative('src', source).replace(/\.ts$/, '.js'));
}

function copyDeclarations(): void {
  for (const name of readdirSync('packages')) {
    const built = join('packages', name, 'dist');
    if (!existsSync(built)) continue;
    for (const file of readdirSync(built, { recursive: true, encoding: 'utf8' })) {
      if (!file.endsWith('.d.ts')) continue;
      const target = posix.join('dist/types', name, file.replaceAll('\\', '/'));
      // The workspaces are private, so consumers can reach their types only by relative paths.
      const text = readFileSync(join(built, file), 'utf8').replace(
        /(?<=['"])@asmgold\/(\w+)((?:\/[\w-]+)*)(?=['"])/g,
        (_, workspace, entry) => `./${posix.relative(posix.dirname(target), declarationOf(workspace, entry))}`,
      );
      mkdirSync(dirname(target), { recursive: true });
      writeFileSync(target, text);
    }
  }
}

rmSync('dist', { recursive: true, force: true });
const metafile = await bundleModules();
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices([metafile, await bundleVerify()]));
writeFileSync('dist/asmgold.schema.json', configJsonSchema());
writeFileSync('dist/launch.schema.json', launchJsonSchema());
copyDeclarations();
