// What makes an item need a look, put so that the same change is the same cause wherever it occurs.
import type { Row, Segment } from '@asmgold/align';
import { numbering } from '@asmgold/base';
import { type FileDiff, type ItemDiff, isChange } from '@asmgold/diff';
import { assumptionsOf } from './evidence.js';
import { describeChanges } from './explain.js';
import { fileTitle, hasChangedItem, isOneSided, itemsOf, type Located, markedRows, needsLook } from './items.js';
import { asWritten, demangleWithin, labelOf, templateOf } from './names.js';
import type { RenderOptions } from './options.js';
import { type Edit, editsIn, isRenumberable, operationOf, swapsRegister } from './repeated-edits.js';
import { withPartnersAdjacent } from './shown-hunk.js';

export interface Cause {
  /** Equal for the same change. */
  key: string;
  /** `gained a last parameter, .u64`, `red to atom`. */
  title: string;
  /**
   * A `reason` or a `dependency` is one of the item's sentences. An `edit` is made to single statements, and `code` is
   * any other change of them. A `witness` is never the same as another.
   */
  kind: 'reason' | 'dependency' | 'edit' | 'code' | 'witness';
}

const isTelling = (segment: Segment) => segment.differs && !isRenumberable(segment) && /[^\s,]/.test(segment.text);

function editCause(edit: Edit): Cause {
  const key = edit.map(({ segments, why }) => [
    why,
    segments.filter((it) => it.role === 'opcode' || isTelling(it)).map(({ text }) => text),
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
function reasonCauses(item: ItemDiff, { demangle = asWritten }: RenderOptions): Cause[] {
  const reasons = item.reasons.filter((it) => (it.kind === 'code' ? it.sole : it.kind !== 'budget'));
  const sentences = [...reasons, ...assumptionsOf(item).map((detail) => ({ kind: 'assumption', detail }))];
  return sentences.map(({ kind, detail }) => ({
    key: detail,
    title: demangleWithin(detail, demangle),
    kind: kind === 'dependency' ? kind : 'reason',
  }));
}

const distinct = (causes: Cause[]) => [...new Map(causes.map((cause) => [cause.key, cause])).values()];

export function causesOfItem({ file, item }: Located, options: RenderOptions): Cause[] {
  const own = (kind: Cause['kind'], what: string): Cause => ({
    key: JSON.stringify([file.old, file.new, item.module, item.name, kind]),
    title: `${labelOf(item, 60, options)} ${what}`,
    kind,
  });
  if (isOneSided(item)) return [own('code', `is ${item.verdict}`)];
  const code = codeCauses(item, options);
  const causes = [...reasonCauses(item, options), ...code];
  const hasOtherCode = item.reasons.some((it) => it.kind === 'budget' || (it.kind === 'code' && !it.sole));
  // Without its lines, a change cannot be known to be the same as another.
  if (isChange(item.verdict) && (causes.length === 0 || (hasOtherCode && code.length === 0)))
    causes.push(own('code', 'is changed'));
  if (item.behaviour?.kind === 'differs') causes.push(own('witness', 'differs'));
  return distinct(causes);
}

/** Why a file needs a look, each cause once. Someone who accepts them all has accepted the file. */
export function causesOf(file: FileDiff, options: RenderOptions = {}): Cause[] {
  const causes = itemsOf(file)
    .filter((item) => needsLook(item, options))
    .flatMap((item): Cause[] => {
      if (!isChange(item.verdict)) return [{ key: item.verdict, title: `${item.verdict} code`, kind: 'reason' }];
      return causesOfItem({ file, item }, options).filter(({ kind }) => kind !== 'dependency');
    });
  const isUnexplained = file.verdict === 'changed' && !hasChangedItem(file);
  const title = `${fileTitle(file)} is changed`;
  return distinct(isUnexplained ? [...causes, { key: title, title, kind: 'code' }] : causes);
}
