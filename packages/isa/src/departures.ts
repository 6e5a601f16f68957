// Where ptxas is known to compute something other than the manual says, and we cannot say what.
import type { Decoded } from './decode.js';
import { forEachName } from './instruction.js';
import { dataType, isInteger } from './types.js';

/** The manual stores the low bits of a wider register. Where the type or the register is a float's, ptxas may convert. */
export function isNarrowFloatStore({ semantics, types: [, type], sources: [, source] }: Decoded): boolean {
  let isNarrow = false;
  if (semantics.opcode !== 'st' || type === undefined || source === undefined) return false;
  forEachName(source, ({ symbol: { declaration } }) => {
    const held = declaration?.space === 'reg' ? dataType(declaration.type)! : type;
    isNarrow ||= held.width > type.width && (type.kind === 'float' || held.kind === 'float');
  });
  return isNarrow;
}

export function departureOf(decoded: Decoded): string | undefined {
  const { opcode, types } = decoded.semantics;
  const [first] = decoded.sources;
  const negates =
    opcode === 'neg' || opcode === 'abs' || (opcode === 'sub' && first?.kind === 'integer' && first.value === 0n);
  const isShortNegation = negates && types[0]?.width === 16 && isInteger(types[0]);
  if (isShortNegation) return 'an integer of 16 bits is negated';
  return isNarrowFloatStore(decoded) ? 'a float is stored from a wider register' : undefined;
}
