import { FORMATS } from '@asmgold/report/options';
import { type Command, Option } from 'commander';
import {
  acceptOption,
  archOption,
  maxFileOption,
  maxScopeDepthOption,
  noRunOption,
  pattern,
  positiveInteger,
  proofBudgetOption,
  ptxasArgumentOption,
  ptxasOption,
  repeated,
  runBudgetOption,
  shard,
} from '../options.js';

export function addDiffCommand(program: Command): void {
  program
    .command('diff')
    .summary('show what really changed between two versions of PTX or other assembly')
    .description(
      'Compares two files, two folders, two states of a git repository, the sides of a patch, or the work of two compilers.\n' +
        'Exits 0 when nothing needs review, 1 when something does, and 2 when a file cannot be read.',
    )
    .usage(
      '[options] OLD NEW | --git RANGE [PATH...] | --staged [PATH...] | --patch FILE | --compilers OLD NEW [PATH...] | --merge REPORT...',
    )
    .argument('[paths...]', 'OLD and NEW (- is standard input), or with --git and --staged the paths to look at')
    .option('--git <range>', 'A...B, A..B, or one revision against the working tree')
    .option('--staged', 'the index against HEAD, or against the revision of --git')
    .addOption(new Option('--patch <file>', 'a unified diff or mail; - is standard input').conflicts(['git', 'staged']))
    .addOption(
      new Option('--build', 'with --git or --staged, compile both sides and compare the results').conflicts([
        'patch',
        'merge',
      ]),
    )
    .addOption(
      new Option('--compilers', 'OLD and NEW are compilers, with any flags; compile the sources with each').conflicts([
        'git',
        'staged',
        'patch',
        'build',
        'merge',
      ]),
    )
    .option('--shard <i/n>', 'do one of n parts, as JSON for --merge', shard)
    .addOption(
      new Option('--merge', 'make one report from the JSON files of all shards, or from folders of them').conflicts([
        'git',
        'staged',
        'patch',
        'shard',
      ]),
    )
    .addOption(
      new Option(
        '--format <name>',
        'the kind of report; by default text, or what the extension of --output says',
      ).choices(FORMATS),
    )
    .addOption(acceptOption())
    .option(
      '--scrub <regex>',
      'a part of names that does not count, such as a hash; may be repeated',
      repeated(pattern),
    )
    .addOption(
      new Option('--launch <file>', 'a launch to try first; may be repeated')
        .argParser(repeated(String))
        .conflicts('run'),
    )
    .addOption(noRunOption())
    .addOption(runBudgetOption())
    .option('--witnesses <folder>', 'save the launches on which the sides differ, for asmgold run')
    .addOption(ptxasOption())
    .addOption(ptxasArgumentOption())
    .addOption(archOption())
    .option('--language <name>', 'by default detected; of a binary, take its ptx, its sass, or all by objdump')
    .option('-o, --output <file>', 'write the report to a file')
    .option('-v, --verbose', 'list every function with its evidence, and fold nothing')
    .option('-j, --jobs <n>', 'the most threads, and builds at once; one for each core by default', positiveInteger)
    .addOption(maxFileOption())
    .addOption(maxScopeDepthOption())
    .addOption(proofBudgetOption())
    .action(async (paths, flags) => (await import('../diff/run.js')).runDiff(paths, flags));
}
