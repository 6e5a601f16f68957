// A test whose bound has moved differs only on the values in between, and running it on others shows nothing.
//
//   - setp.lt.f32 %p1, %f3, 20.0;
//   + setp.le.f32 %p1, %f3, 20.0;     until %f3 has been exactly 20, both hold in as many threads
import { type Both, both } from '@asmgold/base';
import type { RunResult } from '@asmgold/execute';
import type { Decoded } from '@asmgold/isa';
import { constantsIn } from '../launches/landmarks.js';
import { markedIn, type Subject } from '../subject.js';

interface Test {
  line: number;
  /** Its type, and whether it orders. Only tests of one kind are paired. */
  kind: string;
  /** Equal where two tests part the same values, whichever of the parts they hold for. */
  bound: string;
  /** It holds below the bound, or at it. */
  holdsLow: boolean;
  isEquality: boolean;
  /** Equal where two tests are likely to be one: by their registers' names, or for floats by their constant. */
  subject: string;
}

function testOf(decoded: Decoded): Test | undefined {
  const { semantics, sources, instruction, types } = decoded;
  const relation = semantics.opcode === 'setp' ? semantics.relation?.slice(0, 2) : undefined;
  if (relation === undefined || !['eq', 'ne', 'lt', 'le', 'gt', 'ge'].includes(relation)) return undefined;
  const isEquality = relation === 'eq' || relation === 'ne';
  const [constant] = constantsIn(decoded);
  const isMirrored = sources[0]!.kind !== 'name';
  const isTieLow = !isEquality && (relation === 'le' || relation === 'gt') !== isMirrored;
  const names = sources.slice(0, 2).map((it) => (it.kind === 'name' ? it.symbol.name : ''));
  return {
    line: instruction.line,
    kind: `${isEquality ? types[1]?.width : types[1]?.name} ${constant === undefined}`,
    bound: constant && !constant.isFloat ? String(constant.value + Number(isTieLow)) : `${constant?.value} ${isTieLow}`,
    holdsLow: isEquality ? relation === 'eq' : (relation[0] === 'l') !== isMirrored,
    isEquality,
    subject: constant?.isFloat ? String(constant.value) : names.join(),
  };
}

const onlyChooses = ({ semantics: { opcode, types } }: Decoded) =>
  ['setp', 'selp', 'bra'].includes(opcode) || types[0]?.width === 1;

function movedIn(subject: Subject): Both<Test>[] {
  const marked = both((side) => markedIn(subject[side]));
  const tests = both((side) => marked[side].flatMap((it) => testOf(it) ?? []));
  if (tests.old.length === tests.new.length && [...marked.old, ...marked.new].every(onlyChooses)) {
    const pairs = tests.old.map((old, at) => ({ old, new: tests.new[at]! }));
    return pairs.filter((pair) => pair.old.kind === pair.new.kind && pair.old.bound !== pair.new.bound);
  }
  const keyOf = ({ kind, subject }: Test) => `${kind} ${subject}`;
  const [bounds, byKey] = [
    both((side) => new Set(tests[side].map((it) => `${keyOf(it)} ${it.bound}`))),
    new Map<string, Test>(),
  ];
  for (const test of tests.new) if (!bounds.old.has(`${keyOf(test)} ${test.bound}`)) byKey.set(keyOf(test), test);
  return tests.old.flatMap((old) => {
    const now = bounds.new.has(`${keyOf(old)} ${old.bound}`) ? undefined : byKey.get(keyOf(old));
    return now ? { old, new: now } : [];
  });
}

export class MovedTests {
  /** Those that no launch has told apart. */
  pending: Both<Test>[];

  constructor(subject: Subject) {
    this.pending = movedIn(subject);
  }

  add(results: Both<RunResult>): void {
    if (this.pending.length === 0) return;
    const outcomes = both((side) => {
      const tests = new Map(this.pending.map((pair) => [pair[side].line, { test: pair[side], threads: 0, low: 0 }]));
      results[side].forEachExecuted((line, threads, held) => {
        const outcome = tests.get(line);
        if (outcome) Object.assign(outcome, { threads, low: outcome.test.holdsLow ? held : threads - held });
      });
      return tests;
    });
    this.pending = this.pending.filter((pair) => {
      const { old, new: now } = both((side) => outcomes[side].get(pair[side].line)!);
      return pair.old.isEquality ? old.low + now.low === 0 : old.threads === now.threads && old.low === now.low;
    });
  }
}
