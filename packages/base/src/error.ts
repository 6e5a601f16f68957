/** A 1-based place in a text. */
export interface Position {
  line: number;
  column?: number;
}

/** A fault in what the user gave us. Its message is one line: file, position and cause. */
export class InputError extends Error {
  override readonly name = 'InputError';
  readonly reason: string;
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;

  constructor(reason: string, { file, line, column }: { file?: string } & Partial<Position> = {}) {
    const place = [file, line, column].filter((part) => part !== undefined).join(':');
    super(place === '' ? reason : `${place}: ${reason}`);
    this.reason = reason;
    this.file = file;
    this.line = line;
    this.column = column;
  }
}

export function positionAt(text: string, offset: number): Required<Position> {
  let line = 1;
  let lineStart = 0;
  for (let end = text.indexOf('\n'); end !== -1 && end < offset; end = text.indexOf('\n', lineStart)) {
    line++;
    lineStart = end + 1;
  }
  return { line, column: offset - lineStart + 1 };
}
