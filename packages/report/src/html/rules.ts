/** What each family of the prover's rules sees through. docs/verdicts.md has the same table. */
export const RULE_MEANINGS = new Map(
  Object.entries({
    'bits, not types': 'The same bits under another type, as ld.f32 against ld.b32',
    'integer linear form': 'Integer sums and products written another way, as shl and add against mad',
    comparisons: 'The same test written another way, as x > 4 against x >= 5',
    'known bits': 'What follows from a value’s range, as sign against zero extension of %tid.x',
    division: 'A division by a constant against a multiplication, and a remainder against its quotient',
    'bit fields': 'Shifts and masks against bfe, bfi and prmt',
    'bitwise logic': 'Rearranged and, or and xor; or of disjoint bits against add',
    'choices of constants': 'Arithmetic before a select or after it',
    floats: 'Mirrored comparisons and commuted operands, which give the same bits',
    'disjoint stores': 'Stores to different places, in another order',
    'shared addresses': 'The same shared address in 32 or 64 bits',
    calls: 'Arguments written in another order',
    'induction variables': 'A loop that counts another way, as a pointer against an index',
  }),
);
