// A line break means nothing in LLVM IR, so a module is parted where its grammar starts something new.
import { InputError } from '@asmgold/base';
import { balancedRuns, depthChange } from '../listing/brackets.js';
import { BLANK, type SplitLine } from '../listing/split.js';

const KEYWORD = /^(?:define|declare|attributes|source_filename|module|uselistorder(?:_bb)?)$/;

/** `next` is the piece after it. `target` also starts a type. */
function startsEntity(piece: string, next: string | undefined): boolean {
  if (piece === 'target') return next !== '(';
  return KEYWORD.test(piece) || (next === '=' && piece.length > 1 && '%@$!^'.includes(piece[0]!));
}

function trimmed(line: number, pieces: string[]): SplitLine[] {
  const solid = pieces.slice(Number(pieces[0] === BLANK), pieces.at(-1) === BLANK ? -1 : undefined);
  return solid.length === 0 ? [] : [{ line, pieces: solid }];
}

function splitAtEntities(lines: SplitLine[], file: string | undefined): SplitLine[][] {
  const entities: SplitLine[][] = [];
  let depth = 0;
  for (const [index, { line, pieces }] of lines.entries()) {
    let start = 0;
    for (let at = 0; at < pieces.length; at++) {
      const next = pieces[pieces[at + 1] === BLANK ? at + 2 : at + 1] ?? lines[index + 1]?.pieces[0];
      if (depth === 0 && startsEntity(pieces[at]!, next)) {
        entities.at(-1)?.push(...trimmed(line, pieces.slice(start, at)));
        entities.push([]);
        start = at;
      }
      if (entities.length === 0)
        throw new InputError('expected a definition or a declaration of LLVM IR', { file, line });
      depth += depthChange(pieces[at]!);
    }
    entities.at(-1)!.push(start === 0 ? { line, pieces } : { line, pieces: pieces.slice(start) });
  }
  return entities;
}

function joined(lines: SplitLine[]): SplitLine {
  if (lines.length === 1) return lines[0]!;
  const pieces = lines.flatMap((each, at) =>
    at === 0 || each.pieces[0] === ',' ? each.pieces : [BLANK].concat(each.pieces),
  );
  return { line: lines[0]!.line, pieces };
}

/** A label and the instruction after it may share a line. */
function withLabelApart({ line, pieces }: SplitLine): SplitLine[] {
  if (pieces[1] !== ':') return [{ line, pieces }];
  return [{ line, pieces: [pieces[0]!.replace(/^0+(?=\d+$)/, ''), ':'] }].concat(trimmed(line, pieces.slice(2)));
}

/** A function has one line up to its `{`, and then its body. Anything else is one line. */
export function splitEntities(lines: SplitLine[], file: string | undefined): SplitLine[][] {
  balancedRuns(lines, file);
  return splitAtEntities(lines, file).map((entity) => {
    const { line, pieces } = entity[0]!;
    if (pieces[0] !== 'define') return [joined(entity)];
    if (entity.at(-1)!.pieces.at(-1) !== '}')
      throw new InputError('this function has no body: is the file truncated?', { file, line });
    const size = entity.findIndex((each) => each.pieces.at(-1) === '{') + 1 || 1;
    return [joined(entity.slice(0, size))].concat(entity.slice(size).flatMap(withLabelApart));
  });
}
