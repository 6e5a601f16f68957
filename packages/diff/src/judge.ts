// An item's own verdict, before what it refers to is taken into account.

import type { Hunk } from '@asmgold/align';
import { align, reviewHunks } from '@asmgold/align';
import { compareCensus, type Evaluations } from '@asmgold/census';
import type { Item, Language, Statement } from '@asmgold/languages';
import { isFunction, isSameAsWritten, type KeyOf, Renaming, textOf } from '@asmgold/languages';
import type { Proof } from '@asmgold/prove';
import { codeOf } from './census.js';
import type { ItemDiff, Reason } from './result.js';

export interface JudgeContext {
  language: Language;
  keyOf: KeyOf;
  isSameText(before: Item, after: Item): boolean;
  proofBudget: number | undefined;
  beforeAnalysis?(name: string, statements: number): void;
  review: boolean;
  census: boolean;
}

type Judgement = Pick<ItemDiff, 'verdict' | 'reasons' | 'rules' | 'hunks' | 'census'>;

const MAX_QUOTE = 80;

function quote(statement: Statement | undefined): string {
  const text = statement ? textOf(statement).trim().replace(/[,;]$/, '') : 'nothing';
  return text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE)}…` : text;
}

/** In more than a compiler-made part. */
function hasNewName(before: Item, after: Item): boolean {
  return before.name !== after.name && (before.stem === undefined || before.stem !== after.stem);
}

function interfaceReason(before: Item, after: Item, parting: number): Reason {
  const [left, right] = [before.header, after.header];
  const growth = right.length - left.length;
  // Past the statements that both end with, what is left on one side only came or went.
  const tail = (header: Statement[], skipped: number) =>
    header
      .slice(parting + skipped)
      .map((it) => quote(it))
      .join('\n');
  let detail = `${quote(left[parting])} became ${quote(right[parting])}`;
  if (growth > 0 && tail(left, 0) === tail(right, growth)) detail = `gained ${quote(right[parting])}`;
  if (growth < 0 && tail(left, -growth) === tail(right, 0)) detail = `lost ${quote(left[parting])}`;
  return { kind: 'interface', detail: isFunction(before) ? detail : `its declaration differs: ${detail}` };
}

function codeReason(before: Item, after: Item, parting: number, proof: Proof | undefined): Reason {
  if (proof?.outcome === 'budget') return { kind: 'budget', detail: proof.detail };
  const unproved = proof?.outcome === 'unproved' ? proof : undefined;
  const lineOf = (item: Item) => item.body[parting]?.line ?? item.lines[1];
  return {
    kind: 'code',
    detail: unproved?.detail ?? (isFunction(before) ? 'its statements differ' : 'its definition differs'),
    oldLine: unproved?.oldLine ?? lineOf(before),
    newLine: unproved?.newLine ?? lineOf(after),
  };
}

function hunksFor(
  before: Item,
  after: Item,
  context: JudgeContext,
  reasons: Reason[],
  parting: number,
  proof?: Proof,
): Hunk[] {
  const { language } = context;
  // A new name is an interface change, so it is shown as written.
  const isNewName = hasNewName(before, after);
  const keyOf: KeyOf = (name, side) =>
    isNewName && side === 'new' && name === after.name ? name : context.keyOf(name, side);
  const code = reasons.find((reason) => reason.kind === 'code');
  const alignment = align(
    { old: before, new: after },
    {
      language: isFunction(before) ? language : {},
      keyOf,
      values: proof?.values,
      headerOnly: proof?.outcome === 'equivalent' && code === undefined,
      parting: { lines: { old: code?.oldLine, new: code?.newLine }, index: parting },
    },
  );
  return reviewHunks(alignment, keyOf, language);
}

/** Without building a body that waits to be asked for. */
function lengthOf(item: Item, language: Language): number {
  const code = codeOf(item, language);
  return (code.ptx ? code.ptx.body! : code.body).length;
}

export function judge(before: Item, after: Item, context: JudgeContext): Judgement {
  const { language, keyOf } = context;
  const renaming = new Renaming(keyOf);
  const headerParting = renaming.firstDifference(before.header, after.header);
  const parameters = (item: Item) => item.header.filter(({ tokens }) => tokens.some((token) => token.local));
  const parametersAgree =
    headerParting === undefined || renaming.firstDifference(parameters(before), parameters(after)) === undefined;
  const findBodyParting = () => renaming.firstDifference(before.body, after.body);
  // Bodies that are then proved equivalent need never be built.
  const bodiesDiffer =
    !isSameAsWritten(before, after, keyOf) &&
    (language.plainlyDiffer?.(before, after) || findBodyParting() !== undefined);

  const reasons: Reason[] = [];
  if (hasNewName(before, after)) {
    reasons.push({ kind: 'interface', detail: `its name was ${before.name}` });
  }
  if (headerParting !== undefined) reasons.push(interfaceReason(before, after, headerParting));

  if (isFunction(before) && (bodiesDiffer || reasons.length > 0)) {
    context.beforeAnalysis?.(after.name, lengthOf(before, language) + lengthOf(after, language));
  }

  // Where the interface has settled the verdict, a proof still keeps the body out of the review.
  const wantsProof = bodiesDiffer && isFunction(before) && parametersAgree && (reasons.length === 0 || context.review);
  let evaluations: Evaluations | undefined;
  const onUnproved = (...sides: Evaluations) => {
    if (context.census) evaluations = sides;
  };
  const proof = wantsProof
    ? language.prove?.(before, after, { keyOf, budget: context.proofBudget, onUnproved })
    : undefined;
  const isProved = proof?.outcome === 'equivalent' && proof.assumes.length + proof.tuning.length === 0;
  const bodyParting = bodiesDiffer && !isProved ? findBodyParting() : undefined;
  if (bodiesDiffer && !isProved) {
    const reason = codeReason(before, after, bodyParting ?? 0, proof);
    const detail = language.soleDifference?.({ old: before, new: after }, keyOf);
    reasons.push(detail === undefined ? reason : { kind: 'code', detail, sole: true });
  }

  if (reasons.length > 0) {
    const parting = headerParting ?? (bodyParting === undefined ? 0 : before.header.length + bodyParting);
    // Now, while the proof's values are at hand. Other functions get theirs once the verdicts are final.
    const census = evaluations && compareCensus(codeOf(before, language), codeOf(after, language), { evaluations });
    // Alignment needs as much memory again.
    evaluations = undefined;
    return {
      verdict: 'changed',
      reasons,
      rules: [],
      hunks: context.review ? hunksFor(before, after, context, reasons, parting, proof) : [],
      ...(census && { census }),
    };
  }
  if (isProved) return { verdict: 'equivalent', reasons, rules: proof.rules, hunks: [] };
  return { verdict: context.isSameText(before, after) ? 'identical' : 'renamed', reasons, rules: [], hunks: [] };
}
