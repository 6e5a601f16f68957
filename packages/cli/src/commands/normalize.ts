import type { Command } from 'commander';
import { archOption, maxFileOption, maxScopeDepthOption } from '../options.js';

export function addNormalizeCommand(program: Command): void {
  program
    .command('normalize')
    .summary('print the canonical text of PTX or other assembly')
    .description('Prints the canonical text, in which code that differs only by renaming is the same.')
    .argument('<file>', 'PTX, assembly, IR or a binary; - is standard input')
    .option('--like <old>', "reuse this earlier version's names wherever statements match")
    .option('--language <name>', 'such as ptx, gnu or llvm; by default detected from the content')
    .addOption(archOption())
    .addOption(maxFileOption())
    .addOption(maxScopeDepthOption())
    .action(async (file, options) => (await import('../normalize.js')).runNormalize(file, options));
}
