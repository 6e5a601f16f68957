import type { Token } from '../view.js';

const PREFIX = /^(?:lock|rep(?:n?[ez])?|notrack|bnd|data16|[cdefgs]s)$/;

/** For a CPU instruction: its first word is the operation, after any x86 prefixes. */
export function markMnemonic(tokens: Token[]): Token[] {
  let at = 0;
  for (; PREFIX.test(tokens[at]!.text) && tokens[at + 1]?.text === ' ' && tokens[at + 2]; at += 2) {
    tokens[at] = { text: tokens[at]!.text, role: 'modifier' };
  }
  if (tokens[at]!.role === 'plain') tokens[at] = { text: tokens[at]!.text, role: 'opcode' };
  return tokens;
}
