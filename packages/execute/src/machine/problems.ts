import { cached } from '@asmgold/base';
import { type Instruction, type PtxFunction, printStatement } from '@asmgold/ptx';
import type { RegionPlan } from '../memory/region.js';
import type { Party, Problem, ProblemKind, RunStatus, Site } from '../result.js';

export type Triple = [number, number, number];

export interface Statement {
  owner: PtxFunction;
  instruction: Instruction;
}

/** A thread at a statement. `site` is an index into the program's statements. */
export interface Actor {
  warp: number;
  lane: number;
  site: number;
}

/** Ends the run. */
export class Stop extends Error {
  constructor(readonly status: RunStatus) {
    super();
  }
}

const MOST_PROBLEMS = 100;

const ENDINGS: Partial<Record<ProblemKind, RunStatus>> = {
  trap: 'trap',
  deadlock: 'deadlock',
  'step-limit': 'limit',
  'memory-limit': 'limit',
};

export function coordinates(index: number, [x, y]: Triple): Triple {
  return [index % x, Math.floor(index / x) % y, Math.floor(index / (x * y))];
}

const texts = new WeakMap<Instruction, string>();

export function siteOf({ owner, instruction }: Statement): Site {
  const { line, source } = instruction;
  const text = cached(texts, instruction, () =>
    printStatement(instruction).reduce((all, token) => all + token.text, ''),
  );
  return { function: owner.symbol.name, line, text, ...(source && { source }) };
}

export function addressIn({ space, name }: RegionPlan, offset: number): NonNullable<Problem['address']> {
  return { space, ...(name !== undefined && { name }), offset };
}

/** `shared tile+128` */
export function addressText({ space, name, offset }: NonNullable<Problem['address']>): string {
  if (name === undefined) return `${space} address ${offset < 0 ? '-' : ''}0x${Math.abs(offset).toString(16)}`;
  return `${space} ${name}${offset < 0 ? '' : '+'}${offset}`;
}

export class Problems {
  readonly found: Problem[] = [];
  hasRace = false;
  /** The place in the grid of each block that has started. */
  readonly blocks: Triple[] = [];
  private readonly known = new Map<ProblemKind, Map<number, Problem>>();

  constructor(
    private readonly statements: readonly Statement[],
    private readonly blockSize: Triple,
    private readonly warpsInBlock: number,
    private readonly stopsAtRace = false,
  ) {}

  party({ warp, lane, site }: Actor): Party {
    return {
      block: this.blocks[Math.floor(warp / this.warpsInBlock)]!,
      thread: coordinates(32 * (warp % this.warpsInBlock) + lane, this.blockSize),
      ...siteOf(this.statements[site]!),
    };
  }

  /** Counts a problem that these statements have had already. False means that it is new, and wants to be `add`ed. */
  repeats(kind: ProblemKind, site: number, otherSite = site): boolean {
    const problem = this.known.get(kind)?.get(site * this.statements.length + otherSite);
    if (problem) problem.count++;
    // The first race decides the status, so it is listed however long the list is.
    return problem !== undefined || (this.found.length >= MOST_PROBLEMS && (kind !== 'race' || this.hasRace));
  }

  add(kind: ProblemKind, message: string, actors: readonly Actor[], address?: Problem['address']): void {
    const threads = actors.map((actor) => this.party(actor));
    const problem = { kind, message, ...(address && { address }), threads, count: 1 };
    this.found.push(problem);
    this.hasRace ||= kind === 'race';
    if (this.hasRace && this.stopsAtRace) throw new Stop('race');
    const key = (actors[0]?.site ?? 0) * this.statements.length + (actors.at(-1)?.site ?? 0);
    this.known.set(kind, (this.known.get(kind) ?? new Map()).set(key, problem));
  }

  stop(kind: ProblemKind, message: string, actors: readonly Actor[], address?: Problem['address']): never {
    this.add(kind, message, actors, address);
    throw new Stop(ENDINGS[kind] ?? 'fault');
  }
}
