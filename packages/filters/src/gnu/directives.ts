import { isLiveDefinition } from './labels.js';
import { Fate, type Fates, type Listing, Trait } from './listing.js';

/** The `directives` filter: removes directives, but for code and for the data that a live label holds. */
export function removeDirectives(listing: Listing, used: Uint8Array, fates: Fates): void {
  const { count, traits } = listing;
  let underLabel = false;
  for (let line = 0; line < count; line++) {
    const found = traits[line]!;
    if (found & (Trait.BlockEnd | Trait.SourceEnd)) underLabel = false;
    if (fates[line] === Fate.Library) continue;
    if (found & Trait.Definition) {
      if (fates[line] === Fate.UnusedLabel) underLabel = false;
      else if (!(found & Trait.Alias) && isLiveDefinition(listing, used, line)) underLabel = true;
    } else if (found & Trait.IndentedLabel && used[listing.defines[line]!]) underLabel = true;
    else if (found & Trait.Directive && !(found & Trait.Code)) {
      fates[line] = found & Trait.Data && underLabel ? Fate.Kept : Fate.Directive;
    }
  }
}
