import { type DirectiveKind, directiveKind } from '@asmgold/filters/syntax/gnu';
import { after, BLANK, type SplitLine, solid } from '../listing/split.js';
import { Modes } from './modes.js';
import { type Section, Sections } from './sections.js';
import { Unstructured } from './unstructured.js';

/** A `label` may also be spelled `name = .`; any other `name = …` is an `assignment`. */
export interface AssemblyLine extends SplitLine {
  kind: 'label' | 'assignment' | 'instruction' | 'metadata' | Exclude<DirectiveKind, 'lineInfo' | 'macro'>;
  /** What a label or an assignment defines, without quotes; otherwise the first word. */
  name: string;
  section: Section;
  /** For an attribute, the symbol that it describes. */
  subject?: string;
  /** For an instruction, its place in the compiled program. */
  source?: string;
  /** For an instruction or for padding among code, the settings under which it is read. */
  mode?: string;
  /** The names that it uses, once they are looked up. */
  uses?: readonly string[];
  /** For an assignment, how many instructions use it before it is made. */
  earlierUses?: number;
}

export interface Statements {
  statements: AssemblyLine[];
  producer?: string;
  /** The `.option` directives in force at the end. */
  finalOptions: string;
}

const ASSIGNMENTS = new Set(['.set', '.equ', '.equiv', '.thumb_set']);
/** BPF and Hexagon write an instruction as `r0 = …`. */
const REGISTER = /^(?:[mpqrvw]\d{1,2}|sp|fp|lr|usr)$/;
const NO_OPS = /^\.nops?$/;
const NAME = /^(?:[\w.$"\u0080-\uffff]|.{2})/;
const CLOSED_STRING = /(?:^|[^\\])(?:\\\\)*"$/;
/** Nothing that some target could take for the start of another statement. */
const PLAIN_OPERAND = /^(?:[\w.$", \u0080-\uffff]|[-:()]$)/;

export const unquoted = (name: string) => (name.startsWith('"') ? name.slice(1, -1) : name);

class Classifier {
  readonly statements: AssemblyLine[] = [];
  readonly sections = new Sections();
  producer: string | undefined;
  readonly modes = new Modes();
  private readonly files = new Map<string, string>();
  private source: string | undefined;
  /** The symbol that COFF's `.def` describes, until `.endef`. */
  private described: string | undefined;
  /** Within `.amd_kernel_code_t`, whose fields look like assignments. */
  private inFields = false;
  /** `.seh_handlerdata` leaves the section unannounced, so the directive that returns to it must stay. */
  private inHandlerData = false;
  private hasEnded = false;
  private hasCode = false;
  private line = 0;

  constructor(private readonly hasSeparator: boolean) {}

  addLine({ line, pieces }: SplitLine): void {
    this.line = line;
    const last = pieces.at(-1)!;
    if (last === '\\' || (last.startsWith('"') && (last.length === 1 || !CLOSED_STRING.test(last.slice(-256))))) {
      throw new Unstructured(`the statement on line ${line} runs on into the next line`);
    }
    let start = 0;
    for (let end = pieces.indexOf(';'); end !== -1 && (this.hasSeparator || pieces[0] === '.def' || this.described); ) {
      this.addStatement(pieces.slice(start, pieces[end - 1] === BLANK ? end - 1 : end));
      start = after(pieces, end);
      end = pieces.indexOf(';', start);
    }
    this.addStatement(start === 0 ? pieces : pieces.slice(start));
  }

  private addStatement(all: string[]): void {
    if (all.length === 0) return;
    if (this.hasEnded) throw new Unstructured('it goes on after .end');
    let start = 0;
    for (let colon = after(all, 0); isLabelAt(all, start, colon); colon = after(all, start)) {
      this.add('label', unquoted(all[start]!), [all[start]!, ':']);
      start = after(all, colon);
    }
    const pieces = start === 0 ? all : all.slice(start);
    const first = pieces[0];
    if (first === undefined) return;
    if (first === '#') throw new Unstructured('it needs the C preprocessor');
    const assigned = this.inFields ? undefined : assignedName(pieces);
    if (pieces.includes(';')) this.addDoubtful(pieces);
    else if (assigned === '.') this.add('local', '.org', pieces);
    else if (assigned !== undefined) this.add(isHere(pieces) ? 'label' : 'assignment', unquoted(assigned), pieces);
    else if (/^\.(?!ins[tn])/.test(first)) this.addDirective(first.toLowerCase(), pieces);
    else if (this.inFields) this.add('local', first, pieces);
    else this.add(/^\.u?n?req$/.test(pieces[2] ?? '') ? 'unknown' : 'instruction', first, pieces);
  }

  /** What follows a `;` may be a comment or an instruction, so the line is never dropped or moved. */
  private addDoubtful(pieces: string[]): void {
    const isStructural = (at: number) => pieces[at + 1] === ':' || /^\.[a-z]/i.test(pieces[at] ?? '');
    const hidesStructure = pieces.some((piece, at) => piece === ';' && isStructural(after(pieces, at)));
    const kind = pieces[0]!.startsWith('.') ? directiveKind(pieces[0]!.toLowerCase()) : 'data';
    if (hidesStructure || !['data', 'alignment', 'local', 'lineInfo'].includes(kind)) {
      throw new Unstructured(`its target is not known, so the ';' on line ${this.line} may or may not start a comment`);
    }
    this.add('instruction', pieces[0]!, pieces);
  }

  private addDirective(name: string, pieces: string[]): void {
    if (name === '.def') this.described = unquoted(pieces.slice(2).join(''));
    if (this.described !== undefined) {
      this.add('attribute', name, pieces).subject = this.described;
      if (name === '.endef') this.described = undefined;
      return;
    }
    // With a comma, it defines a name that is more than one word, such as `_f@8`.
    const kind = name === '.set' && !pieces.includes(',') ? 'mode' : directiveKind(name);
    if (kind === 'macro') throw new Unstructured(`it uses ${name}`);
    if (kind === 'lineInfo') this.addLineInfo(name, pieces);
    else if (kind === 'unknown') this.addOther(name, pieces);
    else {
      if (kind === 'mode' || name === '.thumb_func') this.modes.follow(name, pieces);
      if (name === '.end_amd_kernel_code_t') this.inFields = false;
      this.inHandlerData ||= name === '.seh_handlerdata';
      this.hasEnded = name === '.end' && pieces.length === 1;
      // Among code, these also change how the rest of it is read.
      const isLate = /^\.(?:attribute|module|abicalls)$/.test(name) && this.hasCode;
      const added = this.add(isLate ? 'unknown' : kind, name, pieces);
      if (kind !== 'attribute') return;
      const subject = solid(pieces)[name === '.zerofill' ? 5 : 1];
      if (subject === undefined || /^\d/.test(subject)) added.kind = 'local';
      else added.subject = unquoted(subject);
    }
  }

  private addOther(name: string, pieces: string[]): void {
    const change = this.sections.follow(name, pieces);
    // An empty note is a flag to the linker, as `.note.GNU-stack` is; and a name in C gets `__start_` and `__stop_`.
    const countsEmpty = change && /^(?:\.note\.|\w+$)/.test(this.sections.current.name);
    const returns = change && this.inHandlerData;
    if (change) this.inHandlerData = false;
    if (change === 'restated' || returns)
      this.add('local', name, pieces.with(0, name === '.pushsection' ? '.section' : name));
    else if (countsEmpty) this.add('local', name, []);
    else if (change === undefined) {
      this.inFields = name === '.amd_kernel_code_t';
      if (!name.startsWith('.cv_')) this.sections.leaveDebug();
      this.add(this.inFields || name.startsWith('.cv_') ? 'local' : 'unknown', name, pieces);
    }
  }

  private addLineInfo(name: string, pieces: string[]): void {
    if (!pieces.every((piece) => PLAIN_OPERAND.test(piece))) {
      this.add('instruction', name, pieces);
      return;
    }
    const [, index, row, column] = solid(pieces);
    if (name === '.ident') this.producer = index?.slice(1, -1);
    if (name === '.file' && row) this.files.set(index!, unquoted(column?.startsWith('"') ? column : row));
    if (name === '.loc') {
      this.source = this.files.has(index!) && row !== '0' ? `${this.files.get(index!)}:${row}` : undefined;
    }
  }

  private add(kind: AssemblyLine['kind'], name: string, pieces: string[]): AssemblyLine {
    const section = this.sections.current;
    const isInstruction = kind === 'instruction';
    const isPadding = section.holds === 'code' && (kind === 'alignment' || (kind !== 'label' && NO_OPS.test(name)));
    const source = isInstruction ? this.source : undefined;
    const mode = isInstruction || isPadding ? this.modes.current : undefined;
    const added: AssemblyLine = { line: this.line, pieces, kind, name, section, source, mode, uses: undefined };
    this.hasCode ||= isInstruction;
    // Whether a symbol is Thumb code is settled where it is defined.
    if (
      kind === 'label' &&
      section.holds === 'code' &&
      /\.(?:thumb|code 16)/.test(this.modes.current) &&
      !name.startsWith('.L')
    )
      added.mode = this.modes.current;
    if (section.holds !== 'debug' || kind !== 'data') this.statements.push(added);
    return added;
  }
}

/** Sorts statements by kind and section. Line info goes, and so does the data in debug sections. */
export function classify(lines: SplitLine[], hasSeparator: boolean): Statements {
  const classifier = new Classifier(hasSeparator);
  for (const line of lines) classifier.addLine(line);
  const { statements, sections, producer, modes } = classifier;
  // As `asmgold filter` leaves it.
  const isFiltered = !sections.hasOpened && !statements.some(({ kind }) => kind === 'attribute');
  if (isFiltered) Object.assign(sections.first, { name: 'start', holds: 'unknown' });
  return { statements, producer, finalOptions: modes.options };
}

function isLabelAt(pieces: string[], start: number, colon: number): boolean {
  return pieces[colon] === ':' && pieces[colon + 1] !== ':' && NAME.test(pieces[start]!);
}

function assignedName(pieces: string[]): string | undefined {
  if (pieces[after(pieces, 0)] === '=') return REGISTER.test(pieces[0]!) ? undefined : pieces[0];
  return ASSIGNMENTS.has(pieces[0]!.toLowerCase()) && pieces[1] === BLANK && pieces[3] === ',' ? pieces[2] : undefined;
}

/** `name = .`, or an anchor such as `.set name, . + 128`. */
function isHere(pieces: string[]): boolean {
  const value = solid(pieces).slice(pieces[after(pieces, 0)] === '=' ? 2 : 3);
  return /^\.(?:\+\d+)?$/.test(value.join(''));
}
