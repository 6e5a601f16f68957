import { type Both, both } from '@asmgold/base';
import * as v from 'valibot';

const listingSchema = v.object({
  asm: v.array(v.looseObject({ text: v.string(), source: v.optional(v.unknown()), labels: v.optional(v.unknown()) })),
  labelDefinitions: v.optional(v.unknown()),
});

/** A filtered golden. The user's own filter may leave out everything but `text`. */
export type Listing = v.InferOutput<typeof listingSchema>;

function parseListing(json: string): Listing | undefined {
  try {
    const listing: unknown = JSON.parse(json);
    return v.is(listingSchema, listing) ? listing : undefined;
  } catch {
    return undefined;
  }
}

/** A user's filter may give plain text. */
export function asListing(text: string): Listing {
  const lines = () => text.split('\n').slice(0, -1);
  return parseListing(text) ?? { asm: lines().map((line) => ({ text: line })) };
}

export function listingText({ asm }: Listing): string {
  return asm.map((line) => `${line.text}\n`).join('');
}

function inWords(value: unknown): string {
  return JSON.stringify(value ?? null)
    .replaceAll('"', '')
    .replaceAll(',', ', ')
    .replaceAll(':', ' ');
}

function differ(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}

/** The keys, such as `source`, in which two listings of the same text differ. */
export function differingKeys(listings: Both<Listing>): string[] {
  const keys = new Set<string>();
  for (const [index, line] of listings.old.asm.entries()) {
    const other = listings.new.asm[index]!;
    for (const key of Object.keys({ ...line, ...other })) if (differ(line[key], other[key])) keys.add(key);
  }
  if (differ(listings.old.labelDefinitions, listings.new.labelDefinitions)) keys.add('labelDefinitions');
  return [...keys];
}

/** The assembly, with the values of `keys` beside each line. */
export function annotatedText({ asm, labelDefinitions }: Listing, keys: string[]): string {
  const lineKeys = keys.filter((key) => key !== 'labelDefinitions');
  const lines = asm.map((line) => {
    const notes = lineKeys.map((key) => `${key}: ${inWords(line[key])}`);
    return `${line.text.padEnd(48)}  ${notes.join('; ')}`.trimEnd();
  });
  if (lineKeys.length < keys.length) {
    for (const [name, line] of Object.entries(labelDefinitions ?? {})) lines.push(`${name} is defined on line ${line}`);
  }
  return `${lines.join('\n')}\n`;
}

/** Whether two listings differ at most as they do when a commit hook has trimmed the input of one. */
export function areAlikeButForTrimming(texts: Both<string>): boolean {
  if (texts.old === texts.new) return true;
  const trimmed = both((side) => {
    const { asm, ...rest } = asListing(texts[side]);
    const lines = asm.map((line) => ({ ...line, text: line.text.trimEnd() }));
    return { ...rest, asm: lines.slice(0, lines.findLastIndex(({ text }) => text !== '') + 1) };
  });
  return !differ(trimmed.old, trimmed.new);
}
