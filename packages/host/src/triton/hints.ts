// What the files beside Triton's PTX say of its launches. The PTX relies on these without stating them.
import type { LaunchHints } from '@asmgold/diff';
import { ifReadable, type Source, textOf } from '../compare/source.js';
import { isFinalText, metadataOf } from './metadata.js';

const SIGNATURE = /\btt\.func public @("?)([\w$.]+)\1\(/;
const PIECE = /"(?:[^"\\]|\\.)*"|->|[(<{[\]}>),]/g;

/** The arguments of the list that opens at `start`: `%n: i32 {tt.divisibility = 16 : i32} loc("n"(#loc))`. */
function argumentsAt(ttir: string, start: number): string[] {
  const found: string[] = [];
  let [depth, from] = [0, start];
  PIECE.lastIndex = start;
  for (let piece = PIECE.exec(ttir); piece && depth >= 0; piece = PIECE.exec(ttir)) {
    if ('(<{['.includes(piece[0])) depth++;
    else if (')>}]'.includes(piece[0])) depth--;
    if (depth < 0 || (depth === 0 && piece[0] === ',')) {
      found.push(ttir.slice(from, piece.index));
      from = PIECE.lastIndex;
    }
  }
  return found;
}

function multiplesIn(ttir: string, ptx: string): LaunchHints['multiples'] {
  const signature = SIGNATURE.exec(ttir);
  // A file of the same name may be left from another kernel.
  if (!signature || !ptx.includes(`.entry ${signature[2]}(`)) return undefined;
  return argumentsAt(ttir, signature.index + signature[0].length).map(
    (argument) => Number(/\btt\.divisibility = (\d+)/.exec(argument)?.[1]) || undefined,
  );
}

export function launchHints(source: Source, ptx: string): LaunchHints | undefined {
  if (!isFinalText(source)) return undefined;
  const [metadata, ttir] = [metadataOf(source), source.sibling?.('.ttir')];
  if (!metadata && !ttir) return undefined;
  return {
    multiples: ttir && multiplesIn(ifReadable(() => textOf(ttir)) ?? '', ptx),
    ...(metadata && { block: [metadata.num_warps * (metadata.target?.warp_size ?? 32)], sharedBytes: metadata.shared }),
  };
}
