// The commands of the approval runner, which share most of their arguments.
import { ACCEPT_LEVELS, RUN_FORMATS } from '@asmgold/approve/formats';
import { type Command, Option } from 'commander';
import {
  maxFileOption,
  maxScopeDepthOption,
  noRunOption,
  positiveInteger,
  proofBudgetOption,
  runBudgetOption,
  shard,
} from '../options.js';

const formatOption = () => new Option('--format <name>', 'the kind of report').choices(RUN_FORMATS).default('text');
const levelOption = (what: string) => new Option('--accept <level>', what).choices(ACCEPT_LEVELS);
const diffToolOption = (what: string) =>
  new Option('--diff-tool <name>', `${what}: a reporter of the approvals package`);

function runnerCommand(program: Command, name: string): Command {
  return program
    .command(name)
    .argument('[patterns...]', 'paths, parts of case names, or globs; every case by default')
    .option('--config <file>', 'the config; by default the nearest asmgold.config.json')
    .option('-j, --jobs <n>', 'cases to run at once; one for each core by default', positiveInteger)
    .option('-v, --verbose', 'show every function of a failure, with all its hunks')
    .addOption(maxFileOption())
    .addOption(maxScopeDepthOption())
    .addOption(proofBudgetOption())
    .addOption(noRunOption())
    .addOption(runBudgetOption());
}

export function addRunnerCommands(program: Command): void {
  runnerCommand(program, 'check')
    .summary('compare fixtures with their goldens')
    .description(
      'Compares fixtures with their goldens, and leaves a .received. twin beside each golden that differs or is missing.\n' +
        'Exits 0 when all match, 1 when some do not, and 2 when a case cannot be run.',
    )
    .addOption(formatOption())
    .addOption(levelOption("the worst level that passes, in place of each suite's accept"))
    .option('--shard <i/n>', 'run one of n equal parts', shard)
    .addOption(diffToolOption('open each failure'))
    .action(async (patterns, flags) => (await import('../runner/run.js')).runCheck({ ...flags, patterns }));

  runnerCommand(program, 'approve')
    .summary('make the current output the goldens')
    .description('Runs the cases and makes their output the goldens. Exits 1 when some are left failing.')
    .addOption(formatOption())
    .option('--churn', 'approve only the failures that are renamed or equivalent')
    .addOption(levelOption('approve only the failures that are at worst this').conflicts('churn'))
    .option('--dry-run', 'write nothing, and list what would be written')
    .option('--prune', 'also remove the goldens that no case claims')
    .action(async (patterns, flags) => (await import('../runner/run.js')).runApprove({ ...flags, patterns }));

  runnerCommand(program, 'review')
    .summary('step through the failures in the terminal')
    .description(
      'Shows each failure and waits for a key: a accept, r reject, s skip, c accept all churn, v verbose, d diff tool, q quit.\n' +
        'A digit accepts a change that several cases share.',
    )
    .addOption(diffToolOption('what the d key opens').default('gitdiff'))
    .action(async (patterns, flags) => (await import('../runner/review.js')).runReview({ ...flags, patterns }));
}
