import { type Both, both } from '@asmgold/base';

/** `topic: old to new`, unless what `read` finds is the same on both sides. */
export function change<Subject>(
  topic: string,
  sides: Both<Subject>,
  read: (subject: Subject) => string | number | undefined,
): string[] {
  const found = both((side) => read(sides[side]));
  return found.old === found.new ? [] : [`${topic}: ${found.old ?? 'none'} to ${found.new ?? 'none'}`];
}
