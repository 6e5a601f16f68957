/** What `ptxas -v` reports of one function. It gives registers and shared memory only for kernels. */
export interface PtxasFigures {
  /** `sm_80` */
  architecture?: string;
  registers?: number;
  sharedBytes?: number;
  stackBytes?: number;
  spillStoreBytes?: number;
  spillLoadBytes?: number;
  /** The most warps that fit on a multiprocessor, in percent of what it can hold, in blocks of `threads` threads. */
  occupancy?: number;
  threads?: number;
}

/** Each figure in words, in the order of reports. */
export const PTXAS_MEASURES = {
  registers: 'registers',
  spillStoreBytes: 'spill store bytes',
  spillLoadBytes: 'spill load bytes',
  stackBytes: 'stack bytes',
  sharedBytes: 'shared bytes',
  occupancy: 'occupancy',
} as const;

export type PtxasMeasure = keyof typeof PTXAS_MEASURES;

/** A side is absent where the function is, or where ptxas inlined it. */
export interface PtxasCost {
  old?: PtxasFigures;
  new?: PtxasFigures;
  /** Whether its instructions and its own constants are the same bytes. Absent where ptxas gives it no code of its own. */
  sameMachineCode?: boolean;
}

export function costsDiffer({ old, new: now }: PtxasCost = {}): boolean {
  const measures = Object.keys(PTXAS_MEASURES) as PtxasMeasure[];
  return old !== undefined && now !== undefined && measures.some((measure) => old[measure] !== now[measure]);
}

const COMPILING = /Compiling entry function '([^']+)' for '(\w+)'/;
const PROPERTIES = /Function properties for (\S+)/;
const FRAME = /(\d+) bytes stack frame, (\d+) bytes spill stores, (\d+) bytes spill loads/;

/** By function name. A function that was inlined everywhere is not in the log. */
export function readPtxasLog(log: string): Map<string, PtxasFigures> {
  const figures = new Map<string, PtxasFigures>();
  let [kernel, described]: PtxasFigures[] = [];
  for (const line of log.split('\n')) {
    const [, entry, architecture] = COMPILING.exec(line) ?? [];
    if (entry !== undefined) {
      kernel = { architecture };
      figures.set(entry, kernel);
    }
    const name = PROPERTIES.exec(line)?.[1];
    if (name !== undefined) {
      described = figures.get(name) ?? {};
      figures.set(name, described);
    }
    // A callee is compiled once for each kernel that calls it, and the worst case is kept.
    const frame = FRAME.exec(line);
    for (const [index, key] of (['stackBytes', 'spillStoreBytes', 'spillLoadBytes'] as const).entries())
      if (frame && described) described[key] = Math.max(described[key] ?? 0, Number(frame[index + 1]));
    const registers = /Used (\d+) registers/.exec(line)?.[1];
    if (registers !== undefined && kernel) {
      kernel.registers = Number(registers);
      kernel.sharedBytes = Number(/(\d+) bytes smem/.exec(line)?.[1] ?? 0);
    }
  }
  return figures;
}
