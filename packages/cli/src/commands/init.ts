import type { Command } from 'commander';

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .summary('write asmgold.config.json for the files in this folder')
    .description(
      'Writes asmgold.config.json for the assembly, goldens or sources in this folder. It never replaces one.',
    )
    .option('--compile-commands <file>', 'take the flags from this file; by default one in a build folder')
    .option('--git', 'instead, make git diff show PTX through asmgold in this clone')
    .action(async ({ git, ...options }) => {
      const { runInit, runInitGit } = await import('../runner/init.js');
      if (git) runInitGit();
      else runInit(options);
    });
}
