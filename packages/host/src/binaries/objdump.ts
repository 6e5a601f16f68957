// The whole of a CPU's or an AMD GPU's binary as objdump prints it: code, relocations, symbols and loaded data.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import type { ReadOptions } from '../files.js';
import { complaintIn, MissingTool, readOutput, runTask, type ToolTask } from '../tools.js';
import type { OnDisk } from './device.js';
import { ONLY_IR, UnreadableBinary } from './unreadable.js';

/** Each member of an archive starts so, after its name. */
const FORMAT = /file format (?<=:[ \t]{1,16}file format )\S.*/g;
const GNU_SECTION = /^ *\d+ (\S+) .*\n +CONTENTS, ALLOC(?!.*CODE)/gm;
/** LLVM shows no flags, so all but code, zeros, debug data and the tables of an object file's linker count as loaded. */
const LLVM_SECTION =
  /^ *\d+ (?!\.(?:symtab|(?:sh)?strtab|group|llvm_addrsig|comment|gnu_debuglink) |\.rela?\.\S+ +\w+ 0+ )(\S+) +[\da-f]{8} [\da-f ]+(?:DATA)?$/gm;
/** The linker works these out from the rest. */
const DERIVED = /^\.(?:(?:gnu\.)?hash|dynsym|eh_frame_hdr)$/;
const RELOCATIONS = /^RELOCATION RECORDS FOR \[(.*)\]:(?:\n.+)*/gm;
/** Its index and its long names, as GNU, Microsoft and BSD write them. */
const ARCHIVE_TABLE = /^(?:\/(?:\/|SYM64\/|<\w+>\/)? |(?:#1\/.{57})?__\.SYMDEF)/s;
const UNKNOWN_TARGET = /can't disassemble for architecture|file format not recognized/;

/** Debian gives LLVM's tools their version as a suffix. */
function llvmObjdump(): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => existsSync(join(folder, '.')));
  const names = folders.flatMap((folder) =>
    readdirSync(folder).filter((name) => /^llvm-objdump(?:-\d+|\.exe)?$/.test(name)),
  );
  const versionOf = (name: string) => Number(/\d+$/.exec(name)?.[0] ?? 1000);
  return names.sort((a, b) => versionOf(b) - versionOf(a))[0];
}

/** What is printed of each member of an archive, from its format on. */
function membersIn(printed: string): string[] {
  const text = printed.includes('In archive ') ? printed.replace(/^In archive .*:$/gm, '') : printed;
  const starts = Array.from(text.matchAll(FORMAT), ({ index }) => index);
  const lineStart = (offset: number | undefined) => offset && text.lastIndexOf('\n', offset) + 1;
  return starts.map((start, at) => text.slice(start, lineStart(starts[at + 1])));
}

/** What the headers say of how the file is loaded, without the sizes and offsets that follow from its content. */
function loadingOf(headers: string): string {
  const sections = [...headers.matchAll(/^ *\d+ (\S+) .* (2\*\*\d+)\n +(.*)$/gm)]
    .filter(([, name, , flags]) => flags!.includes('ALLOC') || name === '.note.GNU-stack')
    .map(([, name, alignment, flags]) => ` ${name} ${alignment} ${flags!.replace(', RELOC', '')}`);
  const start = /^start address:? (0x0*[1-9a-f]\w*)$/m.exec(headers)?.[1];
  const stack = /^ +STACK off .*\n.* flags (\S+)$/m.exec(headers)?.[1];
  return ['\nSections:', ...sections.sort(), start && ` start at ${start}`, stack && ` stack ${stack}`, '\n']
    .filter(Boolean)
    .join('\n');
}

/** How many files an archive holds, besides its own tables. Each has a header of 60 bytes that gives its size. */
function countMembers(bytes: Buffer): number {
  if (bytes.toString('latin1', 0, 8) !== '!<arch>\n') return 1;
  let count = 0;
  for (let at = 8; at + 60 <= bytes.length; ) {
    const size = Math.max(0, Number(bytes.toString('latin1', at + 48, at + 58)));
    if (!ARCHIVE_TABLE.test(bytes.toString('latin1', at, at + 69))) count++;
    at += 60 + size + (size % 2);
  }
  return count;
}

function* listWith(program: string, { file, path, bytes, scratch }: OnDisk, options: ReadOptions): ToolTask<string> {
  const call = (name: string, ...args: string[]) => ({
    program,
    args: [...args, path],
    cwd: scratch,
    output: join(scratch, name),
  });
  const read = (name: string) => readOutput(join(scratch, name), `the listing of ${file}`, options);
  function* run(...calls: ReturnType<typeof call>[]): ToolTask<void> {
    const fault = (yield calls).find(({ failed, log }) => failed || UNKNOWN_TARGET.test(log));
    if (fault)
      throw new UnreadableBinary(`${program} failed: ${complaintIn(fault.log).replaceAll(path, file)}`, { file });
  }
  // LLVM's refuses to print the file header of Mach-O.
  const isElf = bytes.toString('latin1', 0, 4) === '\x7fELF';
  yield* run(call('sections', isElf ? '-fhp' : '-h'), call('code', '-drzt'), call('relocations', '-r'));
  const headers = read('sections');
  const sections = [...headers.matchAll(GNU_SECTION), ...headers.matchAll(LLVM_SECTION)].map(([, name]) => name!);
  const loaded = new Set(sections.filter((name) => !DERIVED.test(name)));
  // With a section for each variable, they are too many for a command line.
  writeFileSync(
    join(scratch, 'loaded'),
    Array.from(loaded, (name) => `-j "${name.replace(/["\\]/g, '\\$&')}"`).join('\n'),
  );
  const further = [
    ...(loaded.size > 0 ? [call('data', '-s', '@loaded')] : []),
    ...(/ \.dynsym /.test(headers) ? [call('exports', '-T')] : []),
  ];
  yield* run(...further);

  const relocations = read('relocations').replace(RELOCATIONS, (table, section) => (loaded.has(section) ? table : ''));
  const code = read('code');
  if (code.includes(' __gnu_lto_slim\n')) throw new UnreadableBinary(ONLY_IR, { file });
  // LLVM's passes in silence over a member that is no object file.
  const members = membersIn(code);
  if (members.length < countMembers(bytes))
    throw new UnreadableBinary(`${program} cannot read all its members, as happens where some are IR`, { file });
  const tables = [relocations, ...further.map(({ output }) => read(basename(output)))].map(membersIn);
  tables.push(membersIn(headers).map(loadingOf));
  return members
    .map((code, index) => code + tables.map((table) => table[index]?.replace(/^.*/, '') ?? '').join(''))
    .join('');
}

/** GNU's objdump knows only the processor that it was built for, so LLVM's is tried next. */
export function objdumpListing(binary: OnDisk, options: ReadOptions): string {
  try {
    return runTask(listWith('objdump', binary, options), binary.file);
  } catch (error) {
    if (!(error instanceof MissingTool || error instanceof UnreadableBinary) || error.reason === ONLY_IR) throw error;
    const program = llvmObjdump();
    if (program !== undefined) return runTask(listWith(program, binary, options), binary.file);
    if (error instanceof MissingTool) throw error;
    throw new UnreadableBinary(`${error.reason}; llvm-objdump, which comes with LLVM, reads more formats`, binary);
  }
}
