import { InputError } from '@asmgold/base';
import { Command, CommanderError } from 'commander';
import { addDiffCommand } from './commands/diff.js';
import { addFilterCommand } from './commands/filter.js';
import { addInitCommand } from './commands/init.js';
import { addNormalizeCommand } from './commands/normalize.js';
import { addRunCommand } from './commands/run.js';
import { addRunnerCommands } from './commands/runner.js';
import { addStatsCommand } from './commands/stats.js';
import { EXIT } from './exit-status.js';
import { print, warn } from './output.js';

declare const ASMGOLD_VERSION: string;

function validFlags(command: Command): string {
  const flags = command.createHelp().visibleOptions(command);
  return flags.map((option) => option.long).join(', ');
}

function describe(error: unknown): string {
  if (error instanceof InputError) return error.message;
  return `internal error: ${error instanceof Error ? error.message : error}`;
}

const program = new Command('asmgold')
  .description('Filter assembly, keep goldens, and diff PTX without the compiler churn.')
  .version(ASMGOLD_VERSION)
  .showSuggestionAfterError(false)
  .exitOverride();

// Each command declares its arguments here and loads its code only when it runs.
addFilterCommand(program);
addNormalizeCommand(program);
addDiffCommand(program);
addStatsCommand(program);
addRunCommand(program);
addRunnerCommands(program);
addInitCommand(program);

for (const command of [program, ...program.commands]) {
  command.configureOutput({
    writeOut: print,
    outputError(text) {
      let line = text.trim().replace(/^error: /, '');
      if (line.startsWith('unknown option')) line += `; valid options: ${validFlags(command)}`;
      if (line.startsWith('unknown command'))
        line += `; valid commands: ${program.commands.map((each) => each.name()).join(', ')}`;
      warn(line);
    },
  });
}

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader that has seen enough, such as `head`, is no fault.
  if (error.code === 'EPIPE') process.exit();
  warn(`cannot write the output: ${error.message}`);
  process.exit(EXIT.failure);
});
// With nowhere to say it, the exit status must still tell.
process.stderr.on('error', () => {});

program.parseAsync().catch((error) => {
  if (!(error instanceof CommanderError)) warn(describe(error), error.log);
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? EXIT.clean : EXIT.failure;
});
