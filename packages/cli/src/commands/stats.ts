import { type Command, Option } from 'commander';
import {
  archOption,
  maxFileOption,
  maxScopeDepthOption,
  pattern,
  ptxasArgumentOption,
  ptxasOption,
} from '../options.js';

export function addStatsCommand(program: Command): void {
  program
    .command('stats')
    .description('show what each function is made of, and findings about its generated code')
    .argument('<paths...>', 'PTX, other assembly or IR, binaries, or folders of them; - is standard input')
    .addOption(new Option('--format <name>', 'the kind of report').choices(['text', 'json']).default('text'))
    .option('--functions <regex>', 'only the functions whose name matches, as written or demangled', pattern)
    .addOption(ptxasOption())
    .addOption(ptxasArgumentOption())
    .addOption(archOption())
    .option('-v, --verbose', 'show whole names, and every place of a finding')
    .option('--language <name>', 'such as ptx, gnu or llvm; by default detected from the content')
    .addOption(maxFileOption())
    .addOption(maxScopeDepthOption())
    .action(async (paths, flags) => (await import('../stats/run.js')).runStats(paths, flags));
}
