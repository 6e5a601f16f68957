import { BLANK, type SplitLine, solid } from '../listing/split.js';

const DEBUG_ATTACHMENTS = new Set(['!dbg', '!DIAssignID', '!heapallocsite', '!srcloc']);
const DEBUG_FLAG = /^"(?:Dwarf Version|Debug Info Version|CodeView|debug-info-assignment-tracking)"$/;
const NOT_CODE = new Set(['source_filename', '!llvm.dbg.cu', '!llvm.ident']);

export const isNode = (piece: string | undefined) => /^!\d+$/.test(piece ?? '');

/** Takes out line info and the banner. The nodes that only they named are then unreached, and do not count. */
export function withoutDebugData(lines: SplitLine[]): { lines: SplitLine[]; producer: string | undefined } {
  const nodes = new Map(lines.filter(({ pieces }) => isNode(pieces[0])).map(({ pieces }) => [pieces[0]!, pieces]));
  const debugNodes = new Set<string>();
  for (const [name, pieces] of nodes) {
    if (pieces.some((piece) => piece === '!DILocation' || DEBUG_FLAG.test(piece))) debugNodes.add(name);
  }
  const ident = lines.find(({ pieces }) => pieces[0] === '!llvm.ident')?.pieces.find(isNode);
  const producer = nodes
    .get(ident ?? '')
    ?.find((piece) => piece.startsWith('"'))
    ?.slice(1, -1);
  const kept = lines.flatMap(({ line, pieces }) => {
    if (NOT_CODE.has(pieces[0]!) || isDebugRecord(pieces)) return [];
    const isList = pieces[0]!.startsWith('!') && pieces.includes('{');
    const rest = isList ? withoutElements(pieces, debugNodes) : withoutAttachments(pieces);
    const isEmptied = pieces[0] === '!llvm.module.flags' && !rest.some(isNode);
    return isEmptied || rest.length === 0 ? [] : [{ line, pieces: rest }];
  });
  return { lines: kept, producer };
}

function isDebugRecord(pieces: string[]): boolean {
  if (pieces[0]!.startsWith('#dbg_')) return true;
  const at = pieces.findIndex((piece) => piece.startsWith('@llvm.dbg.'));
  return at !== -1 && /^(?:(?:tail )?call|declare) void$/.test(solid(pieces.slice(0, at)).join(' '));
}

function withoutAttachments(pieces: string[]): string[] {
  const kept: string[] = [];
  for (let at = 0; at < pieces.length; at++) {
    if (DEBUG_ATTACHMENTS.has(pieces[at]!) && isNode(pieces[at + 2])) {
      if (kept.at(-1) === BLANK) kept.pop();
      if (kept.at(-1) === ',') kept.pop();
      at += 2;
    } else kept.push(pieces[at]!);
  }
  return kept;
}

/** A loop's node lists its source range, and the module's flags list the debug format. */
function withoutElements(pieces: string[], debugNodes: Set<string>): string[] {
  const kept: string[] = [];
  for (let at = 0; at < pieces.length; at++) {
    if (at === 0 || !debugNodes.has(pieces[at]!)) kept.push(pieces[at]!);
    else if (kept.at(-2) === ',') kept.length -= 2;
    else if (pieces[at + 1] === ',') at += 2;
  }
  return kept;
}
