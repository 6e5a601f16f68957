// Installs and builds what a checkout lacks. Plain JavaScript, since it runs before any dependency exists.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

/** Silent unless it fails. */
function npm(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [process.env.npm_execpath, ...args], {
    env: { ...process.env, TURBO_TELEMETRY_DISABLED: '1' },
    encoding: 'utf8',
  });
  if (status === 0) return;
  console.error(`${stdout}${stderr}\nFailed: npm ${args.join(' ')}`);
  process.exit(1);
}

const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified('node_modules/.package-lock.json') < modified('package-lock.json')) {
  console.error('Installing dependencies…');
  // `npm pack --dry-run` hands its flags down.
  npm('ci', '--dry-run=false', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
}
if (!modified('dist/cli.js')) console.error('Building…');
npm('run', 'build');
