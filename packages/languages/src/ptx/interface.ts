// How two functions differ outside their bodies, and whether the same code then gives the same results.
import { type Both, both, groupBy, listed, OutOfSteps, SIDES, Unsupported } from '@asmgold/base';
import { dataType } from '@asmgold/isa';
import { codeOf, commonBlock, hasOtherPool, unrollingOf } from '@asmgold/prove';
import {
  type Declaration,
  type Directive,
  declarationText,
  dimensionsText,
  type PtxFunction,
  type PtxSymbol,
  printStatement,
} from '@asmgold/ptx';
import type { InterfaceChanges } from '../view.js';

const shapeOf = (declaration: Declaration) =>
  declarationText(declaration).replace(/^\.param /, '') + dimensionsText(declaration);

const textOf = (directive: Directive) =>
  printStatement(directive)
    .map(({ text }) => text)
    .join('')
    .replace(/;$/, '');

/** `.u32 became .u64`, `gained .maxnreg 32`. */
function change({ old, new: now }: Both<string | undefined>): string | undefined {
  if (old === now) return undefined;
  return old && now ? `${old} became ${now}` : old ? `lost ${old}` : `gained ${now}`;
}

/** Parameters are counted from 0, as compilers name them. Those that changed alike are told together. */
function parameterChanges(functions: Both<PtxFunction>): string[] {
  const shapes = both((side) => functions[side].parameters.map(({ declaration }) => shapeOf(declaration!)));
  const positions = Array.from({ length: Math.min(shapes.old.length, shapes.new.length) }, (_, at) => at);
  const alike = groupBy(positions, (at) => change(both((side) => shapes[side][at])));
  const changes = Array.from(
    alike,
    ([what, all]) => `parameter${all.length > 1 ? 's' : ''} ${listed(all.map(String))}: ${what}`,
  );
  const extra = both((side) => shapes[side].slice(positions.length));
  const last = (all: string[]) =>
    all.length === 0
      ? undefined
      : `${all.length > 1 ? `${all.length} last parameters` : 'a last parameter'}, ${listed(all)}`;
  return changes.concat(change(both((side) => last(extra[side]))) ?? []);
}

function directiveChanges(functions: Both<PtxFunction>): string[] {
  const topicOf = ({ name }: Directive) => (name === 'reqntid' ? 'maxntid' : name);
  const topics = both((side) => groupBy(functions[side].directives, topicOf));
  return [...new Set([...topics.old.keys(), ...topics.new.keys()])].flatMap(
    (topic) => change(both((side) => topics[side].get(topic)?.map(textOf).join(' '))) ?? [],
  );
}

/** These bound the launches or steer ptxas. Any other directive may change what the code means. */
const TUNING = /^\.(?:maxntid|reqntid|minnctapersm|maxnctapersm|maxnreg|maxclusterrank|pragma "nounroll"$)/;

/** A function's pragma keeps all its loops rolled, and a product that passes one may then lose its sum. */
function mayFuseOtherwise(functions: Both<PtxFunction>): boolean {
  const isRolled = both((side) => functions[side].directives.some(({ name }) => name === 'pragma'));
  try {
    return isRolled.old !== isRolled.new && SIDES.some((side) => unrollingOf(codeOf(functions[side])));
  } catch (error) {
    if (error instanceof Unsupported || error instanceof OutOfSteps) return true;
    throw error;
  }
}

/** A literal that a caller passes is read at the type of the callee's parameter. */
function readsLiteralsOtherwise({ old, new: now }: Both<PtxFunction>): boolean {
  const isFloat = ({ declaration }: PtxSymbol) => dataType(declaration!.type)?.format !== undefined;
  return !now.entry && old.parameters.some((it, at) => isFloat(it) !== isFloat(now.parameters[at] ?? it));
}

export function compareInterfaces(functions: Both<PtxFunction>): InterfaceChanges {
  const differing = (read: (fn: PtxFunction) => string | undefined) =>
    change(both((side) => read(functions[side]))) ?? [];
  const binding = [
    differing(({ entry }) => (entry ? '.entry' : '.func')),
    differing(({ results }) =>
      results.length > 0 ? `the result ${listed(results.map(({ declaration }) => shapeOf(declaration!)))}` : undefined,
    ),
  ].flat();
  const meaningful = differing(({ directives }) => String(directives.map(textOf).filter((text) => !TUNING.test(text))));
  return {
    changes: [
      differing(({ linkage }) => linkage && `.${linkage}`),
      binding,
      parameterChanges(functions),
      directiveChanges(functions),
    ].flat(),
    // A proof about the launches that both sides accept would be empty without one.
    allowsProof:
      binding.length + meaningful.length === 0 &&
      commonBlock(functions) !== undefined &&
      !mayFuseOtherwise(functions) &&
      !hasOtherPool(functions) &&
      !readsLiteralsOtherwise(functions),
  };
}
