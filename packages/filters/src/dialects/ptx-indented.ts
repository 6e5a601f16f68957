import { type GoldenDocument, type GoldenLine, NO_MENTIONS, newDefinitions } from '../document.js';
import { classify } from '../gnu/classify.js';
import { removeLabels } from '../gnu/labels.js';
import { Fate, lineText, Trait } from '../gnu/listing.js';
import { trackPositions } from '../gnu/positions.js';
import { withoutComment } from '../gnu/ptx.js';
import { findUses } from '../gnu/uses.js';
import type { Settings } from '../options.js';
import { trimLine } from '../trim.js';

const VARIABLE = /^\s*(?:\.(?:visible|extern|weak|common)\s+)?\.(?:global|const|shared)\s/;
const EXTERNAL_FUNCTION = /^\s*\.extern\s+\.func\s/;
/** Keeps the output linear in the input, however deep the scopes. */
const MAX_INDENT = 256;

function braceBalance(code: string): number {
  return code.includes('{') || code.includes('}') ? code.split('{').length - code.split('}').length : 0;
}

/** Compiler Explorer's newer layout of PTX: tabs by brace depth, file names in full, and no label links. */
export function filterIndentedPtx(text: string, settings: Settings): GoldenDocument {
  const listing = classify(text, { ptx: true });
  const { count, traits } = listing;
  const fates = new Uint8Array(count);
  if (settings.labels) removeLabels(listing, findUses(listing, settings), fates);
  // Here a position outlasts a closing brace.
  const { all, current } = trackPositions({ ...listing, traits: traits.map((found) => found & ~Trait.BlockEnd) }, true);
  const sources = all.map((position) => position && { column: 0, ...position });

  const asm: GoldenLine[] = [];
  let depth = 0;
  let inExternalFunction = false;
  for (let line = 0; line < count; line++) {
    const found = traits[line]!;
    const raw = lineText(listing, line);
    const code = withoutComment(raw);
    const indent = Math.max(0, /^\s*\}/.test(code) ? depth - 1 : depth);
    depth = Math.max(0, depth + braceBalance(code));

    inExternalFunction ||= settings.library && EXTERNAL_FUNCTION.test(code);
    if (inExternalFunction) {
      inExternalFunction = !code.includes(';');
      continue;
    }
    if (fates[line] !== Fate.Kept || (settings.comments && found & (Trait.Comment | Trait.Empty))) continue;
    if (
      settings.directives &&
      found & Trait.Directive &&
      !(found & Trait.Code) &&
      !(indent === 0 && VARIABLE.test(code))
    )
      continue;

    let shown = settings.comments && code !== raw ? code.trimEnd() : raw;
    if (indent > 0 && !(found & Trait.Label)) shown = '\t'.repeat(Math.min(indent, MAX_INDENT)) + shown.trim();
    asm.push({
      text: settings.trim ? trimLine(shown) : shown,
      source: found & Trait.Instruction ? sources[current[line]!]! : null,
      labels: NO_MENTIONS,
    });
  }
  return { asm, labelDefinitions: newDefinitions(), languageId: 'ptx' };
}
