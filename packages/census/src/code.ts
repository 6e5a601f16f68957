import type { Instruction, PtxFunction } from '@asmgold/ptx';

/** A statement as the diff's readers give it. Joined, its tokens are its text. */
export interface Statement {
  line: number;
  tokens: readonly { text: string; role: string; quiet?: boolean }[];
}

/** One function's body: PTX as syntax, any other language as tokens. */
export type Code = { ptx: PtxFunction } | { ptx?: undefined; language: string; body: readonly Statement[] };

export const instructionsOf = ({ body = [] }: PtxFunction): Instruction[] =>
  body.filter((statement) => statement.kind === 'instruction');

export const textOf = ({ tokens }: Statement): string => tokens.map(({ text, quiet }) => (quiet ? '' : text)).join('');
