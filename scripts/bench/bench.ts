import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { fromRoot } from './inputs.js';
import { type Command, type Contender, measure, type Sample } from './measure.js';

const DIST = new URL('../../dist/', import.meta.url);

/** The built library, which is what users run. */
export const library: typeof import('../../packages/cli/src/index.js') = await import(new URL('index.js', DIST).href);

/** The built command as a contender. Status 1, for differences, counts as done. */
export function asmgold(...args: string[]): Command {
  const command = [process.execPath, fileURLToPath(new URL('cli.js', DIST)), ...args];
  return { name: `asmgold ${args[0]}`, command, statuses: [0, 1] };
}

/** vitest as a contender, on the tests in a folder. It loads the built library as a user's project would, untransformed. */
export function vitest(name: string, cwd: string, ...args: string[]): Command {
  writeFileSync(
    join(cwd, 'vitest.config.mjs'),
    'export default { test: { server: { deps: { external: [/dist/] } } } };',
  );
  return { name, cwd, command: [process.execPath, fromRoot('node_modules/vitest/vitest.mjs'), 'run', ...args] };
}

export interface Comparison {
  ours: Contender;
  baselines: Contender[];
  /** The files that `--peer` commands are given. Without them, no peer takes part. */
  peerInputs?: string[];
  /** Printed beside the figures, such as `at most 1.6 ×`. */
  target?: string;
  /** Fewer runs than were asked for, for something slow. */
  maxRuns?: number;
}

function figures({ wallMs, cpuMs, peakMb }: Sample): string {
  const cell = (value: number | undefined, unit: string) =>
    value === undefined ? '' : `${value.toFixed(value < 100 ? 1 : 0).padStart(8)} ${unit}`;
  return cell(wallMs, 'ms') + cell(cpuMs, 'ms CPU') + cell(peakMb, 'MB peak');
}

/** What a section measures and reports with. */
export class Bench {
  constructor(private readonly options: { runs: number; inputs: string[]; peers: string[] }) {}

  /** The paths given with `--input`. */
  get inputs(): string[] {
    return this.options.inputs;
  }

  /** Times ours against each baseline, prints the ratios, and returns the medians with ours first. */
  async compare(title: string, { ours, baselines, peerInputs, target, maxRuns }: Comparison): Promise<Sample[]> {
    const peers = (peerInputs === undefined ? [] : this.options.peers).map(
      (peer): Command => ({ name: peer, command: ['sh', '-c', peer, 'sh', ...peerInputs!], statuses: [0, 1] }),
    );
    const contenders = [ours, ...baselines, ...peers];
    const samples = await measure(contenders, Math.min(this.options.runs, maxRuns ?? Infinity));
    console.log(`\n${title}${target === undefined ? '' : ` (target: ${target})`}`);
    for (const [index, sample] of samples.entries()) {
      const ratio = index === 0 ? '' : `   ours takes ${(samples[0]!.wallMs / sample.wallMs).toFixed(2)} ×`;
      console.log(`  ${contenders[index]!.name.padEnd(28)}${figures(sample)}${ratio}`);
    }
    return samples;
  }
}
