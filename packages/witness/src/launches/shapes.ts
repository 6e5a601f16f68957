// The shapes of block and grid that suit a function. Threads that differ only in an index that it never reads would
// do the same work and race, so only the indices that it reads are varied.
import { SIDES } from '@asmgold/base';
import type { Decoded, Operand } from '@asmgold/isa';
import { declaredSizes } from '@asmgold/ptx';
import { instructionsOf, type Subject } from '../subject.js';

const SHAPES = {
  x: [[64], [128], [32], [256], [512], [1024], [1]],
  xy: [
    [16, 16],
    [32, 4],
    [32, 8],
    [32, 32],
    [32, 16],
    [16, 4],
    [16, 8],
    [8, 8],
    [32, 1],
    [1, 1],
  ],
  xyz: [
    [4, 8, 4],
    [8, 4, 2],
    [8, 8, 8],
    [32, 2, 2],
    [4, 4, 4],
    // Cooperative groups read every axis, and are mostly launched on one.
    [1024, 1, 1],
    [1, 1, 1],
  ],
};

const WARPGROUP = 128;
/** In a smaller one, a block's neighbours on either side are the same. */
const BLOCKS_IN_CLUSTER = 4;

const joinsBlocks = ({ semantics: { opcode, words } }: Decoded) =>
  opcode === 'mapa' || (opcode === 'barrier' && words.includes('cluster'));

export const threadsIn = (sizes: readonly number[]): number => sizes.reduce((product, size) => product * size, 1);

function specialsIn(code: Decoded[]): Set<string> {
  const names = new Set<string>();
  const note = (operand: Operand) => operand.kind === 'special' && names.add(operand.name);
  for (const { sources } of code) {
    for (const source of sources) {
      if ('items' in source) source.items.forEach(note);
      else note(source);
    }
  }
  return names;
}

export class Shapes {
  /** The likeliest first. */
  readonly blocks: number[][];
  /** It works out the width of its block, and has no other axis. */
  readonly takesAnyWidth: boolean;
  /** The axes along which a block of several may have any size, since the code reads that. */
  readonly freeAxes: number[];
  /** For each axis of the grid, whether it is read. */
  private readonly axes: boolean[];
  private readonly cluster: number[];
  /** Where the kernel leaves it to the launch: the user's, or a guess for a kernel that works with its cluster. */
  readonly chosenCluster: number[] | undefined;
  readonly isClusterGuessed: boolean;

  constructor(subject: Subject) {
    const code = SIDES.flatMap((side) => instructionsOf(subject[side]));
    const specials = specialsIn(code);
    const axesOf = (...names: string[]) =>
      ['x', 'y', 'z'].map((axis) => names.some((name) => specials.has(name) || specials.has(`${name}.${axis}`)));
    const declared = (name: string) =>
      SIDES.flatMap((side) => [declaredSizes(subject[side].fn, name) ?? []].filter(({ length }) => length));
    this.axes = axesOf('%ctaid', '%clusterid');
    const [declaredCluster] = declared('reqnctapercluster');
    const [given] = subject.launches;
    const guess = Math.min(BLOCKS_IN_CLUSTER, ...declared('maxclusterrank').map((it) => threadsIn(it) || Infinity));
    this.isClusterGuessed =
      guess > 1 && !declaredCluster && !given && !subject.old.hints?.block && code.some(joinsBlocks);
    this.chosenCluster = this.isClusterGuessed ? [guess] : given?.cluster;
    this.cluster = [0, 1, 2].map((axis) => (declaredCluster ?? this.chosenCluster)?.[axis] ?? 1);

    const [x, y, z] = axesOf('%tid');
    const hasWarps =
      specials.has('%laneid') || code.some(({ semantics }) => semantics.routine && semantics.category !== 'barrier');
    const usual = z
      ? SHAPES.xyz
      : y
        ? SHAPES.xy.map(([width, height]) => [x ? width! : 1, height!])
        : x
          ? SHAPES.x
          : [[hasWarps ? 32 : 1]];
    const required = [
      ...declared('reqntid'),
      ...SIDES.flatMap((side) => [subject[side].hints?.block ?? []].filter(({ length }) => length)),
    ];
    const [most] = declared('maxntid').sort((a, b) => threadsIn(a) - threadsIn(b));
    // Code that never asks for its block's size was written for one size.
    const isFixed = most && !axesOf('%ntid').includes(true) && !y;
    const step = code.some(({ semantics }) => semantics.routine === 'wgmma') ? WARPGROUP : 1;
    const whole = usual.filter((shape) => threadsIn(shape) % step === 0);
    const fitting = (whole.length > 0 ? whole : [[step]]).filter(
      (shape) => !most || threadsIn(shape) <= threadsIn(most),
    );
    this.blocks = required.length > 0 ? [required[0]!] : isFixed ? [most] : most && !y ? [...fitting, most] : fitting;
    this.takesAnyWidth = this.blocks.length > 1 && step === 1 && !y && !z && axesOf('%ntid')[0]!;
    const isFree = this.blocks.length > 1 && step === 1 && (y || z);
    this.freeAxes = [x, y, z].flatMap((isRead, axis) => (isFree && isRead && axesOf('%ntid')[axis] ? axis : []));
    if (this.blocks.length === 0) this.blocks.push(most!);
  }

  /** How many blocks a grid has, or clusters where there are those. */
  placesIn(grid: readonly number[]): number {
    return threadsIn(grid) / threadsIn(this.cluster);
  }

  /** At most two blocks along each axis, or two clusters. */
  cut(grid: readonly number[]): number[] {
    return this.cluster
      .map((size, axis) => size * Math.min(Math.ceil((grid[axis] ?? 1) / size), 2))
      .slice(0, Math.max(grid.length, this.cluster.findLastIndex((size) => size > 1) + 1));
  }

  /** So many blocks along each axis that is read. */
  grid(sizes: readonly number[]): number[] {
    const grid = this.axes.map((isRead, axis) => (isRead ? (sizes[axis] ?? sizes[0]!) : 1) * this.cluster[axis]!);
    return grid.slice(0, Math.max(1, grid.findLastIndex((size) => size > 1) + 1));
  }
}
