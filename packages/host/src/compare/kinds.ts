// What a file holds, which among many files decides whether it is compared.
import { extname } from 'node:path';
import { detectLanguage, LANGUAGES } from '@asmgold/languages';
import { ifReadable, type Source, textOf } from './source.js';

/** From the kind that most needs comparing to the one that least does. */
export const FILE_KINDS = ['assembly', 'binary', 'source', 'other'] as const;
export type FileKind = (typeof FILE_KINDS)[number];

export const isCompiled = (kind?: FileKind): kind is 'assembly' | 'binary' => kind === 'assembly' || kind === 'binary';

const SOURCE_NAME = /\.(?:cuh?|hip|[ch](?:c|h|pp|xx|\+\+)?|in[cl]|[it]pp|cl|rs|mojo|jl|f(?:90)?|cuf)$/i;
const BINARY_NAME =
  /\.(?:so(?:\.\d+)*|a|k?o|obj|r?lib|dll|dylib|exe|pyd|cubin|fatbin|hsaco|co|bc|spv|wasm|mlirbc|whl)$/i;
/** What CMake compiles to learn which compiler it has. */
const CMAKE_PROBE = /(?:^|[/\\])CMakeFiles[/\\]\d+\.\d+[^/\\]*[/\\]/;
const COMPRESSED = /\.(?:gz|bz2|xz|zst|lz4)$/i;
/** Not worth opening, which in a partial clone means a download. */
const OTHER_NAME = /\.(?:md|rst|html?|css|[cm]?[jt]s|json|ya?ml|toml|xml|png|jpe?g|gif|svg|pdf|csv|lock|cmake|sh|py)$/i;

/** The first bytes, in hexadecimal, of the containers of machine code. */
const CODE_MAGIC = new RegExp(
  `^(?:${Object.values({
    elf: '7f454c46',
    archive: '213c(?:61726368|7468696e)3e0a',
    fatbin: '50ed55ba|b1436246',
    offloadBundle: '5f5f434c414e475f4f46464c4f4144|43434f42|10ff10ad',
    machO: 'c[ef]faedfe|feedfac[ef]|cafebabe0000000',
    portableExecutable: '4d5a(?:90|78)00',
    bitcode: '4243c0de|dec0170b',
    mlirBytecode: '4d4cef52',
    spirv: '03022307|07230203',
    webAssembly: '0061736d',
    metal: '4d544c42',
    directX: '44584243',
  }).join('|')})`,
);

/** How the output of compilers and disassemblers opens. A page that quotes some opens otherwise. */
const ASSEMBLY_OPENING = new RegExp(
  `^(?:${[
    String.raw`(?:[ \t]*(?://.*)?\r?\n)*[ \t]*\.version \d+\.\d`,
    '; ModuleID = ',
    String.raw`\t\.(?:file\t"|amdgcn_target |(?:text|section\t.*)\r?\n\t\.)`,
    String.raw`\s*(?:\S.*:\s+file format \S|Fatbin (?:elf|ptx) code:|code for sm_\d)`,
  ].join('|')})`,
);

export function languageOfFile(path: string): string | undefined {
  const extension = extname(path).toLowerCase();
  return LANGUAGES.find(({ extensions }) => extensions.includes(extension))?.name;
}

/** Nothing where the name does not tell. */
export function kindOfName(file: string): FileKind | undefined {
  if (CMAKE_PROBE.test(file)) return 'other';
  if (languageOfFile(file)) return 'assembly';
  if (BINARY_NAME.test(file)) return 'binary';
  if (COMPRESSED.test(file) && isCompiled(kindOfName(file.replace(COMPRESSED, '')))) return 'binary';
  if (SOURCE_NAME.test(file)) return 'source';
  return OTHER_NAME.test(file) ? 'other' : undefined;
}

const headOf = (source: Source) => ifReadable(() => Buffer.from(source.head()));

export function holdsMachineCode(source: Source): boolean {
  const head = headOf(source);
  if (!head) return false;
  // Text can bear the name of a binary: a mesh in `.obj`, a linker script in `.so`.
  return CODE_MAGIC.test(head.toString('hex', 0, 16)) || (kindOfName(source.file) === 'binary' && head.includes(0));
}

const SASS_INSTRUCTION =
  /\b[A-Z][A-Z\d_.]{1,60}[ \t]+[!-]?(?:U?[RP][\dZT]|0x)|^[ \t]*(?:EXIT|RET|NOP|BRA)\b|;[ \t]{0,80}\r?$/m;
const STYLE_RULE = /^[ \t]*(?:[$a-z-][\w-]*:[ \t]+\S|@[a-z]|[=+][a-z])/m;

/** A Sass stylesheet or a flex scanner, by its own marks. What has the marks of neither kind counts as assembly. */
function isNamesake(source: Source): boolean {
  const extension = extname(source.file).toLowerCase();
  const text = ['.ll', '.sass'].includes(extension) ? ifReadable(() => textOf(source)) : undefined;
  if (text === undefined) return false;
  if (extension === '.ll') return /^%%/m.test(text);
  return STYLE_RULE.test(text) && !SASS_INSTRUCTION.test(text) && detectLanguage(text) !== 'sass';
}

export function kindOf(source: Source): FileKind {
  const named = kindOfName(source.file);
  if (named === 'assembly') return isNamesake(source) ? 'other' : named;
  if (named === 'source' || named === 'other') return named;
  const head = headOf(source);
  if (!head) return named ?? 'other';
  if (holdsMachineCode(source)) return 'binary';
  return ASSEMBLY_OPENING.test(head.toString('latin1')) ? 'assembly' : 'other';
}
