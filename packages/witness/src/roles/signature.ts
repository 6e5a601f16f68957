// All that a launch must supply, for both sides at once.
import { type Both, both, SIDES } from '@asmgold/base';
import type { Decoded } from '@asmgold/isa';
import { sizeOf } from '@asmgold/prove';
import { type PtxSymbol, symbolsOf } from '@asmgold/ptx';
import type { Subject } from '../subject.js';
import { Inference } from './infer.js';
import { type Input, Region, roleOf } from './regions.js';

export interface Signature {
  /** By position. A parameter that both sides have is one region. */
  parameters: Both<Region[]>;
  /** In the order that gives them their addresses. */
  buffers: Map<Region, string>;
  /** The module variables that the host fills. */
  variables: Map<Region, Both<PtxSymbol | undefined>>;
  /** The keys of all module variables that are loaded from. */
  loaded: Set<string>;
  /** The inputs that each get a number of their own, with the parameter that each is, if it is a whole one. */
  scalars: Map<Input, number | undefined>;
}

/**
 * For each of the new side's parameters, the position of the old one that it stands for. They go by position, unless
 * one came or went among those that are read. A string says why there is no telling.
 */
function pairParameters({ old, new: now }: Subject): (number | undefined)[] | string {
  const read = [old, now].map(({ fn }) => {
    const named = new Set(symbolsOf({ ...fn, parameters: [] }, ({ local }) => local));
    return fn.parameters.flatMap((symbol, at) => (named.has(symbol) ? { at, bytes: sizeOf(symbol.declaration!) } : []));
  }) as [Read, Read];
  type Read = { at: number; bytes: number | undefined }[];
  const [had, has] = [old.fn.parameters.length, now.fn.parameters.length];
  const isAtEnd = old.fn.parameters
    .slice(0, has)
    .every((it, at) => sizeOf(it.declaration!) === sizeOf(now.fn.parameters[at]!.declaration!));
  const sizes = read.map((all) => String(all.map(({ bytes }) => bytes)));
  if (had !== has && sizes[0] === sizes[1]) {
    return now.fn.parameters.map((_, at) => read[0][read[1].findIndex((it) => it.at === at)]?.at);
  }
  if (had === has || (isAtEnd && read[1].every(({ at }) => at < had)))
    return now.fn.parameters.map((_, at) => (at < had ? at : undefined));
  return 'the sides take other parameters, so no launch fits both';
}

/** Fields that are all read alike are the start of an array. */
export function isStruct({ fields, element, arrays }: Region): boolean {
  if (arrays.size > 0) return true;
  const roles = [...fields.values(), ...(element ? [element] : [])].map(roleOf);
  return roles.some(({ kind, type }) => kind === 'pointer' || type !== roles[0]!.type);
}

export function signatureOf(subject: Subject): Signature | string {
  const partners = pairParameters(subject);
  if (typeof partners === 'string') return partners;
  const { signature, inference } = infer(subject, partners);
  const { mixedAccesses } = inference;
  if (mixedAccesses.size === 0) return signature;
  // Members that are filled one by one get duller data, which only a pointer among them makes up for.
  const byMember = infer(subject, partners, mixedAccesses).signature;
  const holdsPointer = ({ arrays }: Region) => [...arrays.values()].some(({ input }) => input.pointee);
  return [...byMember.buffers.keys()].some(holdsPointer) ? byMember : signature;
}

function infer(subject: Subject, partners: (number | undefined)[], byMember?: ReadonlySet<Decoded>) {
  const old = subject.old.fn.parameters.map(() => new Region());
  const parameters = { old, new: partners.map((at) => (at === undefined ? new Region() : old[at]!)) };
  const regions = new Map(
    SIDES.flatMap((side) => subject[side].fn.parameters.map((it, at) => [it, parameters[side][at]!])),
  );
  const inference = new Inference(regions, ({ name }, side) => subject.keyOf(name, side), byMember);
  inference.run(SIDES.map((side) => ({ side, functions: subject[side].reach })));

  const loaded = new Set([...inference.variables].flatMap(([key, { isRead }]) => (isRead ? key : [])));
  const signature: Signature = { parameters, loaded, buffers: new Map(), variables: new Map(), scalars: new Map() };
  const waiting = old.map((region, at) => ({ region, name: `arg${at}`, at: at as number | undefined }));
  const variables = both((side) => {
    const symbols = subject[side].reach.flatMap((fn) =>
      symbolsOf(fn, ({ declaration, local }) => !local && ['global', 'const'].includes(declaration?.space ?? '')),
    );
    return new Map(symbols.map((symbol) => [subject.keyOf(symbol.name, side), symbol]));
  });
  for (const [key, region] of inference.variables) {
    const symbols = both((side) => variables[side].get(key));
    const isFilled = SIDES.every(
      (side) => !symbols[side]?.initializer && symbols[side]?.declaration?.linkage !== 'extern',
    );
    if (!region.isRead || !isFilled || !(symbols.old ?? symbols.new)) continue;
    signature.variables.set(region, symbols);
    waiting.push({ region, name: `variable${signature.variables.size}`, at: undefined });
  }
  for (const { region, name, at } of waiting) {
    const fields = [...region.fields].sort(([a], [b]) => a - b);
    const computed = [...region.arrays.values()].map(({ input }) => input).concat(region.element ?? []);
    for (const [offset, input] of [...fields, ...computed.map((it) => [undefined, it] as const)]) {
      const isWhole = at !== undefined && offset === 0 && fields.length === 1;
      const member = offset ?? `each${computed.indexOf(input) || ''}`;
      if (input.pointee) {
        const pointee = { region: input.pointee, name: isWhole ? name : `${name}_${member}`, at: undefined };
        input.pointee.isTestedForNull = input.isCompared;
        signature.buffers.set(pointee.region, pointee.name);
        waiting.push(pointee);
      } else if (offset !== undefined && offset >= 0 && (at !== undefined || isStruct(region))) {
        signature.scalars.set(input, isWhole ? at : undefined);
      }
    }
  }
  return { signature, inference };
}
