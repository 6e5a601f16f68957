import type { GoldenDocument, GoldenLine } from '../document.js';
import type { Settings } from '../options.js';
import {
  type Group,
  type GroupedListing,
  type GroupedSyntax,
  libraryTest,
  readGroups,
  writeGroups,
} from './grouped.js';

// Compiler Explorer knows only these segments, so `_DATA SEGMENT` stays in its goldens.
const SEGMENT = /(?:CONST|_BSS|_TEXT|voltbl|\.?(?:[prx]?data|CRT|text)(?:\$[A-Za-z]+)?)\s+(?:SEGMENT|ENDS)\b/;
const KEYWORD = /\s*(?:\.|(?:include|INCLUDELIB|TITLE|TTL|THUMB|ARM64|AREA|PUBLIC|EXTRN|EXPORT|DD|_volmd)\b)/;
const PROC = /^\|?([^\s;|]+)\|?\s+PROC\b/;
const DATA = /^\|?([^\s;|]*)\|?\s+(?:DC?[BDQW]\s|ORG\b)/;
const NAME = /[$?@A-Z_a-z][\w$<>?@]*/g;

const MSVC: GroupedSyntax = {
  fileComment: /^; File (.+)/,
  lineComment: /^; Line (\d+)/,
  groupStart: /^; Function compile flags:/,
  fileComesFirst: false,
  comment: /^;/,
  directive: new RegExp(`^(?!\\S+\\s+(?:PROC|ENDP)\\b)(?:${SEGMENT.source}|${KEYWORD.source})`),
  unplaced: new RegExp(`^[$A-Z_a-z]+ =|^\\S*\\s+(?:PROC|ENDP)\\b|${DATA.source}`),
};

interface NamedGroup extends Group {
  name: string;
}

/** A `PROC` line gives the name as the programmer wrote it in a comment. */
function named({ lines, file, firstLine }: Group): NamedGroup {
  const header = lines.find(({ text }) => PROC.test(text))?.text ?? '';
  return { lines, file, firstLine, name: (/; (.*)/.exec(header) ?? PROC.exec(header))?.[1] ?? '' };
}

function inSourceOrder(groups: NamedGroup[]): NamedGroup[] {
  const { compare } = new Intl.Collator('en');
  const rank = ({ file }: Group) => (file === null ? 0 : file === undefined ? 2 : 1);
  return groups.sort(
    (a, b) =>
      rank(a) - rank(b) ||
      (a.file === b.file ? 0 : compare(a.file ?? '', b.file ?? '')) ||
      (a.firstLine ?? 0) - (b.firstLine ?? 0) ||
      compare(a.name, b.name),
  );
}

/** The preamble without the data that no later line mentions. */
function withoutUnusedData({ preamble, groups }: GroupedListing): GoldenLine[] {
  if (!preamble.some(({ text }) => DATA.test(text))) return preamble;
  const isUsed = new Map<string, boolean>();
  for (const { text } of preamble.concat(groups.flatMap(({ lines }) => lines))) {
    for (const name of text.match(NAME)?.slice(1) ?? []) if (isUsed.has(name)) isUsed.set(name, true);
    const defined = DATA.exec(text)?.[1];
    if (defined && !isUsed.has(defined)) isUsed.set(defined, false);
  }
  let owner = '';
  return preamble.filter(({ text }) => {
    const data = DATA.exec(text);
    owner = data?.[1] || owner;
    return data === null || isUsed.get(owner);
  });
}

/** Reads the output of `cl /FA`. */
export function filterMsvc(text: string, settings: Settings): GoldenDocument {
  const listing = readGroups(text, MSVC, settings);
  const preamble = settings.labels ? withoutUnusedData(listing) : listing.preamble;
  let groups = listing.groups.map(named);
  if (settings.library) {
    const namesFiles = groups.some(({ file }) => file !== undefined);
    const isLibrary = libraryTest(groups);
    const isOwn = (group: Group) => (group.file === undefined ? !namesFiles : !isLibrary(group));
    groups = groups.filter((group) => isOwn(group) && !group.name.startsWith('std::'));
  }
  return writeGroups({ preamble, groups: inSourceOrder(groups), end: listing.end });
}

/** Under `binary` nothing is filtered, and a final newline gives an empty last line. */
export function copyMsvc(text: string): GoldenDocument {
  return { asm: text.split('\n').map((line) => ({ text: line, source: null })) };
}
