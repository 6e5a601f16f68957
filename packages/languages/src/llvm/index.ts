import { cached, InputError } from '@asmgold/base';
import { hasGeneratedPart, isMadeByJulia, renumberMangled } from '@asmgold/ptx';
import { documentOf, keepNamesakesApart, type Naming, type PrintedLine, stemOf } from '../listing/document.js';
import { noteSectionOrder } from '../listing/sections.js';
import { type SplitLine, type Syntax, sampleOf, solid, splitLines } from '../listing/split.js';
import { plain, reference, uniqueNames } from '../listing/tokens.js';
import type { Item, Language, Statement, Token } from '../view.js';
import { isNode, withoutDebugData } from './debug.js';
import { splitEntities } from './entities.js';
import { functionStatements } from './function.js';
import { withOneSpelling } from './spelling.js';

const SYNTAX: Syntax = {
  word: /[%@$]"[^"]*"|[%@!#^]?[\w.$-]+/y,
  startsComment: (line, at) => line[at] === ';',
  hasBlockComments: true,
};
const MARK =
  /^(?:; ModuleID = |target (?:triple|datalayout) = "|(?:define|declare) [^\n@]{1,4096}@|@[\w.$"-]{1,4096} = )/m;

const NAMING: Naming = {
  item(name, number) {
    if (isNode(name)) return `!${number}`;
    // Names that are all digits must be written in order, which a name from `--like` might not be.
    if (/^(?:\d+|unnamed\.\d+|anon\.[\da-f]{32}\.\d+|alloc_[\da-f]{32})$/.test(name)) return `unnamed.${number}`;
    const [, quote = '', bare = name] = /^(%?")(.*)"$/.exec(name) ?? [];
    const hashless = renumberMangled(bare, number);
    // LLVM tells apart strings and types of one name by a suffix, which the first goes without.
    const isStringOrType = name.startsWith('%') || /^\.?str(?:\.|$)/.test(bare);
    const isSuffixed = hashless === bare && (isStringOrType || /\.\d+$/.test(bare));
    // Without its suffix, any other name would be read back as the programmer's own.
    const suffix = number === 0 && isStringOrType ? '' : `.${number}`;
    const renumbered = isSuffixed ? bare.replace(/\.\d+$/, '') + suffix : hashless;
    return quote === '' ? renumbered : `${quote}${renumbered}"`;
  },
  local: ({ type }, number) => (type === 'label' ? 'bb' : 'v') + number,
  allows: (_, name) => !/^\d/.test(name),
};

export const llvm: Language = {
  name: 'llvm',
  extensions: ['.ll', '.llir'],
  recognizes: (text) => MARK.test(sampleOf(text)),
  read(text, { file }) {
    const written = splitEntities(splitLines(withOneSpelling(text, file), SYNTAX, file), file);
    const { entities: kept, producer } = withoutDebugData(written);
    const entities = withInlineAttributes(kept);
    if (entities.length === 0) throw new InputError('holds no LLVM IR', { file, line: 1, column: 1 });
    return documentOf([{ ...listingOf(entities), facts: { producer } }], NAMING);
  },
};

/** Writes each attribute group's content in place of its number. */
function withInlineAttributes(entities: SplitLine[][]): SplitLine[][] {
  const groups = new Map<string, string[]>();
  const rest = entities.filter((run) => {
    if (run[0]!.pieces[0] !== 'attributes') return true;
    const { pieces } = run[0]!;
    if (groups.has(pieces[2]!)) return true;
    const content = pieces
      .slice(pieces.indexOf('{') + 1, pieces.lastIndexOf('}'))
      .join('')
      .trim();
    // Outside a group, this one attribute has another spelling.
    const inline = content.replace(/\balignstack=(\d+)/, 'alignstack($1)');
    groups.set(pieces[2]!, splitLines(inline, SYNTAX, undefined)[0]?.pieces ?? []);
    return false;
  });
  return rest.map((run) =>
    run.map((each) => {
      const { line, pieces } = each;
      if (!pieces.some((piece) => piece[0] === '#')) return each;
      return { line, pieces: pieces.flatMap((piece) => groups.get(piece) ?? piece) };
    }),
  );
}

function listingOf(entities: SplitLine[][]): { items: Item[]; lines: PrintedLine[] } {
  const types = new Set(entities.map((run) => run[0]!.pieces[0]!).filter((first) => first.startsWith('%')));
  const known = new Map<string, Token[]>();
  const tokensOf = (piece: string) => known.get(piece) ?? cached(known, piece, () => readPiece(piece));
  const readPiece = (piece: string): Token[] => {
    if (piece.length > 1 && piece.startsWith('@')) return [plain('@'), reference(piece.slice(1))];
    return [types.has(piece) || isNode(piece) || piece.startsWith('$') ? reference(piece) : plain(piece)];
  };
  const addressed = new Set<string | undefined>();
  const namedInAssembly = new Set<string>();
  for (const run of entities) {
    if (!run.some(({ pieces }) => pieces.includes('blockaddress') || pieces.includes('asm'))) continue;
    const words = run.flatMap(({ pieces }) => solid(pieces));
    for (const [at, word] of words.entries()) {
      if (word === 'blockaddress') addressed.add(words[at + 2]);
      const code = word === 'asm' ? words.slice(at, at + 6).find((it) => it[0] === '"') : undefined;
      // A private name takes the target's prefix, and a `$` marks an immediate.
      for (const name of code?.replace(/\\\w\w/g, ' ').match(/[\w.$]+/g) ?? [])
        namedInAssembly.add(name).add(name.replace(/^\$*(?:\.L|[Ll]?_)?/, ''));
    }
  }
  const globals = entities.flatMap(([first]) => first!.pieces.filter((piece) => piece.startsWith('@')));
  const byJulia = isMadeByJulia(globals.map((name) => name.slice(1)));
  const unique = uniqueNames();
  const lines: PrintedLine[] = [];
  const items = entities.map((run): Item => {
    const words = solid(run[0]!.pieces);
    const isFunction = words[0] === 'define';
    const symbol = isFunction || words[0] === 'declare' ? words.find((word) => word.startsWith('@')) : undefined;
    const mayRename = !addressed.has(symbol) && !run.some(({ pieces }) => pieces.includes('blockaddress'));
    const statements: Statement[] = isFunction
      ? functionStatements(run, { tokensOf, isType: (piece) => types.has(piece), mayRename })
      : run.map(({ line, pieces }) => ({ line, tokens: pieces.flatMap(tokensOf) }));
    const described = describe(symbol ?? words[0]!, words, byJulia);
    const item: Item = {
      ...(namedInAssembly.has(described.name) && described.kind !== 'declaration'
        ? { kind: described.kind }
        : described),
      name: unique(described.name),
      header: isFunction ? statements.slice(0, 1) : [],
      body: isFunction ? statements.slice(1) : statements,
      lines: [run[0]!.line, run.at(-1)!.line],
    };
    for (const [index, { tokens }] of statements.entries()) {
      const isOutdented = index === 0 || tokens[1]?.text === ':' || tokens[0]!.text === '}';
      lines.push({ item, indent: isOutdented ? '' : '  ', tokens });
    }
    return item;
  });
  const wordsAt = (index: number) => solid(entities[index]![0]!.pieces);
  keepNamesakesApart(items.filter(({ stem }, index) => stem !== undefined && !isHidden(linkageOf(wordsAt(index)))));
  noteSectionOrder(items, (_, index) => sectionsIn(wordsAt(index)));
  return { items, lines };
}

/** `section "table"`, or what `#pragma clang section` leaves: `"data-section"="table"`. */
function sectionsIn(words: string[]): string[] {
  return words.flatMap((word, at) => {
    const name = word === 'section' ? words[at + 1] : /^"\w{3,6}-section"$/.test(word) ? words[at + 2] : undefined;
    return name?.slice(1, -1) ?? [];
  });
}

const linkageOf = (words: string[]) => words[words[0] === 'define' ? 1 : 2] ?? '';
const isHidden = (linkage: string) => linkage === 'private' || linkage === 'internal';
/** The definition that counts is another file's, so its name must match that one's. */
const isDefinedElsewhere = (linkage: string) => /^(?:external|extern_weak|available_externally)$/.test(linkage);

function describe(
  symbol: string,
  words: string[],
  byJulia: boolean,
): Pick<Item, 'kind' | 'name' | 'stem' | 'incidental'> {
  const [first] = words;
  if (isNode(symbol) || symbol.startsWith('%'))
    return { kind: 'declaration', name: symbol, stem: stemOf(symbol, NAMING), incidental: true };
  if (!symbol.startsWith('@')) return { kind: 'directive', name: first === 'target' ? `target-${words[1]}` : symbol };
  const name = symbol.slice(1);
  if (first === 'declare') return { kind: 'declaration', name, incidental: true };
  const linkage = linkageOf(words);
  // A bare `comdat` names the group by the symbol's own name.
  const isRenameable =
    !isDefinedElsewhere(linkage) &&
    !words.includes('comdat') &&
    (isHidden(linkage) || hasGeneratedPart(name.replaceAll('"', ''), byJulia));
  const stem = isRenameable ? stemOf(name, NAMING) : undefined;
  if (first === 'define')
    return { kind: words.some((word) => word.endsWith('_kernel')) ? 'kernel' : 'function', name, stem };
  return { kind: 'variable', name, stem, incidental: linkage === 'private' && sectionsIn(words).length === 0 };
}
