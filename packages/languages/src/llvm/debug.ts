import { closerOf } from '../listing/brackets.js';
import { BLANK, type SplitLine, solid } from '../listing/split.js';

const DEBUG_ATTACHMENTS = new Set(['!dbg', '!DIAssignID', '!heapallocsite', '!srcloc']);
const DEBUG_FLAG = /^"(?:Dwarf Version|Debug Info Version|CodeView|debug-info-assignment-tracking)"$/;
const NOT_CODE = new Set(['source_filename', '!llvm.dbg.cu', '!llvm.ident']);

export const isNode = (piece: string | undefined) => /^!\d+$/.test(piece ?? '');

/** Takes out line info and the banner. The nodes that only they named are then unreached, and do not count. */
export function withoutDebugData(entities: SplitLine[][]): { entities: SplitLine[][]; producer: string | undefined } {
  const lines = entities.map((entity) => entity[0]!);
  const nodes = new Map(lines.filter(({ pieces }) => isNode(pieces[0])).map(({ pieces }) => [pieces[0]!, pieces]));
  const debugNodes = new Set<string>();
  const flags = new Set(lines.flatMap(({ pieces }) => (pieces[0] === '!llvm.module.flags' ? pieces : [])));
  for (const [name, pieces] of nodes) {
    const isLocation = pieces.includes('!DILocation') && !pieces.includes('{');
    if (isLocation || (flags.has(name) && pieces.some((piece) => DEBUG_FLAG.test(piece)))) debugNodes.add(name);
  }
  const ident = lines.find(({ pieces }) => pieces[0] === '!llvm.ident')?.pieces.find(isNode);
  const producer = nodes
    .get(ident ?? '')
    ?.find((piece) => piece.startsWith('"'))
    ?.slice(1, -1);
  const code = ({ line, pieces }: SplitLine): SplitLine[] => {
    const isList = pieces[0]!.startsWith('!') && pieces.includes('{');
    const rest = isList ? withoutElements(pieces, debugNodes) : withoutAttachments(pieces);
    if (NOT_CODE.has(pieces[0]!) || isDebugRecord(rest)) return [];
    const isEmptied = pieces[0] === '!llvm.module.flags' && !rest.some(isNode);
    return isEmptied || rest.length === 0 ? [] : [{ line, pieces: rest }];
  };
  return { entities: entities.map((entity) => entity.flatMap(code)).filter((entity) => entity.length > 0), producer };
}

/** With nothing else on its line. */
function isDebugRecord(pieces: string[]): boolean {
  const at = pieces.findIndex((piece) => piece.startsWith('#dbg_') || piece.startsWith('@llvm.dbg.'));
  if (at === -1 || !/^(?:|(?:(?:tail )?call|declare) void)$/.test(solid(pieces.slice(0, at)).join(' '))) return false;
  const end = closerOf(pieces, at + 1);
  return end > at + 1 && solid(pieces.slice(end + 1)).every((piece) => /^(?:#\d+|nounwind|readnone)$/.test(piece));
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
