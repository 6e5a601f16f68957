/** The lines of a tidy text, made as they are read. An array of them all would outlive the young generation. */
export function* linesIn(text: string): Generator<string, undefined> {
  for (let start = 0; start < text.length; ) {
    const found = text.indexOf('\n', start);
    const end = found === -1 ? text.length : found;
    yield text.slice(start, end);
    start = end + 1;
  }
}

export function doubled(full: Int32Array): Int32Array<ArrayBuffer> {
  const longer = new Int32Array(full.length * 2);
  longer.set(full);
  return longer;
}

/** The offset of each line feed. */
export function lineEnds(text: string): Int32Array {
  let ends = new Int32Array(1024 + (text.length >> 4));
  let count = 0;
  for (let end = text.indexOf('\n'); end !== -1; end = text.indexOf('\n', end + 1)) {
    if (count === ends.length) ends = doubled(ends);
    ends[count++] = end;
  }
  return ends.subarray(0, count);
}

export function lineStarts(ends: Int32Array): Int32Array {
  const starts = new Int32Array(ends.length);
  for (let line = 1; line < ends.length; line++) starts[line] = ends[line - 1]! + 1;
  return starts;
}
