// What makes an item need a look, put so that the same change is the same cause wherever it occurs.
import type { Row, Segment } from '@asmgold/align';
import { numbering } from '@asmgold/base';
import type { FileDiff, ItemDiff } from '@asmgold/diff';
import { assumptionsOf } from './evidence.js';
import { describeChanges } from './explain.js';
import { fileTitle, isOneSided, itemsOf, markedRows, needsLook } from './items.js';
import { asWritten, demangleWithin, labelOf, templateOf } from './names.js';
import type { RenderOptions } from './options.js';
import { type Edit, editsIn, isRenumberable, operationOf, swapsRegister } from './repeated-edits.js';
import { withPartnersAdjacent } from './shown-hunk.js';

export interface Cause {
  /** Equal for the same change. */
  key: string;
  /** `gained a last parameter, .u64`, `red to atom`. */
  title: string;
  /** A `reason` is one of the item's sentences; an `edit` is made to single statements; `code` is any other change. */
  kind: 'reason' | 'edit' | 'code' | 'witness';
}

const isTelling = (segment: Segment) => segment.differs && !isRenumberable(segment) && /[^\s,]/.test(segment.text);

function editCause(edit: Edit): Cause {
  const key = edit.map(({ segments, why }) => [
    why,
    segments.flatMap((it) => (isTelling(it) || it.role === 'opcode' ? it.text : [])),
  ]);
  const [from, to] = edit.map((row) => {
    const operands = row.segments.filter((it) => isTelling(it) && it.role !== 'opcode' && it.role !== 'modifier');
    return [operationOf(row), ...operands.map(({ text }) => text)].join(' ');
  });
  return { key: JSON.stringify(key), title: `${from} to ${to}`, kind: 'edit' };
}

/**
 * Equal for two items whose marked statements are the same up to register and label names. Instances of one template
 * differ in their types and offsets anyway, so there an edited statement counts by its opcode and the edit alone.
 */
function codeKey(item: ItemDiff, rows: Row[], { demangle = asWritten }: RenderOptions): string {
  const template = templateOf(demangle(item.name));
  const swaps = swapsRegister(rows);
  const numberOf = numbering<string>();
  const spell = (segment: Segment) => {
    if (isRenumberable(segment)) return numberOf(segment.text);
    return segment.local ? segment.text.replace(item.name, '') : segment.text;
  };
  const statements = rows.map(({ mark, segments }) => {
    const edits = segments.filter(({ differs }) => differs);
    const byEditAlone = template !== undefined && edits.length > 0 && !(swaps && edits.some(isRenumberable));
    return [mark, segments.filter((each) => !byEditAlone || each.differs || each.role === 'opcode').map(spell)];
  });
  // That a register was swapped for another says too little, unless it is the same function.
  return JSON.stringify([template ?? (swaps ? item.name : undefined), statements]);
}

function codeCauses(item: ItemDiff, options: RenderOptions): Cause[] {
  const hasReason = item.reasons.some(({ kind }) => kind === 'interface');
  const inBody = (rows: Row[]) => rows.filter(({ inHeader }) => !inHeader || !hasReason);
  const rows = inBody(markedRows(item.hunks));
  if (rows.length === 0) return [];
  const edits = item.hunks.flatMap((hunk) => editsIn(withPartnersAdjacent(inBody(hunk.rows))));
  if (2 * edits.length === rows.length) return edits.map(editCause);
  const title = `the code of ${labelOf(item, 60, options)}`;
  const changes = describeChanges(item.hunks, options);
  return [{ key: codeKey(item, rows, options), title: changes ? `${title} (${changes})` : title, kind: 'code' }];
}

/** The sentences that say why an item is changed, other than where its code differs. */
export function reasonCauses(item: ItemDiff, { demangle = asWritten }: RenderOptions): Cause[] {
  const hasLines = item.hunks.length > 0;
  const reasons = item.reasons.filter((it) =>
    it.kind === 'code' ? it.sole || !hasLines : it.kind !== 'budget' || !hasLines,
  );
  const sentences = new Set([...reasons.map(({ detail }) => detail), ...assumptionsOf(item)]);
  return Array.from(sentences, (key) => ({ key, title: demangleWithin(key, demangle), kind: 'reason' }));
}

export function causesOfItem(item: ItemDiff, file: FileDiff, options: RenderOptions): Cause[] {
  const own = (what: string): Cause[] => [
    {
      key: JSON.stringify([file.old, file.new, item.module, item.name]),
      title: `${labelOf(item, 60, options)} ${what}`,
      kind: 'code',
    },
  ];
  if (isOneSided(item)) return own(`is ${item.verdict}`);
  const causes = [...reasonCauses(item, options), ...codeCauses(item, options)];
  // Each witness is a matter of its own, and so is a change of which no line is known.
  const isUnseen =
    item.hunks.length === 0 && item.reasons.some((it) => it.kind === 'budget' || (it.kind === 'code' && !it.sole));
  if (item.behaviour?.kind === 'differs') causes.push({ ...own('differs')[0]!, kind: 'witness' });
  else if (isUnseen) causes.push(...own('is changed'));
  return [...new Map(causes.map((cause) => [cause.key, cause])).values()];
}

/** Why a file needs a look, each cause once. Someone who accepts them all has accepted the file. */
export function causesOf(file: FileDiff, options: RenderOptions = {}): Cause[] {
  const causes = itemsOf(file)
    .filter((item) => needsLook(item, options))
    .flatMap((item): Cause[] => {
      const found = causesOfItem(item, file, options);
      return found.length > 0 ? found : [{ key: item.verdict, title: `${item.verdict} code`, kind: 'reason' }];
    });
  if (causes.length > 0 || file.verdict !== 'changed') return [...new Map(causes.map((it) => [it.key, it])).values()];
  return [{ key: fileTitle(file), title: `${fileTitle(file)} is changed`, kind: 'code' }];
}
