import type { Both } from '@asmgold/base';
import type { Item, PtxItem } from '@asmgold/languages';
import type { PtxModule } from '@asmgold/ptx';
import type { Behaviour } from '@asmgold/witness';
import type { Judgement } from './judge.js';
import type { DiffOptions } from './options.js';
import type { Pair } from './pairing.js';
import type { References } from './references.js';

/** The executor is not wired in yet, so no function gets an answer from runs. */
export function runFunctions(
  _modules: Both<PtxModule>,
  _functions: Both<PtxItem>[],
  _judgements: Map<Pair<Item>, Judgement>,
  _references: References,
  _options: DiffOptions,
): Map<Pair<Item>, Behaviour> {
  return new Map();
}
