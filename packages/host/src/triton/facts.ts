// What two entries of a Triton cache differ in, beside their code.
import { type Both, both } from '@asmgold/base';
import type { FileDiff } from '@asmgold/diff';
import { withOptionChanges } from '../compare/option-changes.js';
import { hasSameBytes, type Pair } from '../compare/pair.js';
import { OPTIONS, ttirOf } from './entries.js';
import { type Metadata, metadataOf } from './metadata.js';

/** These go to ptxas or to the driver, so the same PTX does not make them churn. */
const BEYOND_THE_PTX = ['enable_fp_fusion', 'ptx_options', 'launch_cooperative_grid', 'launch_pdl'];
const NOTED = [...OPTIONS.filter((option) => !BEYOND_THE_PTX.includes(option)), 'shared', 'triton_version'];

const TTIR_NOTES = {
  same: 'the TTIR is the same, so no difference comes from the source',
  changed: "the TTIR differs: the source, its constants or Triton's front end changed",
};

/** `num_warps 4 to 8`, for each field that both sides have. */
function transitions(metadata: Both<Metadata>, fields: string[]): string[] {
  return fields.flatMap((field) => {
    const values = both((side) => metadata[side][field]);
    if (values.old === undefined || values.new === undefined || `${values.old}` === `${values.new}`) return [];
    return `${field} ${values.old} to ${values.new}`;
  });
}

export function withTritonFacts(diff: FileDiff, pair: Pair): FileDiff {
  const [old, now] = [metadataOf(pair.old), metadataOf(pair.new)];
  if (!old || !now) return diff;
  const [noted, decisive] = [NOTED, BEYOND_THE_PTX].map((fields) => transitions({ old, new: now }, fields).join(', '));
  const result = withOptionChanges(diff, { noted, decisive });

  const ttir = both((side) => ttirOf(pair[side]!));
  if (ttir.old !== null && ttir.new !== null) {
    result.ttir = ttir.old === ttir.new ? 'same' : 'changed';
    if (result.ttir === 'changed' || result.verdict !== 'identical') result.notes.push(TTIR_NOTES[result.ttir]);
  }
  const cubins = both((side) => pair[side]!.sibling?.('.cubin') ?? null);
  if (cubins.old && cubins.new && !hasSameBytes(cubins)) result.unseen = [...(diff.unseen ?? []), 'machine-code'];
  return result;
}
