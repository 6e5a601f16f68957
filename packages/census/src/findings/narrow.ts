import { counted, groupBy } from '@asmgold/base';
import { accessWords, ascending, type Finding, listOrRange } from './finding.js';
import { strideFinder } from './strides.js';
import { isLocal, type Transfer, type Values } from './values.js';

/** The widest access that every GPU has is 2^4 bytes. */
const WIDEST = 4;
const SPACES = new Set(['global', 'shared', 'generic']);

/** The accesses that fill `bytes` bytes from `start` exactly, if there are several. */
function filling(byOffset: Map<number, Transfer>, start: number, bytes: number): Transfer[] | undefined {
  const run: Transfer[] = [];
  let end = start;
  for (let next = byOffset.get(end); next && end < start + bytes; next = byOffset.get(end)) {
    run.push(next);
    end += next.bytes;
  }
  return run.length > 1 && end === start + bytes ? run : undefined;
}

/** Each wide access starts at a multiple of its width, taking the base for aligned. */
function widen(neighbours: Transfer[], widest: number): { run: Transfer[]; bytes: number }[] {
  const byOffset = new Map(neighbours.toReversed().map((each) => [each.offset, each]));
  const wide = [];
  let end = -Infinity;
  for (const offset of ascending(byOffset.keys())) {
    for (let bytes = widest; bytes > 1 && offset >= end; bytes /= 2) {
      const run = offset % bytes === 0 ? filling(byOffset, offset, bytes) : undefined;
      if (run === undefined) continue;
      wide.push({ run, bytes });
      end = offset + bytes;
    }
  }
  return wide;
}

export function narrowAccesses(values: Values, explained: ReadonlySet<number>): Finding[] {
  const [bestStride, sureStride] = [strideFinder(values, Infinity), strideFinder(values, 0)];
  const groups = groupBy(values.transfers, (each) =>
    SPACES.has(each.space) && !isLocal(each) && !explained.has(each.line)
      ? `${each.kind} ${each.space} ${each.qualifiers} ${each.base.id} ${each.stretch}`
      : undefined,
  );
  return [...groups.values()].flatMap((neighbours): Finding[] => {
    const { kind, space, base } = neighbours[0]!;
    if (neighbours.length < 2) return [];
    // ptxas merges whole words of shared memory itself, where it can tell their alignment.
    const isMerged = (run: Transfer[], bytes: number) =>
      space === 'shared' && run.every((each) => each.bytes >= 4) && 2 ** sureStride(base) >= bytes;
    // An address that moves by 2 bytes cannot stay aligned to 8, so a sliding window is no candidate.
    const wide = widen(neighbours, 2 ** Math.min(WIDEST, bestStride(base))).filter(
      ({ run, bytes }) => !isMerged(run, bytes),
    );
    if (wide.length === 0) return [];
    const narrow = wide.flatMap(({ run }) => run);
    const widths = ascending(wide.map(({ bytes }) => bytes * 8));
    return [
      {
        kind: 'narrow-accesses',
        subject: `${space} ${kind}s`,
        lines: narrow.map(({ line }) => line),
        observed: `${accessWords(narrow, kind)} are at adjacent addresses.`,
        hypothesis: `${counted(wide.length, kind)} of ${listOrRange(widths)} bits could cover them.`,
        notVerified: `The ${widths.at(-1)! / 8}-byte alignment of the address, and overlap with accesses in between.`,
        step: 'If the data is aligned, access it through a vector type or an aligned struct.',
      },
    ];
  });
}
