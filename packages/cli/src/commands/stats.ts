import { type Command, Option } from 'commander';
import { maxFileOption, maxScopeDepthOption, pattern } from '../options.js';

export function addStatsCommand(program: Command): void {
  program
    .command('stats')
    .description('show what each function is made of, and findings about its generated code')
    .argument('<file>', 'PTX, SASS, LLVM IR, MLIR or other assembly; - is standard input')
    .addOption(new Option('--format <name>', 'the kind of report').choices(['text', 'json']).default('text'))
    .option('--functions <regex>', 'only the functions whose name, as written, matches', pattern)
    .option('--ptxas', 'add the registers, spills and stack that ptxas reports; it must be on the PATH')
    .addOption(
      new Option('--ptxas-option <option>', 'give ptxas an option, such as -arch=sm_90; may be repeated')
        .argParser((option, earlier: string[] = []) => [...earlier, option])
        .implies({ ptxas: true }),
    )
    .option('-v, --verbose', 'show whole names, and every place of a finding')
    .option('--language <name>', 'such as ptx, gnu or llvm; by default detected from the content')
    .addOption(maxFileOption())
    .addOption(maxScopeDepthOption())
    .action(async (file, flags) => (await import('../stats/run.js')).runStats(file, flags));
}
