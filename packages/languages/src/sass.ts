import { InputError } from '@asmgold/base';
import { ASSEMBLY_WORD } from './gnu/comments.js';
import { readAssembly } from './gnu/items.js';
import { GNU_NAMING } from './gnu/names.js';
import { documentOf, type Listing } from './listing/document.js';
import { BLANK, type SplitLine, type Syntax, sampleOf, splitLines } from './listing/split.js';
import { plain } from './listing/tokens.js';
import { text as plainText } from './text.js';
import type { Item, Language, Token } from './view.js';

const SYNTAX: Syntax = {
  word: ASSEMBLY_WORD,
  isAssembly: true,
  hasBlockComments: true,
  startsComment: (line, at) => line.startsWith('//', at),
};

const HEADER = /^[ \t]*(?:\.headerflags[ \t]+@"EF_CUDA|\.elftype[ \t]+@"ET_|code for sm_\d)/m;
const INSTRUCTION =
  /^[ \t]*(?:\/\*[\da-f]{4,8}\*\/[ \t]+[@A-Z{]|(?:@!?U?P\d )?[A-Z][\w.]{1,60} U?R\d{1,3}, (?:RZ|c\[0x|SR_|desc\[))/m;
const ARCHITECTURE = /^code for (sm_\w+)$/;
const FUNCTION = /^Function : (\S+)$/;
const FATBIN_HEADING = /^(?:Fatbin \w+ code:|member .*:)$/;
const FATBIN_FIELD = /^(?:=+|[a-z][\w ]* =.*|compressed|has debug info)$/;
const ADDRESS = /^\s*\/\*([\da-f]+)\*\//;
const TAKES_TARGET = /^(?:BRA|BSSY|CAL|CALL\.REL|RET\.REL|SSY|PBK|PCNT|PRET|WARPSYNC\.COLLECTIVE)(?:\.|$)/;

/** Listings from nvdisasm are GNU-style assembly. Those from cuobjdump are first put in that form. */
export const sass: Language = {
  name: 'sass',
  extensions: ['.sass'],
  recognizes: (text) => HEADER.test(sampleOf(text)) || INSTRUCTION.test(sampleOf(text)),
  read(text, options) {
    const { file } = options;
    const sourceLines = text.split('\n');
    const listings: Listing[] = [];
    for (const { name, line, functions } of splitModules(splitLines(text, SYNTAX, file))) {
      const lines = functions.flatMap((each, index) => withLabels(each, index, sourceLines));
      const listing = readAssembly(lines, markOperation);
      if (!listing) return plainText.read(text, options);
      if (name) listing.items.push(architectureItem(name, line));
      if (lines.length > 0) listings.push({ ...listing, name, heading: name && `code for ${name}` });
    }
    if (listings.length === 0) throw new InputError('holds no SASS', { file, line: 1, column: 1 });
    return documentOf(listings, GNU_NAMING);
  },
};

function architectureItem(name: string, line: number): Item {
  const body = [{ line, tokens: [plain('code for '), plain(name)] }];
  return { kind: 'directive', name: '(architecture)', header: [], body, lines: [line, line] };
}

function splitModules(lines: SplitLine[]): { name?: string; line: number; functions: SplitLine[][] }[] {
  const modules: ReturnType<typeof splitModules> = [{ line: 1, functions: [[]] }];
  let inBanner = false;
  for (const { line, pieces } of lines) {
    const text = pieces.join('');
    inBanner = FATBIN_HEADING.test(text) || (inBanner && FATBIN_FIELD.test(text));
    if (inBanner || /^\.{4,}$/.test(text)) continue;
    const { functions } = modules.at(-1)!;
    const architecture = ARCHITECTURE.exec(text)?.[1];
    const name = FUNCTION.exec(text)?.[1];
    if (architecture) modules.push({ name: architecture, line, functions: [[]] });
    else if (name) functions.push([{ line, pieces: [name, ':'] }]);
    else {
      const kept = pieces.filter((piece, at) => piece !== ';' && !(piece === BLANK && pieces[at + 1] === ';'));
      if (kept.length > 0) functions.at(-1)!.push({ line, pieces: kept });
    }
  }
  return modules;
}

/** Puts labels in place of the addresses that branches give, so that one new instruction moves no others. */
function withLabels(lines: SplitLine[], ordinal: number, sourceLines: string[]): SplitLine[] {
  const addresses = lines.map(({ line }) => Number.parseInt(ADDRESS.exec(sourceLines[line - 1]!)?.[1] ?? '', 16));
  const known = new Set(addresses);
  // Addresses start again in each of nvdisasm's sections, but it writes labels itself.
  if (lines.some(({ pieces }) => pieces[0] === '.section')) return lines;
  const targets = new Set<number>();
  const label = (address: number) => `.L_${ordinal}_at_${address.toString(16)}`;
  const rewritten = lines.map(({ line, pieces }) => {
    const last = pieces.at(-1)!;
    const isTarget = /^0x[\da-f]+$/.test(last) && pieces.at(-2) === BLANK && known.has(Number(last));
    if (!isTarget || !TAKES_TARGET.test(pieces[operationIndex(pieces)] ?? '')) return { line, pieces };
    targets.add(Number(last));
    return { line, pieces: pieces.slice(0, -1).concat('`', '(', label(Number(last)), ')') };
  });
  return rewritten.flatMap((each, index) =>
    targets.has(addresses[index]!) ? [{ line: each.line, pieces: [label(addresses[index]!), ':'] }, each] : [each],
  );
}

/** After the brace of a dual issue and the guard. */
function operationIndex(pieces: string[]): number {
  const start = pieces[0] === '{' ? 2 : 0;
  return pieces[start] === '@' ? pieces.indexOf(BLANK, start) + 1 : start;
}

function markOperation(tokens: Token[]): Token[] {
  const at = operationIndex(tokens.map(({ text }) => text));
  if (tokens[at]?.role !== 'plain') return tokens;
  const parts = tokens[at].text
    .split(/(?=\.)/)
    .map((text, index): Token => ({ text, role: index === 0 ? 'opcode' : 'modifier' }));
  return tokens.slice(0, at).concat(parts, tokens.slice(at + 1));
}
