import { after, BLANK, type SplitLine, solid } from '../listing/split.js';

export interface Section {
  name: string;
  /** The directive that opens it. Empty before any has, and throughout a filtered listing. */
  pieces: string[];
  holds: 'code' | 'data' | 'debug' | 'unknown';
}

/** A `label` may also be spelled `name = .`; any other `name = …` is an `assignment`. */
export interface AssemblyLine extends SplitLine {
  kind: 'label' | 'assignment' | 'instruction' | 'data' | 'directive';
  /** What a label or an assignment defines, and otherwise the first word. */
  name: string;
  section: Section;
  source?: string;
}

const words = (list: string) => new Set(list.split(' ').map((word) => `.${word}`));
const SECTION_NAMES = words(
  'text data bss rodata rdata sdata sbss tdata const const_data static_data static_const cstring literal4 literal8 ' +
    'literal16 tlv mod_init_func mod_term_func',
);
const LINE_INFO = words('file loc loc_mark_labels cv_file cv_loc cv_func_id cv_inline_site_id stabs stabn stabd ident');
const ASSIGNMENTS = words('set equ equiv');
const DATA =
  /^\.(?:ascii|asciz|base64|[1248]?byte|d[cs]\b|double|[dhx]?word|fill|float|half|incbin|int$|long|octa|quad|short|single|skip|space|string|value|zero$|[su]leb128)/;
/** BPF and Hexagon write an instruction as `r0 = …`. */
const REGISTER = /^(?:[mpqrvw]\d{1,2}|sp|fp|lr|usr)$/;
const DEBUG_SECTION =
  /^(?:\.z?debug(?:[_$.]|$)|__DWARF|\.stab(?:str|\.|$)|\.nv_debug|\.nv\.merc\.(?:nv_)?debug|\.note\.nv\.tkinfo)/;
/** Other than data. Any other directive there may open a section that we do not know, such as AIX's `.csect`. */
const AMONG_DEBUG_DATA =
  /^\.(?:\w*align\w*|cv_\w+|secrel32|secidx|reloc|dtprel\w+|globl|global|weak\w*|hidden|protected|local|private_extern|extern|type|size|l?comm|addrsig\w*|subsections_via_symbols|cfi_sections|(?:eabi_|gnu_)attribute)$/;

class Sections {
  current: Section = { name: 'start', pieces: [], holds: 'unknown' };
  private beforeDebug = this.current;
  private previous = this.current;
  private readonly stack: Section[] = [];
  private readonly known = new Map<string, Section>();

  /** Follows a directive that changes the section, and says whether this is one. */
  follow(pieces: string[]): boolean {
    const [directive] = pieces as [string];
    if (directive === '.popsection') this.enter(this.stack.pop() ?? this.current);
    else if (directive === '.previous') this.enter(this.previous);
    else if (directive === '.section' || directive === '.pushsection') {
      if (directive === '.pushsection') this.stack.push(this.current);
      this.enter(this.find(['.section'].concat(pieces.slice(1)), pieces.slice(2)));
    } else if (SECTION_NAMES.has(directive)) this.enter(this.find(pieces, pieces));
    else {
      const mayLeaveDebug =
        this.current.holds === 'debug' && !DATA.test(directive) && !AMONG_DEBUG_DATA.test(directive);
      if (mayLeaveDebug) this.enter(this.beforeDebug);
      return false;
    }
    return true;
  }

  private enter(section: Section): void {
    this.previous = this.current;
    this.current = section;
    if (section.holds !== 'debug') this.beforeDebug = section;
  }

  // A section is given its flags once, and its bare name stands for it from then on.
  private find(pieces: string[], operands: string[]): Section {
    const key = operands.join('').replaceAll('"', '');
    const name = key.split(/[, ]/, 1)[0]!;
    const isCode = /^\.text|^__TEXT, __text\b|^[^,]+, [a-z]*x[a-z]*(?:,|$)/.test(key);
    const section = this.known.get(key) ?? {
      name,
      pieces,
      holds: DEBUG_SECTION.test(name) ? 'debug' : isCode ? 'code' : 'data',
    };
    this.known.set(key, section);
    if (!this.known.has(name)) this.known.set(name, section);
    return section;
  }
}

/** Sorts lines by kind and section. Line info goes, and so does the data in debug sections. */
export function classify(lines: SplitLine[]): { statements: AssemblyLine[]; producer?: string } {
  const statements: AssemblyLine[] = [];
  const sections = new Sections();
  const files = new Map<string, string>();
  let source: string | undefined;
  let producer: string | undefined;
  for (const { line, pieces: all } of lines) {
    let start = 0;
    const add = (kind: AssemblyLine['kind'], name: string, pieces: string[]) => {
      const section = sections.current;
      if (section.holds === 'debug' && kind === 'data') return;
      statements.push({ line, pieces, kind, name, section, source: kind === 'instruction' ? source : undefined });
    };
    for (; all[start + 1] === ':' && all[start + 2] !== ':'; start = after(all, start + 1)) {
      const name = all[start]!;
      // `1:` may stand many times, so it is compared as it is.
      add(/^\d+$/.test(name) ? 'directive' : 'label', name, [name, ':']);
    }
    const pieces = start === 0 ? all : all.slice(start);
    const first = pieces[0];
    if (first === undefined) continue;
    const assigned = assignedName(pieces);
    if (assigned !== undefined) {
      const isHere =
        pieces.includes('.') &&
        /^(?:\.|\.\+\d+)$/.test(
          solid(pieces)
            .slice(first === assigned ? 2 : 3)
            .join(''),
        );
      add(isHere ? 'label' : 'assignment', assigned, pieces);
    } else if (mayHoldCode(pieces)) add('instruction', first, pieces);
    else if (LINE_INFO.has(first)) {
      const [, index, row, column] = solid(pieces);
      if (first === '.ident') producer = index?.slice(1, -1);
      if (first === '.file' && row) files.set(index!, (column?.startsWith('"') ? column : row).slice(1, -1));
      if (first === '.loc') source = files.has(index!) && row !== '0' ? `${files.get(index!)}:${row}` : undefined;
    } else if (!sections.follow(pieces)) add(DATA.test(first) ? 'data' : 'directive', first, pieces);
    // An empty note is a flag to the linker, as `.note.GNU-stack` is.
    else if (sections.current.name.startsWith('.note.')) add('directive', first, []);
  }
  return { statements, producer };
}

/** What follows a `;` may be an instruction, so such a line is never dropped or moved. */
function mayHoldCode(pieces: string[]): boolean {
  const [first] = pieces as [string];
  return !/^\.(?!ins[tn])/.test(first) || (first !== '.def' && pieces.slice(0, -1).includes(';'));
}

function assignedName(pieces: string[]): string | undefined {
  if (pieces[after(pieces, 0)] === '=') return REGISTER.test(pieces[0]!) ? undefined : pieces[0];
  return ASSIGNMENTS.has(pieces[0]!) && pieces[1] === BLANK && pieces[3] === ',' ? pieces[2] : undefined;
}
