import { append, cached } from '@asmgold/base';
import { fallsThrough } from '../listing/flow.js';
import { ARRAY_SECTION } from '../listing/sections.js';
import { solid } from '../listing/split.js';
import { isConstantLabel, isLocalLabel, mayNameTable } from './names.js';
import type { AssemblyLine, Section } from './statements.js';

/** What lies in one section from a symbol up to the next, or a declaration that lies in none. */
export interface Chunk {
  /** Absent for what precedes a section's first symbol. */
  name?: string;
  section?: Section;
  /** `.globl`, `.type` and the like for the symbols defined here, wherever they stand. */
  attributes: AssemblyLine[];
  lines: AssemblyLine[];
  /** The directives in force that decide how instructions are read, such as `.thumb`. */
  mode?: string;
  /** The symbol that comes next, where code or data may run on into it. */
  next?: string;
}

export interface Layout {
  /** Directives about the whole file. */
  preamble: AssemblyLine[];
  chunks: Chunk[];
  /** Where each symbol and label is defined. */
  owners: Map<string, Chunk>;
}

const ATTRIBUTE =
  /^\.(?:globl|global|weak\w*|hidden|protected|internal|local|private_extern|extern|type|size|other|l?comm|tbss|zerofill|addrsig_sym|no_dead_strip)$/;
const ENDING = /^\.(?:size|cfi_endproc|seh_endproc|fnend|end)$/;
const MODE = /^\.(?:intel_syntax|att_syntax|code(?:16|32|64)?|thumb|arm)$/;
const OPENS_FILE =
  /^\.(?:arch|cpu|fpu|syntax|(?:eabi_|gnu_)?attribute|abiversion|machine|module|nan|abicalls|option|build_version|target|elftype|headerflags|amdgcn_target)$/;
const ANYWHERE_IN_FILE = /^\.(?:addrsig|subsections_via_symbols|cfi_sections)$/;

interface OpenSection {
  chunk?: Chunk;
  /** Alignment, labels and other directives, which go with whatever comes after them. */
  pending: AssemblyLine[];
  hasContent: boolean;
  hasEnded: boolean;
  /** Code reaches data here by offsets from an anchor, so its order counts. */
  isAnchored: boolean;
}

const isContent = ({ kind }: AssemblyLine) => kind === 'instruction' || kind === 'data';
export const hasCode = (chunk: Chunk) => chunk.lines.some(({ kind }) => kind === 'instruction');

export const isAboutFile = ({ name }: AssemblyLine) => [ANYWHERE_IN_FILE, OPENS_FILE, MODE].some((it) => it.test(name));

/** The symbol that a directive such as `.globl` is about. */
export function subjectOf({ kind, name, pieces }: AssemblyLine): string | undefined {
  if (kind !== 'directive' || !(ATTRIBUTE.test(name) || (name === '.def' && pieces.at(-1) === '.endef')))
    return undefined;
  const subject = solid(pieces)[name === '.zerofill' ? 5 : 1];
  return subject === undefined || /^\d/.test(subject) ? undefined : subject;
}

export function layOut(statements: AssemblyLine[]): Layout {
  const layout: Layout = { preamble: [], chunks: [], owners: new Map() };
  const { preamble, chunks, owners } = layout;
  const sections = new Map<Section, OpenSection>();
  const attributes = new Map<string, AssemblyLine[]>();
  const defined = new Set<string>();
  const leadsToCode = contentAfter(statements);
  let mode: string | undefined;

  const start = (name: string | undefined, section?: Section): Chunk => {
    const chunk = { name, section, attributes: [], lines: [], mode };
    chunks.push(chunk);
    return chunk;
  };
  const flush = (open: OpenSection, section: Section) => {
    open.chunk ??= start(undefined, section);
    for (const line of open.pending.splice(0)) {
      open.chunk.lines.push(line);
      if (line.kind === 'label' || line.kind === 'assignment') owners.set(line.name, open.chunk);
    }
  };
  const runsOn = ({ chunk, hasContent, hasEnded }: OpenSection, intoCode: boolean) => {
    if (!chunk || !hasContent || hasEnded || hasCode(chunk) !== intoCode) return false;
    if (attributes.get(chunk.name!)?.some(({ name }) => name === '.size')) return false;
    if (intoCode)
      return fallsThrough(chunk.lines.filter(({ kind }) => kind === 'instruction').map(({ pieces }) => pieces));
    return chunk.section!.holds !== 'unknown' && !isLocalLabel(chunk.name ?? '');
  };

  for (const [index, line] of statements.entries()) {
    const { kind, name, section } = line;
    const open = cached(sections, section, () => ({
      pending: [],
      hasContent: false,
      hasEnded: false,
      isAnchored: false,
    }));
    const subject = subjectOf(line);
    const isMode = kind === 'directive' && MODE.test(name);
    if (isMode) mode = line.pieces.join('');
    if (subject !== undefined && !(name === '.size' && defined.has(subject))) {
      append(attributes, subject, line);
    } else if (
      kind === 'directive' &&
      (ANYWHERE_IN_FILE.test(name) || (chunks.length === 0 && (isMode || OPENS_FILE.test(name))))
    ) {
      preamble.push(line);
    } else if (kind === 'assignment' && !line.pieces.includes('.')) {
      owners.set(name, start(name));
      owners.get(name)!.lines.push(line);
    } else {
      if (kind === 'label') defined.add(name);
      const isSecondName = open.chunk?.name !== undefined && !open.hasContent && !open.hasEnded;
      const isSymbol = kind === 'label' && namesChunk(line, leadsToCode[index]!, open.isAnchored);
      if (isSymbol && !isSecondName) {
        const isElement = open.chunk && section.holds === 'data' && ARRAY_SECTION.test(section.name);
        if (isElement || (runsOn(open, leadsToCode[index]!) && !isLocalLabel(name))) open.chunk!.next = name;
        Object.assign(open, { chunk: start(name, section), hasContent: false, hasEnded: false });
        open.isAnchored ||= name.includes('LANCHOR');
      }
      open.pending.push(line);
      const isEnding = kind === 'directive' && ENDING.test(name);
      if (isSymbol || isEnding || isContent(line)) flush(open, section);
      if (isEnding || isContent(line)) open.hasEnded = isEnding;
      open.hasContent ||= isContent(line);
    }
  }
  for (const [section, open] of sections) if (open.pending.length > 0) flush(open, section);
  for (const [name, lines] of attributes) {
    if (!owners.has(name)) owners.set(name, start(name));
    for (const line of lines) owners.get(name)!.attributes.push(line);
  }
  return layout;
}

function namesChunk({ name, section }: AssemblyLine, leadsToCode: boolean, isAnchored: boolean): boolean {
  if (isAnchored && !leadsToCode) return false;
  if (!isLocalLabel(name)) return true;
  if (leadsToCode || section.holds === 'code') return false;
  return isConstantLabel(name) || (section.holds === 'data' && mayNameTable(name));
}

/** For each statement, whether the next content is an instruction rather than data. */
function contentAfter(statements: AssemblyLine[]): boolean[] {
  const next = new Map<Section, boolean>();
  return statements
    .toReversed()
    .map((line) => {
      if (isContent(line)) next.set(line.section, line.kind === 'instruction');
      return next.get(line.section) ?? false;
    })
    .reverse();
}
