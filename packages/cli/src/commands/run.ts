import { DEFAULT_MAX_MEMORY, DEFAULT_MAX_STEPS } from '@asmgold/execute/limits';
import { type Command, Option } from 'commander';
import { archOption, maxFileOption, maxScopeDepthOption, positiveInteger } from '../options.js';

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .summary('run a PTX kernel on the CPU, and find its races and faults')
    .description('Runs one launch of a kernel on the CPU. Exits 1 on a race, a fault, a trap, a deadlock or a limit.')
    .argument('<file>', 'PTX, or a binary that holds some; - is standard input')
    .option('--launch <file>', 'JSON with the kernel, its grid, arguments and buffers; - is standard input')
    .option('--kernel <name>', 'with no launch, guess and print one for this kernel; by default the first')
    .option('--out <dir>', 'write NAME.npy there for each buffer and variable that was stored to')
    .addOption(new Option('--format <name>', 'the kind of report').choices(['text', 'json']).default('text'))
    .option('-v, --verbose', 'show every problem, and the counts of each statement')
    .option('--seed <n>', 'change what memory and registers hold before they are written', positiveInteger)
    .option(
      '--noise <seed>',
      'nudge inexact float results within their error bounds, and reorder threads',
      positiveInteger,
    )
    .option(
      '--max-steps <n>',
      'stop after this many instructions, summed over threads',
      positiveInteger,
      DEFAULT_MAX_STEPS,
    )
    .option('--max-memory-mb <n>', 'stop when the run needs more memory', positiveInteger, DEFAULT_MAX_MEMORY / 2 ** 20)
    .addOption(archOption())
    .addOption(maxFileOption())
    .addOption(maxScopeDepthOption())
    .action(async (file, flags) => (await import('../run.js')).runKernel(file, flags));
}
