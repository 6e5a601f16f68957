// The lines of nvdisasm, of `cuobjdump -sass` and of Triton, for the filters and for the diff's reader.

/** A line that only SASS has. */
export const SASS_SIGN =
  /^[ \t]*(?:\.headerflags[ \t]+@"|\.elftype[ \t]+@"|code for sm_\d|\/\*[\da-f]{4,}\*\/[ \t]+(?:[@{]|[A-Z][A-Z\d]+\b)|(?:--|\d\d):[-\d]:[-\d]:[-Y]:[\da-f][ \t]+[@A-Z])/m;
/** Captures the name. cuobjdump has blanks around the colon, and Triton has none. */
export const SASS_FUNCTION = /^[ \t]*Function(?: : |:)(\S+)[ \t]*$/m;
/** Captures a path and a line number. */
export const SASS_POSITION = /^\s*\/\/## File "([^"]+)", line (\d+)\s*$/;
/** Captures 64 bits of an encoding. */
export const SASS_WORD = /\/\* 0x([\da-f]+) \*\//;

const START = /^\s*(?:\/\*([\da-f]+)\*\/|((?:--|\d\d):[-\d]:[-\d]:[-Y]:[\da-f])(?=\s))\s*/;

/** An instruction or a row of data. It starts with its address, or in Triton's layout with its scheduling bits. */
export interface SassRow {
  address?: number;
  /** `01:-:2:Y:5`: the barriers that it waits for, reads under and writes under, whether it yields, and its stall. */
  schedule?: string;
  /** The rest of the line. */
  text: string;
}

export function readSassRow(line: string): SassRow | undefined {
  const start = START.exec(line);
  if (!start) return undefined;
  const text = line.slice(start[0].length);
  return start[1] === undefined ? { schedule: start[2], text } : { address: Number.parseInt(start[1], 16), text };
}
