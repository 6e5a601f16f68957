// A golden of results: for each buffer or variable that a launch stored to, a digest that a reviewer can read.
//
//   y: f32[200]
//     sha256 5f70bf18a086007016e948b04aed3b82103a36bea41755b6cddfaf10ace3c6ef
//     first  1, -2, 6, 1, -2, 6, 1, -2, …
//     range  -2 to 6
import { createHash } from 'node:crypto';
import { counted, printable } from '@asmgold/base';
import {
  bytesOfType,
  type Extent,
  type Launch,
  type Output,
  type Party,
  type RunPtxOptions,
  type RunResult,
  readElement,
  runPtx,
} from '@asmgold/execute';
import { elementText } from '@asmgold/report/launch';

const FIRST_VALUES = 8;
/** A larger buffer may not fit in memory, so only what was stored to counts. */
const MOST_WHOLE_BYTES = 1 << 24;
const PIECE_BYTES = 1 << 20;

/** Whole elements, in pieces that do not overlap. */
function* piecesOf(extents: Extent[], size: number): Generator<Extent> {
  let done = 0;
  for (const extent of extents) {
    const end = Math.ceil(extent.end / size) * size;
    for (let start = Math.max(done, extent.start - (extent.start % size)); start < end; start = done) {
      done = Math.min(start + PIECE_BYTES, end);
      yield { start, end: done };
    }
  }
}

function digestOf(output: Output): string[] {
  const { name, type, length } = output;
  const size = bytesOfType(type);
  const isWhole = length * size <= MOST_WHOLE_BYTES;
  const hash = createHash('sha256');
  const first: (number | bigint)[] = [];
  let least: number | bigint = Infinity;
  let most: number | bigint = -Infinity;
  let [count, nans] = [0, 0];
  for (const { start, end } of piecesOf(isWhole ? [{ start: 0, end: length * size }] : output.writtenExtents(), size)) {
    const bytes = output.bytes(start, end);
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    if (!isWhole) hash.update(`${start}:`);
    hash.update(bytes);
    for (let at = 0; at + size <= bytes.length; at += size, count++) {
      const value = readElement(type, view, at);
      if (count < FIRST_VALUES) first.push(value);
      if (Number.isNaN(value)) nans++;
      if (value < least) least = value;
      if (value > most) most = value;
    }
  }
  const spelled = (value: number | bigint) => elementText(value, type);
  const range = [nans < count && `${spelled(least)} to ${spelled(most)}`, nans > 0 && counted(nans, 'NaN')];
  return [
    `${name}: ${type}[${length}]${isWhole ? '' : `, of which ${count} stored`}`,
    `  sha256 ${hash.digest('hex')}`,
    `  first  ${first.map(spelled).join(', ')}${count > first.length ? ', …' : ''}`,
    `  range  ${range.filter(Boolean).join(', and ')}`,
  ];
}

const partyText = ({ thread, block, line, text }: Party) =>
  `thread ${thread} of block ${block} at line ${line}, ${text}`;

function faultOf({ status, problems }: RunResult): string {
  // A run goes on after a race, and stops at anything else.
  const { kind, message, threads } =
    (status === 'race' && problems.find((each) => each.kind === 'race')) || problems.at(-1)!;
  const remedy = kind === 'step-limit' ? ['"maxSteps" raises the limit'] : [];
  return [`${status}: ${message}`, ...threads.map(partyText), ...remedy].join('; ');
}

/** The text of the golden, or else why the run has no results that could be approved. */
export function resultsOf(ptx: string, launch: Launch, options: RunPtxOptions): { text: string } | { fault: string } {
  const result = runPtx(ptx, launch, options);
  if (result.status !== 'finished') return { fault: faultOf(result) };
  const stored = [...result.outputs.values()].filter(({ written }) => written !== undefined);
  const digests = stored.sort((a, b) => (a.name < b.name ? -1 : 1)).map(digestOf);
  const printed = result.printed.replace(/\n$/, '').split('\n');
  if (result.printed !== '') digests.push(['printed:', ...printed.map((line) => `  ${printable(line)}`)]);
  if (digests.length === 0) return { fault: 'it stored and printed nothing, so its golden would guard nothing' };
  return { text: digests.map((lines) => `${lines.join('\n')}\n`).join('\n') };
}
