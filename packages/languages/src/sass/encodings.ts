// An instruction's text does not tell all that it does: `+QNAN` stands for many numbers, and the order in which
// results arrive is kept by bits that are never printed. So the encoding counts, but for a branch's distance:
//
//   @P0 BRA 0x180   /* 0x0000009000000947 */     @P0 BRA `(.LBB0_0) /* --:-:-:-:5 00000000038000000000000000000947 */
//                   /* 0x000fea0003800000 */

export interface Encoding {
  /** As Triton prints it: `01:-:2:Y:5`. */
  schedule?: string;
  /** The other bits, in hex. */
  bits?: string;
}

/** How the normal form ends a line. */
export const PRINTED_ENCODING = /\/\* (?:((?:--|\d\d):[-\d]:[-\d]:[-Y]:[\da-f]) )?(?:([\da-f]{16,32}) )?\*\//;

/** Where a distance is stored: runs of bits, low part first, after `shift` bits that are always zero. */
interface Field {
  shift: bigint;
  runs: [start: bigint, length: bigint][];
}

const NARROW_FIELDS: Field[] = [{ shift: 0n, runs: [[20n, 24n]] }];
const WIDE_FIELDS: Field[] = [
  // Branches up to sm_89, branches from sm_90 on, and `LEPC`.
  { shift: 2n, runs: [[34n, 48n]] },
  {
    shift: 2n,
    runs: [
      [16n, 8n],
      [34n, 48n],
    ],
  },
  { shift: 0n, runs: [[24n, 58n]] },
];
const SCHEDULE_START = 105n;
const SCHEDULE_LENGTH = 17;
const NO_BARRIER = 7;

/** Clears a field only if it does hold the distance, so an encoding that we do not know stays whole. */
function withoutDistance(bits: bigint, distance: number, fields: Field[]): bigint {
  for (const { shift, runs } of fields) {
    let [rest, mask, expected] = [BigInt(distance) >> shift, 0n, 0n];
    for (const [start, length] of runs) {
      const ones = (1n << length) - 1n;
      mask |= ones << start;
      expected |= (rest & ones) << start;
      rest >>= length;
    }
    if ((bits & mask) === expected) return bits & ~mask;
  }
  return bits;
}

function scheduleText(bits: number): string {
  const barrier = (number: number) => (number === NO_BARRIER ? '-' : number);
  const waits = bits >> 11 === 0 ? '--' : String(bits >> 11).padStart(2, '0');
  return `${waits}:${barrier((bits >> 8) & 7)}:${barrier((bits >> 5) & 7)}:${bits & 16 ? '-' : 'Y'}:${(bits & 15).toString(16)}`;
}

/** `words` is one word, or from sm_70 on the low and the high one. `reach` leads from the instruction to its target. */
export function decodeWords([low, high]: string[], reach: number | undefined): Encoding {
  const [size, fields] = high === undefined ? [8, NARROW_FIELDS] : [16, WIDE_FIELDS];
  let bits = BigInt(`0x${high ?? ''}${low}`);
  if (reach !== undefined) bits = withoutDistance(bits, reach - size, fields);
  const schedule = BigInt.asUintN(SCHEDULE_LENGTH, bits >> SCHEDULE_START);
  return {
    schedule: high === undefined ? undefined : scheduleText(Number(schedule)),
    bits: (bits ^ (schedule << SCHEDULE_START)).toString(16).padStart(2 * size, '0'),
  };
}
