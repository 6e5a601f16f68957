// The sentences under an item's heading. Text, markdown and html all show these, so a new fact is added here once.
import type { Hunk } from '@asmgold/align';
import { groupBy } from '@asmgold/base';
import type { ItemDiff, Reason } from '@asmgold/diff';
import { describeCensus } from './census.js';
import { assumptionsOf, evidenceOf } from './evidence.js';
import type { Fact } from './fact.js';
import type { Located } from './items.js';
import { asWritten, demangleWithin, shorten } from './names.js';
import type { RenderOptions } from './options.js';
import { describeCost } from './ptxas.js';

const MOST_CHANGES = 4;

function describeReason(reason: Reason): string {
  if (reason.kind !== 'code') return reason.detail;
  if (reason.oldLine && reason.oldLine === reason.newLine) return `${reason.detail} (line ${reason.oldLine})`;
  const places = [reason.oldLine && `old line ${reason.oldLine}`, reason.newLine && `new line ${reason.newLine}`];
  const place = places.filter(Boolean).join(', ');
  return place === '' ? reason.detail : `${reason.detail} (${place})`;
}

function reasonFacts(item: ItemDiff, { verbose, demangle = asWritten }: RenderOptions): Fact[] {
  const { name, oldName, hunks, behaviour } = item;
  // A lone hunk shows well enough where the sides part, and so does what runs found.
  const isPlain = hunks.length === 1 || (behaviour !== undefined && behaviour.kind !== 'unknown');
  const reasons = item.reasons.filter((it) => verbose || it.kind !== 'code' || it.sole || !isPlain);
  const facts = reasons.map((reason): Fact => {
    const text = demangleWithin(describeReason(reason), demangle);
    const isPlaced = reason.kind === 'code' && (reason.oldLine ?? reason.newLine) !== undefined;
    return isPlaced ? { text, at: { oldLine: reason.oldLine, newLine: reason.newLine } } : { text };
  });
  if (oldName !== undefined && !reasons.some(({ detail }) => detail.endsWith(` ${oldName}`))) {
    // Rust's hashes vanish in demangling, and with them the difference.
    facts.unshift({ text: `was ${demangle(oldName) === demangle(name) ? oldName : shorten(demangle(oldName), 200)}` });
  }
  const inherited = assumptionsOf(item).filter((text) => !reasons.some(({ detail }) => detail === text));
  return facts.concat(inherited.map((text) => ({ text })));
}

/** What the item does now, why it has its verdict, and what it costs. */
export function factsOf({ file, item }: Located, options: RenderOptions): Fact[] {
  // Beside a wrong result, counts would only put off the hunks.
  const isWrong = item.behaviour?.kind === 'differs' && !options.verbose;
  const census = item.census && isWrong ? { ...item.census, counts: [] } : item.census;
  const rules = item.rules.length > 0 ? [`rules used: ${item.rules.join('; ')}`] : [];
  const rest = rules
    .concat(describeCost(item.ptxas, options.verbose), describeCensus(census, options.verbose))
    .map((text) => ({ text }));
  const evidence = evidenceOf(item, file).map((fact) => ({
    ...fact,
    text: demangleWithin(fact.text, options.demangle ?? asWritten),
  }));
  return [...evidence, ...reasonFacts(item, options), ...rest];
}

/** The changes that hunks name: `rounding: .rn to .rz`. Of many, those on one topic are only counted, and go last. */
export function describeChanges(hunks: readonly Hunk[], { demangle = asWritten }: RenderOptions): string {
  const changes = [...new Set(hunks.flatMap((hunk) => hunk.changes))];
  const topics = groupBy(changes, (change) => (changes.length > MOST_CHANGES ? change.split(': ', 1)[0] : change));
  const phrases = [...topics]
    .sort(([, a], [, b]) => a.length - b.length)
    .map(([topic, all]) => (all.length === 1 ? all[0] : `${topic}: ${all.length} changes`));
  return demangleWithin(phrases.join('; '), demangle);
}
