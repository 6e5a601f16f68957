// The CUDA code of a binary, by architecture: its PTX, and its cubins.
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { append, InputError } from '@asmgold/base';
import { blobId } from '../compare/source.js';
import { checkSize, type ReadOptions } from '../files.js';
import { complaintIn, readOutput, type ToolTask } from '../tools.js';
import { architectureOf, functionsIn, isCubin, sectionsOf } from './cubin.js';
import { ONLY_IR, UnreadableBinary } from './unreadable.js';

/** A binary, where a tool can read it. */
export interface OnDisk {
  /** The name to show. */
  file: string;
  path: string;
  bytes: Buffer;
  /** An empty folder of its own. */
  scratch: string;
}

export interface Cubin {
  path: string;
  digest: string;
  /** Whether the binary's PTX for this architecture defines all its functions, and so stands for it. */
  hasPtx: boolean;
}

export interface DeviceCode {
  ptx: Map<string, string>;
  cubins: Map<string, Cubin[]>;
  /** Whether the file is a CPU's program or library too. */
  hasHostCode: boolean;
}

const FATBIN_MAGIC = /^(?:50ed55ba|b1436246)/;
/** The sections in which ELF, COFF and Mach-O keep fat binaries. */
const FATBIN_SECTIONS = ['.nv_fatb', '__nv_fatbin', '__nv_relfatbin'];
const BANNER = /^(?=Fatbin \w+ code:)/m;
const DATA_SECTION = /^\.nv\.(?:global|constant3)/;
/** Routines that ptxas supplies, for a division and the like. */
const SUPPLIED = /^(?:\$|__cuda_)/;

const isFatbin = (bytes: Buffer) => FATBIN_MAGIC.test(bytes.toString('hex', 0, 4));
const isThinArchive = (bytes: Buffer) => bytes.toString('latin1', 0, 7) === '!<thin>';

function ptxByArchitecture(dump: string): DeviceCode['ptx'] {
  const modules = new Map<string, string[]>();
  for (const entry of dump.replace(/^member .*:$/gm, '').split(BANNER)) {
    const architecture = /^arch = (\w+)$/m.exec(entry)?.[1];
    if (entry.startsWith('Fatbin ptx') && architecture !== undefined) append(modules, architecture, entry);
  }
  return new Map(Array.from(modules, ([architecture, entries]) => [architecture, entries.join('')]));
}

const functionsDefinedIn = (ptx: string) =>
  new Set(Array.from(ptx.matchAll(/\.(?:entry|func)\s+(?:\([^()]{0,400}\)\s*)?([\w$]+)/g), ([, name]) => name!));

/** Undefined for the empty one that the linker adds. */
function cubinAt(path: string, defined: Set<string> | undefined): Cubin | undefined {
  const bytes = readFileSync(path);
  const sections = sectionsOf(bytes);
  const functions = sections && functionsIn(sections);
  if (sections && functions!.length === 0 && ![...sections.keys()].some((name) => DATA_SECTION.test(name)))
    return undefined;
  const hasPtx =
    defined !== undefined && (functions?.every((name) => defined.has(name) || SUPPLIED.test(name)) ?? false);
  return { path, digest: blobId(bytes.length, [bytes]), hasPtx };
}

/** Undefined for a binary with no CUDA code. */
export function* readDeviceCode(
  { file, path, bytes, scratch }: OnDisk,
  options: ReadOptions,
): ToolTask<DeviceCode | undefined> {
  if (isCubin(bytes)) {
    const cubin = { path, digest: blobId(bytes.length, [bytes]), hasPtx: false };
    return { ptx: new Map(), cubins: new Map([[architectureOf(bytes), [cubin]]]), hasHostCode: false };
  }
  if (isThinArchive(bytes))
    throw new UnreadableBinary('it is a thin archive, which only names its members; compare those', { file });
  if (!isFatbin(bytes) && !FATBIN_SECTIONS.some((name) => bytes.includes(name))) return undefined;
  const [cwd, dump] = [join(scratch, 'cubins'), join(scratch, 'ptx')];
  mkdirSync(cwd);
  const results = yield [
    { program: 'cuobjdump', args: ['-ptx', path], cwd, output: dump },
    { program: 'cuobjdump', args: ['-xelf', 'all', path], cwd, output: join(scratch, 'extracted') },
  ];
  if (results[0]!.log.includes('does not contain device code')) return undefined;
  const fault = results.find(({ failed, log }) => failed && !log.includes('No ELF file found'));
  if (fault) throw new InputError(`cuobjdump failed: ${complaintIn(fault.log).replaceAll(path, file)}`, { file });

  const printed = readOutput(dump, `the PTX of ${file}`, options);
  const ptx = ptxByArchitecture(printed);
  const defined = new Map(Array.from(ptx, ([architecture, text]) => [architecture, functionsDefinedIn(text)]));
  const cubins: DeviceCode['cubins'] = new Map();
  // They are numbered in the order of the binary: `libscale.3.sm_80.cubin`.
  const numberOf = (name: string) => Number(/\.(\d+)\.sm_\w+\.cubin$/.exec(name)?.[1] ?? 0);
  for (const name of readdirSync(cwd).sort((a, b) => numberOf(a) - numberOf(b))) {
    const architecture = /\.(sm_\w+)\.cubin$/.exec(name)?.[1] ?? architectureOf(readFileSync(join(cwd, name)));
    const cubin = cubinAt(join(cwd, name), defined.get(architecture));
    if (cubin) append(cubins, architecture, cubin);
  }
  const entriesOf = (kind: string) => printed.split(`Fatbin ${kind} code:`).length - 1;
  if (entriesOf('nvvm') > entriesOf('ptx') + [...cubins.values()].flat().length)
    throw new UnreadableBinary(ONLY_IR, { file });
  return ptx.size + cubins.size === 0 ? undefined : { ptx, cubins, hasHostCode: !isFatbin(bytes) };
}

/** The cubins of one architecture, in a binary that is called `file`. */
export interface SassRequest {
  file: string;
  architecture: string;
  cubins: Cubin[];
  scratch: string;
}

/** A listing for each request, with encodings and constant banks. All cubins are disassembled at once. */
export function* disassemble(requests: SassRequest[], options: ReadOptions): ToolTask<string[]> {
  const calls = requests.map(({ cubins, scratch }) =>
    cubins.map(({ path, digest }, index) => {
      const output = join(scratch, `${digest}-${index}.sass`);
      return { program: 'nvdisasm', args: ['-hex', path], cwd: scratch, output };
    }),
  );
  const results = (yield calls.flat()).values();
  return requests.map(({ file, architecture }, index) => {
    let size = 0;
    const modules = calls[index]!.map(({ args, output }) => {
      const { failed, log } = results.next().value!;
      if (failed) throw new InputError(`nvdisasm failed: ${complaintIn(log).replaceAll(args[1]!, file)}`, { file });
      // More than half of a listing is the blanks that align its columns.
      const text = readOutput(output, `the SASS of ${file}`, options).replace(/(\.string.*)| {2,}/g, '$1 ');
      size += text.length;
      checkSize(`the SASS of ${file}`, size, options);
      return `code for ${architecture}\n${text}`;
    });
    return modules.join('');
  });
}
