// The facts about one item by itself, before what it refers to is taken into account.
import { align, type Hunk, reviewHunks, wholeHunks } from '@asmgold/align';
import { type Both, both } from '@asmgold/base';
import { type CensusDiff, compareCensus, type Evaluations } from '@asmgold/census';
import {
  type Item,
  isFunction,
  isSameAsWritten,
  type KeyOf,
  type Language,
  Renaming,
  textOf,
} from '@asmgold/languages';
import type { Proof } from '@asmgold/prove';
import { codeOf } from './census.js';
import { type Facts, factsOf } from './facts.js';
import { compareInterfaces, hasNewName } from './interface.js';
import type { Pair } from './pairing.js';
import type { Reason } from './result.js';
import { isChange, verdictOf } from './verdict.js';

export interface JudgeContext {
  language: Language;
  keyOf: KeyOf;
  isSameText(items: Both<Item>): boolean;
  proofBudget: number | undefined;
  beforeAnalysis?(name: string, statements: number): void;
  wantsHunks: boolean;
  wantsCensus: boolean;
}

export interface Judgement {
  pair: Pair<Item>;
  facts: Facts;
  hunks: Hunk[];
  census?: CensusDiff;
}

function partingReason(items: Both<Item>, index: number, proof: Proof | undefined, context: JudgeContext): Reason {
  const sole = context.language.soleDifference?.(items, context.keyOf);
  if (sole !== undefined) return { kind: 'code', detail: sole, sole: true };
  if (proof?.outcome === 'budget') return { kind: 'budget', detail: proof.detail };
  const unproved = proof?.outcome === 'unproved' ? proof : undefined;
  const lineOf = (item: Item) => item.body[index]?.line ?? item.lines[1];
  return {
    kind: 'code',
    detail: unproved?.detail ?? (isFunction(items.old) ? 'its statements differ' : 'its definition differs'),
    oldLine: unproved?.oldLine ?? lineOf(items.old),
    newLine: unproved?.newLine ?? lineOf(items.new),
  };
}

/** `index` is that of the first statement that differs, counting the header's. */
function hunksFor(
  items: Both<Item>,
  facts: Facts,
  index: number,
  proof: Proof | undefined,
  context: JudgeContext,
): Hunk[] {
  const { language } = context;
  // A new name is an interface change, so it is shown as written.
  const newName = hasNewName(items) ? items.new.name : undefined;
  const keyOf: KeyOf = (name, side) => (side === 'new' && name === newName ? name : context.keyOf(name, side));
  const code = facts.parting?.kind === 'code' ? facts.parting : undefined;
  const alignment = align(items, {
    language: isFunction(items.old) ? language : {},
    keyOf,
    values: proof?.values,
    headerOnly: facts.body === 'equivalent' && facts.assumes.length + facts.tuning.length === 0,
    parting: { lines: { old: code?.oldLine, new: code?.newLine }, index },
  });
  return reviewHunks(alignment, keyOf, language);
}

/** Without building a body that waits to be asked for. */
function lengthOf(item: Item, language: Language): number {
  const code = codeOf(item, language);
  return (code.ptx ? code.ptx.body! : code.body).length;
}

/** A row of data with no twin is compared and shown word by word, and so counts for several statements. */
function dataLength(items: Both<Item>): number {
  const TOKENS_PER_STATEMENT = 12;
  const rows = both((side) => new Set(items[side].body.map((row) => textOf(row))));
  const unmatched = (item: Item, others: Set<string>) =>
    item.body.reduce((sum, row) => sum + (others.has(textOf(row)) ? 0 : row.tokens.length), 0);
  return (unmatched(items.old, rows.new) + unmatched(items.new, rows.old)) / TOKENS_PER_STATEMENT;
}

function judgeBoth(items: Both<Item>, context: JudgeContext): Omit<Judgement, 'pair'> {
  const { language, keyOf } = context;
  const { old, new: now } = items;
  const renaming = new Renaming(keyOf);
  const headerParting = renaming.firstDifference(old.header, now.header);
  const { changes, allowsProof } = compareInterfaces(items, headerParting, language);
  // Parameters stand for each other by position, which a renaming that the bodies choose might not keep to.
  const parameters = both((side) => items[side].header.filter(({ tokens }) => tokens.some(({ local }) => local)));
  const parametersAgree =
    headerParting === undefined || renaming.firstDifference(parameters.old, parameters.new) === undefined;
  const findBodyParting = () => renaming.firstDifference(old.body, now.body);
  // Bodies that are then proved equivalent need never be built.
  const bodiesDiffer =
    !isSameAsWritten(old, now, keyOf) && (language.plainlyDiffer?.(old, now) || findBodyParting() !== undefined);

  const facts: Facts = {
    ...factsOf(context.isSameText(items) ? 'identical' : 'renamed'),
    interfaceChanges: changes,
    allowsProof,
  };
  if (!bodiesDiffer && changes.length === 0) return { facts, hunks: [] };
  context.beforeAnalysis?.(
    now.name,
    isFunction(old) ? lengthOf(old, language) + lengthOf(now, language) : dataLength(items),
  );

  let evaluations: Evaluations | undefined;
  const onEvaluated = (given: Evaluations) => {
    if (context.wantsCensus) evaluations = given;
  };
  const wantsProof = (bodiesDiffer || !parametersAgree) && isFunction(old) && allowsProof;
  const proof = wantsProof
    ? language.prove?.(old, now, { keyOf, budget: context.proofBudget, onEvaluated })
    : undefined;
  let bodyParting: number | undefined;
  if (proof?.outcome === 'equivalent') {
    Object.assign(facts, { body: 'equivalent', rules: proof.rules, assumes: proof.assumes, tuning: proof.tuning });
  } else if (bodiesDiffer) {
    bodyParting = findBodyParting();
    Object.assign(facts, { body: 'unproved', parting: partingReason(items, bodyParting ?? 0, proof, context) });
  } else if (!parametersAgree) facts.allowsProof = false;
  facts.mayRoundOtherwise = proof?.outcome === 'unproved' && proof.mayRoundOtherwise === true;
  if (!isChange(verdictOf(facts))) return { facts, hunks: [] };

  // Now, while the proof's values are at hand. Other functions get theirs once the verdicts are final.
  const census =
    evaluations && (facts.body === 'unproved' || facts.tuning.length === 0)
      ? compareCensus(
          both((side) => codeOf(items[side], language)),
          { evaluations },
        )
      : undefined;
  // Alignment needs as much memory again.
  evaluations = undefined;
  const index = headerParting ?? (bodyParting === undefined ? 0 : old.header.length + bodyParting);
  return { facts, hunks: context.wantsHunks ? hunksFor(items, facts, index, proof, context) : [], census };
}

export function judge(pair: Pair<Item>, context: JudgeContext): Judgement {
  const { old, new: now } = pair;
  if (old && now) return { pair, ...judgeBoth({ old, new: now }, context) };
  const hunks = context.wantsHunks ? wholeHunks((now ?? old)!, now ? '+' : '-', context.language) : [];
  return { pair, facts: factsOf(now ? 'added' : 'removed'), hunks };
}
