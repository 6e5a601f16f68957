import { ACCEPT_LEVELS } from '@asmgold/approve/formats';
import { DEFAULT_MAX_FILE_MB } from '@asmgold/host/files';
import { InvalidArgumentError, Option } from 'commander';

export function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(text);
}

export function pattern(source: string): RegExp {
  try {
    return new RegExp(source);
  } catch (error) {
    throw new InvalidArgumentError((error as Error).message);
  }
}

export function shard(text: string) {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (index === undefined) throw new InvalidArgumentError('Expected i/n, such as 1/4.');
  return { index: Number(index), count: Number(count) };
}

/** The parser of an option that may be given several times. */
export const repeated =
  <T>(parse: (text: string) => T) =>
  (text: string, earlier: T[] = []): T[] => [...earlier, parse(text)];

export function maxFileOption(): Option {
  return new Option('--max-file-mb <n>', 'refuse larger files').argParser(positiveInteger).default(DEFAULT_MAX_FILE_MB);
}

export function maxScopeDepthOption(): Option {
  return new Option('--max-scope-depth <n>', 'refuse scopes nested deeper (default: 256)').argParser(positiveInteger);
}

export function proofBudgetOption(): Option {
  return new Option(
    '--proof-budget <steps>',
    "the most steps for one function's proof; past them it is changed",
  ).argParser(positiveInteger);
}

export function noRunOption(): Option {
  return new Option('--no-run', 'run no kernels, so a changed function is proved or unknown');
}

export function runBudgetOption(): Option {
  return new Option('--run-budget <steps>', 'the most instructions that the runs of one function may take').argParser(
    positiveInteger,
  );
}

export function acceptOption(): Option {
  return new Option('--accept <level>', 'the worst verdict or behaviour that still exits 0')
    .choices(ACCEPT_LEVELS)
    .default('equivalent');
}

export function archOption(): Option {
  return new Option(
    '--arch <name>',
    'of a binary, only the code for this GPU, such as sm_90; may be repeated',
  ).argParser(repeated(String));
}

export function ptxasOption(): Option {
  return new Option('--ptxas', 'add the registers, spills and occupancy that ptxas gives; it must be on the PATH');
}

export function ptxasArgumentOption(): Option {
  return new Option('--ptxas-option <option>', 'give ptxas an option, such as -arch=sm_90; may be repeated')
    .argParser(repeated(String))
    .implies({ ptxas: true });
}
