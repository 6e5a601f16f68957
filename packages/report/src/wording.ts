// The phrases that text and markdown share for entries, once it is known what else the report says.
import { counted, groupBy, listed } from '@asmgold/base';
import type { FileDiff } from '@asmgold/diff';
import { assumptionsOf, countChanges, countsOf } from './evidence.js';
import { describeChanges, factsOf } from './explain.js';
import type { Fact } from './fact.js';
import type { Located } from './items.js';
import { labeller } from './labels.js';
import type { RenderOptions } from './options.js';
import type { Entry, Outline, Repeated } from './outline.js';
import { describeCost } from './ptxas.js';

const MOST_PLACES = 5;
const MOST_TITLES = 2;

export const pathOf = (file: FileDiff): string => (file.new ?? file.old)!;

/** Names a file by its last part where that tells it from the others. */
export function fileNamer(files: readonly FileDiff[]): (file: FileDiff) => string {
  const lastPart = (file: FileDiff) => pathOf(file).split('/').at(-1)!;
  const namesakes = groupBy(files, lastPart);
  return (file) => (namesakes.get(lastPart(file))!.length === 1 ? lastPart(file) : pathOf(file));
}

export class Wording {
  readonly fileName: (file: FileDiff) => string;
  readonly shortName;
  private readonly saidOnce: Set<string>;

  constructor(
    files: readonly FileDiff[],
    { entries, repeated }: Outline,
    private readonly options: RenderOptions,
  ) {
    this.fileName = fileNamer(files);
    const items = entries.flatMap((entry) => [entry, ...entry.repeats]).map(({ item }) => item);
    this.shortName = labeller(items, 50, options);
    this.saidOnce = new Set(repeated.map(({ cause }) => cause.title));
  }

  /** Without what is said once for many. */
  facts(entry: Entry): Fact[] {
    return factsOf(entry, this.options).filter(({ text }) => !this.saidOnce.has(text));
  }

  /** For an entry that takes one line: what is its own, and what it costs. */
  gist({ item, causes }: Entry): string {
    const { behaviour, census, hunks } = item;
    const own = causes.filter(({ title }) => !this.saidOnce.has(title));
    const sentences = own.filter(({ kind }) => kind === 'reason' || kind === 'dependency').map(({ title }) => title);
    const assumed = assumptionsOf(item);
    const counts = countsOf(behaviour);
    const costs = counts ? countChanges(counts) : [];
    // A proof's reasons say what differs, and many titles are read better at their hunks.
    const hasTitles =
      behaviour?.kind !== 'proved' && own.length > 0 && hunks.flatMap(({ changes }) => changes).length <= MOST_TITLES;
    const parts = [
      behaviour && 'runs' in behaviour && counted(behaviour.runs, 'launch'),
      ...sentences.filter((sentence) => !assumed.includes(sentence)),
      census?.appeared[0] && `finding appeared: ${census.appeared[0].observed}`,
      ...describeCost(item.ptxas),
      costs.length > 0 && `when run: ${costs.join(', ')}`,
      hasTitles && describeChanges(hunks, this.options),
      ...sentences.filter((sentence) => assumed.includes(sentence)),
    ].filter(Boolean);
    return parts.join('; ') || (own.length < causes.length ? 'see "in several places"' : '');
  }

  /** `a, b (other.ptx) and 3 more`. A file is named where it is not `home`, or where the name alone would not do. */
  places(places: readonly Located[], home: FileDiff | undefined, code: (text: string) => string = String): string {
    const namesakes = groupBy(places, ({ item }) => item.name);
    const names = places.map(({ file, item }) => {
      const needsFile = home ? file !== home : namesakes.get(item.name)!.length > 1;
      return code(this.shortName(item)) + (needsFile ? ` (${code(this.fileName(file))})` : '');
    });
    return listed(names, MOST_PLACES);
  }

  /** `in 25 kernels: a, b and 23 more` */
  spread({ places }: Repeated, code?: (text: string) => string): string {
    const kinds = new Set(places.map(({ item }) => item.kind));
    const noun = kinds.size === 1 ? [...kinds][0]! : places.every(({ item }) => item.behaviour) ? 'function' : 'item';
    return `in ${counted(places.length, noun)}: ${this.places(places, undefined, code)}`;
  }
}
