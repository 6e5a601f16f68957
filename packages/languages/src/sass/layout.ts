// Parts a listing into modules and sections. Instructions are not read here, since most need never be.
import { readSassRow, SASS_FUNCTION } from '@asmgold/filters/syntax/sass';
import { fallsThrough, isPadding } from '../listing/flow.js';

export interface Line {
  line: number;
  text: string;
}

/** One of nvdisasm's sections, or a function of a listing that shows none. */
export interface Section {
  /** For a bare function, that of the section which holds it: `.text.scale`. */
  name: string;
  heading: Line;
  isBare: boolean;
  lines: Line[];
}

export interface Cubin {
  architecture?: Line;
  /** What precedes the first section. */
  preamble: Line[];
  sections: Section[];
}

export const CODE_PREFIX = '.text.';
export const LABEL = /^([\w.$\u0080-\uffff]+):[ \t]*(?:\/\/.*)?$/;

const ARCHITECTURE = /^code for (sm_\w+)$/;
const SECTION = /^\.section\s+([^\s,]+)/;
const FATBIN_HEADING = /^(?:Fatbin \w+ code:|member .*:)$/;
const FATBIN_FIELD = /^(?:=+|[a-z][\w ]* =.*|compressed|has debug info)$/;
const END_OF_FUNCTION = /^\.{4,}$/;

/** Whether a line's instruction leads to what follows. Undefined for padding and for what is no instruction. */
function leadsOn(text: string): boolean | undefined {
  const code = (readSassRow(text)?.text ?? text).split(/;|\/[*/]/, 1)[0]!.trim();
  return /^[@{A-Z][^:]*$/.test(code) && !isPadding(code) ? fallsThrough([[code]]) : undefined;
}

export function splitCubins(source: string): Cubin[] {
  const cubins: Cubin[] = [{ preamble: [], sections: [] }];
  // A filtered listing has nothing but a label to start a function with.
  const startsAtLabels = !SASS_FUNCTION.test(source) && !/^[ \t]*\.section[ \t]/m.test(source);
  let lines = cubins[0]!.preamble;
  let inBanner = false;
  // A label that code runs on into starts no function.
  let runsOn = false;
  const open = (name: string, heading: Line, isBare: boolean) => {
    lines = [];
    cubins.at(-1)!.sections.push({ name, heading, isBare, lines });
  };
  for (const [index, written] of source.split('\n').entries()) {
    const text = written.trim();
    const each = { line: index + 1, text };
    if (startsAtLabels) runsOn = leadsOn(text) ?? runsOn;
    if (text.startsWith('/*')) {
      inBanner = false;
      if (lines === cubins.at(-1)!.preamble) open(`${CODE_PREFIX}(listing)`, each, true);
      lines.push(each);
      continue;
    }
    if (text === '' || (text.startsWith('//') && !text.startsWith('//##'))) continue;
    inBanner = FATBIN_HEADING.test(text) || (inBanner && FATBIN_FIELD.test(text));
    if (inBanner || END_OF_FUNCTION.test(text)) continue;

    const inPreamble = lines === cubins.at(-1)!.preamble;
    const architecture = ARCHITECTURE.exec(text)?.[1];
    const section = SECTION.exec(text)?.[1];
    const label = startsAtLabels ? LABEL.exec(text)?.[1] : undefined;
    // No name in PTX has a dot, and ptxas starts those of a kernel's own routines with `$`.
    const isFunction =
      label !== undefined && !label.startsWith('.') && (inPreamble || !(label.startsWith('$') || runsOn));
    const name = isFunction ? label : SASS_FUNCTION.exec(text)?.[1];
    if (architecture !== undefined) {
      lines = [];
      cubins.push({ architecture: { ...each, text: architecture }, preamble: lines, sections: [] });
    } else if (section !== undefined) open(section, each, false);
    else if (name !== undefined) open(CODE_PREFIX + name, each, true);
    else {
      if (inPreamble && (!/^[./]/.test(text) || LABEL.test(text))) open(`${CODE_PREFIX}(listing)`, each, true);
      lines.push(each);
    }
  }
  return cubins.filter(({ preamble, sections }) => preamble.length + sections.length > 0);
}
