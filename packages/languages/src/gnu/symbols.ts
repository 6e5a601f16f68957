// What the file says of each name: whether it is defined, whether other files can link to it, and whether it is only
// the assembler's. `L1` is a label on Mach-O and a function on ELF, and `.globl .LC0` is linked as it is spelled.

import { allocates, exportsSymbol, isStringData } from '@asmgold/filters/syntax/gnu';
import { isMadeByJulia } from '@asmgold/ptx';
import { BLANK } from '../listing/split.js';
import { isTemporaryName } from './names.js';
import { type AssemblyLine, unquoted } from './statements.js';

/** A name within a piece, with what stands around it: `$` before an address that is an immediate, or quotes. */
export interface Mention {
  name: string;
  before: string;
  after: string;
}

const NONE: readonly string[] = [];
const isDefinition = ({ kind }: AssemblyLine) => kind === 'label' || kind === 'assignment';

export const hasAtoms = (statements: AssemblyLine[]) =>
  statements.some(({ name }) => name === '.subsections_via_symbols');

export class Symbols {
  /** Whether symbols have types and sizes. */
  readonly isElf: boolean;
  /** Mach-O lets the linker move or drop each symbol's bytes apart from the others'. */
  readonly hasAtoms: boolean;
  readonly byJulia: boolean;
  private readonly known = new Set<string>();
  private readonly defined = new Set<string>();
  private readonly exported = new Set<string>();
  private readonly temporary = new Set<string>();

  constructor(statements: AssemblyLine[]) {
    const locals = new Set(statements.filter(({ name }) => name === '.local').map(({ subject }) => subject));
    for (const line of statements) {
      const { name, subject, pieces } = line;
      if (isDefinition(line)) this.defined.add(name);
      if (subject === undefined) continue;
      this.known.add(subject);
      if (allocates(name)) this.defined.add(subject);
      if (name.endsWith('comm') && name !== '.lcomm' && !locals.has(subject)) this.exported.add(subject);
      if (exportsSymbol(name)) for (const piece of pieces) this.exported.add(unquoted(piece));
    }
    this.hasAtoms = hasAtoms(statements);
    this.isElf = statements.some(({ name, pieces }) => name === '.size' || (name === '.type' && pieces.includes(',')));
    const names = [...this.defined];
    // Where C's names start with `_`, an `L` is left for the assembler's own.
    const prefixesNames = names.some((name) => /^_(?!Z|R[A-Z])/.test(name)) && !names.some((it) => it.startsWith('.L'));
    const reservesL = !this.isElf && (this.hasAtoms || prefixesNames);
    for (const name of names) {
      this.known.add(name);
      // On Mach-O, `.L5` is a symbol, and so parts what the linker may move.
      if (this.hasAtoms && name.startsWith('.L')) continue;
      if (!this.exported.has(name) && isTemporaryName(name, this.isElf, reservesL)) this.temporary.add(name);
    }
    this.byJulia =
      names.some((name) => name.includes('julia_')) &&
      isMadeByJulia(statements.flatMap(({ kind, pieces }) => (kind === 'data' ? [] : pieces)));
  }

  isDefined = (name: string) => this.defined.has(name);
  isExported = (name: string) => this.exported.has(name);
  /** A label that this file defines and that leaves no trace in the object, so that any other name would do. */
  isTemporary = (name: string | undefined) => this.temporary.has(name!);

  mentionIn(piece: string, line: Pick<AssemblyLine, 'kind' | 'name'>): Mention | undefined {
    const { known } = this;
    if (piece === BLANK || piece === ',') return undefined;
    if (known.has(piece)) return { name: piece, before: '', after: '' };
    if (piece[0] === '$' && known.has(piece.slice(1))) return { name: piece.slice(1), before: '$', after: '' };
    if (piece[0] === '"' && !(line.kind === 'data' && isStringData(line.name)) && known.has(unquoted(piece))) {
      return { name: unquoted(piece), before: '"', after: '"' };
    }
    return undefined;
  }

  /** The names that a statement uses. The one that it defines is no use. */
  usedBy(line: AssemblyLine): readonly string[] {
    line.uses ??= line.kind === 'label' || line.kind === 'metadata' ? NONE : this.findUses(line);
    return line.uses;
  }

  private findUses(line: AssemblyLine): readonly string[] {
    let uses: string[] | undefined;
    let skipsOwn = line.kind === 'assignment';
    for (const piece of line.pieces) {
      const name = this.mentionIn(piece, line)?.name;
      if (skipsOwn && name === line.name) skipsOwn = false;
      else if (name === undefined) continue;
      else if (uses) uses.push(name);
      else uses = [name];
    }
    return uses ?? NONE;
  }
}
