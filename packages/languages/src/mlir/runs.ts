// A line break means nothing in MLIR. Operations have no closing mark, so a line goes on with the one before it
// unless it clearly starts something, and that one is clearly whole.
import { balancedRuns, depthChange } from '../listing/brackets.js';
import { after, BLANK, type SplitLine } from '../listing/split.js';

const OPERATION = /^(?:%.|module$|[A-Za-z_][\w$]*\.)/;
const WANTS_MORE = new Set(['=', ':', ',']);

export const isAlias = ({ pieces }: SplitLine) => /^[#!][A-Za-z_]/.test(pieces[0]!) && pieces[after(pieces, 0)] === '=';

function startsSomething(line: SplitLine): boolean {
  const [first = '', second] = line.pieces;
  const isResources = first === '{' && second === '-';
  return OPERATION.test(first) || (first[0] === '"' && second === '(') || isResources || isAlias(line);
}

/** The pieces that no bracket encloses, angle brackets included. Undefined where one of those is left open. */
function outermost(run: SplitLine[]): string[] | undefined {
  const outer: string[] = [];
  let [depth, angles] = [0, 0];
  for (const { pieces } of run) {
    for (const [at, piece] of pieces.entries()) {
      const wasOutside = depth + angles === 0;
      depth += depthChange(piece);
      if (depth === 0 && piece === '<') angles++;
      else if (depth === 0 && piece === '>' && pieces[at - 1] !== '-' && angles > 0) angles--;
      if (wasOutside) outer.push(piece);
    }
    if (depth + angles === 0) outer.push(BLANK);
  }
  return angles === 0 ? outer : undefined;
}

/** Each operation or alias of a module, with all its lines. */
export function splitRuns(lines: SplitLine[], file: string | undefined): SplitLine[][] {
  const runs: SplitLine[][] = [];
  let isOpen = false;
  for (const run of balancedRuns(lines, file)) {
    const goesOn = runs.length > 0 && (isOpen || !startsSomething(run[0]!));
    if (goesOn) for (const line of run) runs.at(-1)!.push(line);
    else runs.push(run);
    const { pieces } = run.at(-1)!;
    isOpen = WANTS_MORE.has(pieces.at(-1)!) || pieces.slice(-2).join('') === '->' || outermost(run) === undefined;
  }
  return runs;
}

/** Whether it holds one attribute or type, and nothing after that: `#one = 1 : i32`, `!call = (i8) -> i8`. */
export function isLoneAlias(run: SplitLine[]): boolean {
  const text = outermost(run)
    ?.map((piece) => (piece[0] === '"' ? '"' : piece))
    .join('');
  return (
    text !== undefined &&
    !text
      .replace(/ ?(?:[=:]|->) ?/g, '')
      .trim()
      .includes(BLANK)
  );
}
