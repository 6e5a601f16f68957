import { textOf } from '../characters.js';
import type { LazyDocument } from '../document.js';
import type { Settings } from '../options.js';
import { classify, type Syntax } from './classify.js';
import { cutBlockComments, removeComments } from './comments.js';
import { removeDirectives } from './directives.js';
import { removeLabels } from './labels.js';
import { removeLibrary } from './library.js';
import { writeDocument } from './output.js';
import { trackPositions } from './positions.js';
import { findUses } from './uses.js';

/** Filters assembler source: classifies its lines once, then runs each filter as a pass over them. */
export function filterGnu(text: string, settings: Settings, syntax: Syntax = {}): LazyDocument {
  const { shared, dontMaskFilenames, directives } = settings;
  const source = settings.comments ? shared('cut', () => cutBlockComments(text)) : text;
  // Where there was no block comment to cut, the two sources are one.
  const { length } = source;
  const listing = shared(`listing ${length}`, () => classify(source, syntax));
  const positions = shared(`positions ${length} ${dontMaskFilenames}`, () =>
    trackPositions(listing, dontMaskFilenames),
  );
  const removers = directives ? 'directives' : settings.labels;
  const used = shared(`uses ${length} ${removers}`, () => findUses(listing, settings));

  const fates = new Uint8Array(listing.count);
  if (settings.comments) removeComments(listing, fates);
  if (settings.labels) removeLabels(listing, used, fates);
  if (settings.directives) removeDirectives(listing, used, fates);
  if (settings.library) {
    removeLibrary(listing, used, positions, fates, settings);
    // The labels that went with the library no longer hold the data after it.
    if (settings.directives) removeDirectives(listing, used, fates);
  }
  const outcome = `document ${length} ${dontMaskFilenames} ${removers} ${settings.trim} ${textOf(fates)}`;
  return shared(outcome, () => writeDocument(listing, used, positions, fates, settings.trim));
}
