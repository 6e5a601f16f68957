// The functions that generated code can call. Every module numbers them alike.
import { type Code, call, F64, I32, type Signature } from '../wasm/encoder.js';
import { type Word, word } from '../wasm/words.js';

export const SIGNATURE = { float: 0, stage: 1, routine: 2 };

export const SIGNATURES: Signature[] = [
  { parameters: [I32, F64, F64, F64], results: [F64] },
  { parameters: [I32, I32, I32, I32, I32, I32], results: [I32] },
  { parameters: [I32, I32, I32], results: [] },
];

export const STAGE_PARAMETERS = 6;

/** The engine compiles a wrapper for each kind of call into JavaScript, so all but the first have one signature. */
export const FUNCTION = { float: 0, host: 1, locate: 2, read: 3, write: 4, count: 5, readQuickly: 6, writeQuickly: 7 };

/** What the core asks of the host, when the quick way does not do. Each gives a word. */
export interface Host {
  /** Gives the lane's page, or else ends the run. */
  findPage(lane: number, size: number, detail: number, isGlobal: number, actor: number): number;
  /** Makes the page's cells small enough, and gives it stamps. */
  prepare(page: number, size: number, detail: number): number;
  beginSegment(): number;
  /** If the lane's clock covers that access, gives the lanes that have the same clock. Otherwise gives none. */
  knows(lane: number, segment: number, otherLane: number): number;
  race(page: number, cell: number, segment: number, earlier: number, later: number): number;
  unwritten(page: number, cell: number, detail: number): number;
}

export const QUESTIONS = ['findPage', 'prepare', 'beginSegment', 'knows', 'race', 'unwritten'] as const;

export function callStage(name: Exclude<keyof typeof FUNCTION, 'float'>, ...values: Word[]): Code[] {
  return [call(FUNCTION[name], ...Array.from({ length: STAGE_PARAMETERS }, (_, at) => word(values[at] ?? 0)))];
}

export const ask = (question: keyof Host, ...values: Word[]): Code[] =>
  callStage('host', QUESTIONS.indexOf(question), ...values);
