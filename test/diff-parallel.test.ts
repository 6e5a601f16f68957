import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { asmgold, scratchFolder } from './support/cli.js';
import { BASE, kernel } from './support/kernel.js';

/** Every third kernel is edited on the new side, and every third renumbered. */
function module(kernels, isNew) {
  const changes = [{}, { first: 9 }, { addend: 2 }];
  const bodies = Array.from({ length: kernels }, (_, index) =>
    kernel({ name: `k${index}`, scale: index, ...(isNew && changes[index % 3]) }).replace(/^(?:\..*\n){3}/, ''),
  );
  return BASE + bodies.join('');
}

function folders(kernels) {
  const files = {
    'old/cut.ptx': BASE,
    'new/cut.ptx': BASE.slice(0, -9),
    'old/k.cu': '',
    'old/from.ptx': module(3, false),
  };
  Object.assign(files, { 'new/to.ptx': module(3, true) });
  for (const [index, count] of [5, kernels, 1, 9, 4].entries()) {
    Object.assign(files, { [`old/${index}.ptx`]: module(count, false), [`new/${index}.ptx`]: module(count, true) });
  }
  return scratchFolder(files);
}

const diff = (cwd, ...args) => {
  const { status, stdout, stderr } = asmgold(['diff', '--no-run', ...args], { cwd });
  return { status, stdout, stderr };
};

describe('--jobs', () => {
  test('gives the same report for any number', () => {
    const cwd = folders(450);
    const alone = diff(cwd, 'old', 'new', '--format=json', '--jobs=1');
    expect(JSON.parse(alone.stdout).files[1].functions).toHaveLength(451);
    expect(diff(cwd, 'old', 'new', '--format=json', '--jobs=3')).toEqual(alone);
  });

  test('tells the first fault in a file, whichever thread meets it', () => {
    const broken = module(450, true).replace(/(k(?:20|41|62)_param_0\];)/g, '$1 add.s32 ,,;');
    const cwd = scratchFolder({ 'old.ptx': module(450, false), 'new.ptx': broken });
    const alone = diff(cwd, 'old.ptx', 'new.ptx', '--jobs=1');
    expect(alone).toMatchObject({ status: 2, stderr: expect.stringMatching(/^asmgold: new\.ptx:\d+:/) });
    expect(diff(cwd, 'old.ptx', 'new.ptx', '--jobs=3')).toEqual(alone);
  });
});

describe('--shard', () => {
  test('splits files, and the functions of a large one, and --merge gives the whole report again', () => {
    const cwd = folders(60);
    for (const index of [1, 2, 3]) diff(cwd, 'old', 'new', `--shard=${index}/3`, '-o', `${index}.json`);
    const functionsOf = (index) =>
      JSON.parse(readFileSync(join(cwd, `${index}.json`), 'utf8'))
        .files.find((file) => file.new === 'new/1.ptx')
        .functions.filter(({ verdict }) => verdict !== 'identical');
    expect(Math.max(...[1, 2, 3].map((index) => functionsOf(index).length))).toBeLessThan(16);
    for (const format of ['json', 'markdown', 'html']) {
      expect(diff(cwd, '--merge', '.', '--format', format)).toEqual(diff(cwd, 'old', 'new', '--format', format));
    }
  });

  test('a merge that would not be the whole is refused', () => {
    const cwd = scratchFolder({ 'a.ptx': BASE, 'b.ptx': module(2, true), 'plain.json': '{}' });
    diff(cwd, 'a.ptx', 'b.ptx', '--shard=1/2', '-o', '1.json');
    diff(cwd, 'a.ptx', 'a.ptx', '--shard=2/2', '-o', 'other.json');
    const refusal = (...args) => diff(cwd, ...args).stderr;
    expect(refusal('--merge', '1.json')).toContain('of 2 shards, 2 did not come');
    expect(refusal('--merge', '1.json', '1.json')).toContain('given twice');
    expect(refusal('--merge', '1.json', 'other.json')).toContain('not of one comparison');
    expect(refusal('--merge', '1.json', 'plain.json')).toContain('plain.json: is not a JSON report of diff --shard');
    expect(refusal('a.ptx', 'b.ptx', '--shard=3/2')).toContain('no shard 3 of 2');
  });
});
