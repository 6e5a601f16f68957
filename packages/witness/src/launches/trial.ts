// A launch in the making, which fits both sides and is easy to vary.
import type { Launch, Scalar } from '@asmgold/execute';
import { type Input, type Region, type Role, roleOf } from '../roles/regions.js';
import type { Signature } from '../roles/signature.js';
import { type Data, NEEDS, needOf } from './data.js';

export interface Trial {
  /** A side that requires a shape gets its own. */
  block: number[];
  grid: number[];
  values: ReadonlyMap<Input, Scalar>;
  data: Data;
  /** For the buffers that hold another kind. */
  exceptions: ReadonlyMap<Region, Data>;
  seed: number;
  /** Pointers lead into their buffers, for code that looks behind them. */
  hasMargin?: boolean;
  /** The pointer to `region` leads into another buffer, or is null. */
  redirected?: { region: Region; to: Region | null; offset: number };
  /** Only the blocks at these places run. That can raise a suspicion, and is never a witness. */
  sample?: number[] | undefined;
  /** The user's launch, in which only the numbers among the arguments are replaced. */
  given?: Launch;
}

export const HUGE_SIZE = 2 ** 20;

/** The role of most of what a buffer holds. */
export function contentRole({ element, fields }: Region): Role {
  const input = element ?? fields.values().next().value;
  return input ? roleOf(input) : { kind: 'bits', type: 'u8' };
}

export const dataOf = ({ data, exceptions }: Trial, region: Region): Data => exceptions.get(region) ?? data;

export function needOfValue({ kind }: Role, value: Scalar): string | undefined {
  const size = Math.abs(Number(value));
  if (kind === 'float') {
    if (typeof value === 'string') return NEEDS.special;
    return size > 100 ? NEEDS.large : size > 0 && size < 0.01 ? NEEDS.small : undefined;
  }
  if (kind === 'bits' || kind === 'flag') return undefined;
  if (Number(value) < 0) return NEEDS.negative;
  return size >= HUGE_SIZE ? NEEDS.huge : size % 16 === 0 ? undefined : NEEDS.unaligned;
}

/** What is unusual about it. */
export function needsOf(trial: Trial, { buffers, variables }: Signature): string[] {
  const filled = trial.given ? [] : [...buffers.keys(), ...variables.keys()].filter(({ isRead }) => isRead);
  const needs = [
    ...filled.map((region) => needOf(contentRole(region), dataOf(trial, region))),
    ...Array.from(trial.values, ([input, value]) => needOfValue(roleOf(input), value)),
    trial.redirected && (trial.redirected.to ? NEEDS.overlap : NEEDS.nullPointer),
  ];
  return Object.values(NEEDS).filter((need) => needs.includes(need));
}

export const withValue = (trial: Trial, input: Input, value: Scalar): Trial => ({
  ...trial,
  values: new Map(trial.values).set(input, value),
});

export const withData = (trial: Trial, data: Data): Trial => ({
  ...trial,
  data,
  exceptions: new Map(),
  seed: trial.seed + 1,
});
