// Assembling both sides is the other way to learn whether two modules differ, so ptxas is the diff's baseline.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { written } from './inputs.js';
import type { Command } from './measure.js';

/** ptxas refuses a `.version` above its own at once, and a target below sm_75, so it gets copies that it accepts. */
export function ptxasOn(paths: string[]): Command {
  const probe = spawnSync('ptxas', [written('diff/probe.ptx', '.version 99.0\n.target sm_80\n')], { encoding: 'utf8' });
  const newest = /current version is '([\d.]+)'/.exec(probe.stderr)![1]!;
  const args = paths.flatMap((path, index) => {
    const text = readFileSync(path, 'utf8');
    const lowered = text.replace(/(?<=^\.version )[\d.]+/m, (version) => (+version > +newest ? newest : version));
    const [, number, suffix] = /^\.target sm_(\d+)(\w?)/m.exec(text)!;
    return [`-arch=sm_${Math.max(75, Number(number))}${suffix}`, written(`diff/side-${index}.ptx`, lowered)];
  });
  const script = 'while [ $# -gt 0 ]; do ptxas "$1" "$2" -o "$2.o" || exit; shift 2; done';
  return { name: 'ptxas on both sides', command: ['sh', '-c', script, 'sh', ...args] };
}
