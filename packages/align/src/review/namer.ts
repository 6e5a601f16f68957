import type { Local } from '@asmgold/languages';
import type { Alignment } from '../alignment.js';

function oldNamesOf({ listing }: Alignment): Set<string> {
  const names = new Set<string>();
  listing.forEach(({ mark, statement: { tokens } }) => {
    if (mark !== '+')
      for (let at = 0; at < tokens.length; at++) if (tokens[at]!.local) names.add(tokens[at]!.local!.name);
  });
  return names;
}

/** Names every local of the new side: as the old side does, or else in a way that the old side does not. */
export function namer(alignment: Alignment): (local: Local) => string {
  const names = new Map<Local, string>();
  const counters = new Map<string, number>();
  let taken: Set<string> | undefined;
  return (local) => {
    let name = alignment.oldLocals.get(local)?.name ?? names.get(local);
    if (name !== undefined) return name;
    taken ??= oldNamesOf(alignment);
    name = local.name;
    const prefix = name.replace(/\d{1,9}$/, '');
    let number = counters.get(prefix) ?? 1;
    while (taken.has(name)) name = `${prefix}${number++}`;
    counters.set(prefix, number);
    taken.add(name);
    names.set(local, name);
    return name;
  };
}
