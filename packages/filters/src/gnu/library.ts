import type { Settings } from '../options.js';
import { isMainSource, ownSourcesAmong } from '../source-files.js';
import { isLiveDefinition } from './labels.js';
import { Fate, type Fates, type Listing, Trait } from './listing.js';
import type { Positions } from './positions.js';

/** The compilers that Compiler Explorer builds name themselves so, and take their headers from its folder. */
const SITES_COMPILER =
  /^[ \t]*\.(?:ident[ \t]+"GCC: \((?:GCC|Compiler)-Explorer-Build|file[ \t]+\d+[ \t]+"\/opt\/compiler-explorer\/)/m;

/**
 * On Compiler Explorer only the editor's file is the user's, so its goldens hold a listing of `/tmp/foo.cc` with no code.
 * Its compilers also run elsewhere, so this takes in no more than that listing's form: gcc before DWARF 5, given an
 * absolute path, names the unit `foo.cc`, its file 1 `/tmp/foo.cc`, and has no file 0.
 */
function isSiteListingOfOtherFile(text: string): boolean {
  const unit = /^\s*\.file\s+"([^"\n]+)"/.exec(text)?.[1];
  const first = /^[ \t]*\.file[ \t]+(\d+)[ \t]+"(\/[^"\n]+)"(.*)/m.exec(text);
  return (
    unit !== undefined &&
    first?.[1] === '1' &&
    first[2]!.endsWith(`/${unit}`) &&
    first[3] === '' &&
    !text.includes('.file 0') &&
    SITES_COMPILER.test(text)
  );
}

/** For each position, whether it is in the user's own code. */
function ownPositions({ text }: Listing, { all, paths }: Positions, { warn }: Settings): boolean[] {
  let own = ownSourcesAmong(paths.filter((path) => path !== undefined));
  if (![...own].some(isMainSource) && isSiteListingOfOtherFile(text)) {
    own = new Set();
    warn(
      "'library' takes all code for a library's here, as Compiler Explorer does; compile with -gdwarf-5 or a relative path",
    );
  }
  return all.map((position, index) => position !== null && (paths[index] === undefined || own.has(paths[index])));
}

/** For each line, whether a position in the user's code starts between it and the end of its block. */
function ownCodeAhead({ count, traits }: Listing, { current }: Positions, own: boolean[]): Uint8Array {
  const ahead = new Uint8Array(count + 1);
  for (let line = count - 1; line >= 0; line--) {
    if (traits[line]! & Trait.BlockEnd) continue;
    const isNew = current[line] !== (current[line - 1] ?? 0);
    ahead[line] = isNew && own[current[line]!] ? 1 : ahead[line + 1]!;
  }
  return ahead;
}

/** The `library` filter: removes functions that hold none of the user's code. */
export function removeLibrary(
  listing: Listing,
  used: Uint8Array,
  positions: Positions,
  fates: Fates,
  settings: Settings,
): void {
  const { count, traits, ptxFrom } = listing;
  const own = ownPositions(listing, positions, settings);
  const ahead = ownCodeAhead(listing, positions, own);
  const shown: number[] = [];
  let ownCodeSeen = false;
  let ownCodeComing = false;
  let stretch: 'none' | 'kept' | 'removed' = 'none';

  /** A stretch goes if it has a label to itself. Anything else before it makes it part of a function that stays. */
  function enterStretch(): 'kept' | 'removed' {
    const last = shown.at(-1);
    if (last === undefined) return 'removed';
    if (!(traits[last]! & Trait.Label)) return 'kept';
    fates[shown.pop()!] = Fate.TakenBack;
    return 'removed';
  }

  for (let line = 0; line < count; line++) {
    const found = traits[line]!;
    if (found & Trait.Empty) {
      if (shown.length > 0) shown.push(line);
      continue;
    }
    const position = positions.all[positions.current[line]!];
    if (found & Trait.BlockEnd) ownCodeSeen = false;
    else if (own[positions.current[line]!]) ownCodeSeen = true;

    if (!position || ownCodeSeen || ownCodeComing) stretch = 'none';
    else if (stretch === 'none') stretch = enterStretch();

    if (stretch === 'removed') fates[line] = Fate.Library;
    if (fates[line] !== Fate.Kept) continue;
    shown.push(line);
    if (line < ptxFrom && !(found & Trait.Alias) && isLiveDefinition(listing, used, line))
      ownCodeComing = ahead[line] === 1;
  }
}
