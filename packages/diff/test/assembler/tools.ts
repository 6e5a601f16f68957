import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll } from 'vitest';

export const scratch = mkdtempSync(join(tmpdir(), 'asmgold-assembler-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** Its output, or undefined where it fails. */
export function run(command: string, cwd = scratch): string | undefined {
  const [program, ...args] = command.split(' ');
  const { status, stdout } = spawnSync(program, args, { cwd, encoding: 'latin1', maxBuffer: 2 ** 28, timeout: 60_000 });
  return status === 0 ? stdout : undefined;
}

const present = new Map<string, boolean>();
export function has(command: string): boolean {
  const [program] = command.split(' ');
  if (!present.has(program)) present.set(program, run(`${program} --version`) !== undefined);
  return present.get(program)!;
}

export const OBJDUMP = 'llvm-objdump-19';
const DEBUG = /(?:\.|__)(?:debug[_$](?!cmds)|apple_)|\.comment|\.llvm_addrsig|\.(?:sym|str|shstr)tab/;
const TEMPORARY = /^(?:\.L|\$[adtx](?:\.|$|rv)|\$ehgcr|ltmp|GCC_except_table|l_\.|l[CJ])/;

/** The bytes, symbols and relocations of a source, with no debug data and no names of labels. Undefined if it is refused. */
export function assembled(text: string, assembler: string): string | undefined {
  writeFileSync(join(scratch, 'unit.s'), text);
  if (run(`${assembler} unit.s -o unit.o`) === undefined) return undefined;
  const blocks = run(`${OBJDUMP} -t -r -s unit.o`)!.split(/\n(?=SYMBOL TABLE|RELOCATION RECORDS|Contents of)/);
  const places = new Map<string, string>();
  const symbols = (blocks.find((block) => block.startsWith('SYMBOL')) ?? '').split('\n').flatMap((line) => {
    const name = line.trimEnd().split(/\s/).at(-1)!;
    if (TEMPORARY.test(name)) places.set(name, line.trimEnd().split(/\s+/).slice(0, -1).join(' '));
    const isNoise = TEMPORARY.test(name) || DEBUG.test(line) || / df |^AUX|\.file|^\w+ l {4}d |\(nx 1\)/.test(line);
    // COFF numbers its symbols and sections.
    return isNoise || line === '' ? [] : line.replace(/^\[ *\d+\]\(sec +[1-9]\d*\)|^\[ *\d+\]/, '');
  });
  const contents = blocks
    .filter(
      (block) =>
        /^(?:RELOCATION|Contents)/.test(block) &&
        !DEBUG.test(block.split('\n', 1)[0]) &&
        !/^Contents of section \.(?:rela?\.|group)/.test(block),
    )
    .map((block) => block.trimEnd().replace(/(?<=^\w+ \w+ +)[^\s+-]+/gm, (name) => places.get(name) ?? name));
  // What only debug data names is no part of the program.
  const named = new Set(contents.join('\n').split(/[\s+-]/));
  const counts = (line: string) => !/^\w+ +\*UND\*|^\(sec +0\)/.test(line) || named.has(line.split(/\s/).at(-1)!);
  return symbols.filter(counts).sort().concat(contents.sort()).join('\n');
}
