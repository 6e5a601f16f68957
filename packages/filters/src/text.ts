import { withFinalNewline } from '@asmgold/base';

/** The lines of a tidy text. */
export function splitLines(text: string): string[] {
  return withFinalNewline(text).split('\n').slice(0, -1);
}

/** The offset of each line feed. */
export function lineEnds(text: string): Int32Array {
  let ends = new Int32Array(1024 + (text.length >> 4));
  let count = 0;
  for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', end + 1)) {
    if (count === ends.length) {
      const full = ends;
      ends = new Int32Array(count * 2);
      ends.set(full);
    }
    ends[count++] = end;
  }
  return ends.subarray(0, count);
}

export function lineStarts(ends: Int32Array): Int32Array {
  const starts = new Int32Array(ends.length);
  for (let line = 1; line < ends.length; line++) starts[line] = ends[line - 1]! + 1;
  return starts;
}
