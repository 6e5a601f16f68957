import type { Row } from '@asmgold/align';

/** A sentence under an item's heading. */
export interface Fact {
  text: string;
  /** A statement or a command, which ends the sentence. */
  code?: string;
  /** The statement that it speaks of. */
  at?: Pick<Row, 'oldLine' | 'newLine'>;
  /** It gives the behaviour, and stands out. */
  leads?: boolean;
}

export const factText = ({ text, code }: Fact): string => (code === undefined ? text : `${text} ${code}`);
