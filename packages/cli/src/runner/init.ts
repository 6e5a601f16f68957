import { basename } from 'node:path';
import { type InitOptions, init } from '@asmgold/approve';
import { counted } from '@asmgold/base';
import { setUpGitDriver } from '@asmgold/host';
import { print } from '../output.js';

export function runInit(options: InitOptions): void {
  const { file, config, fixtures, ignoredReceived } = init(options);
  const lines = [
    `Wrote ${basename(file)}: ${counted(config.suites.length, 'suite')}, ${counted(fixtures, 'fixture')}.`,
    ...new Set(
      config.suites.flatMap(({ compileCommands }) =>
        compileCommands ? `The flags come from ${compileCommands}.` : [],
      ),
    ),
    ...config.suites.flatMap(({ build }) =>
      build ? `Edit its "build" to match your own flags: ${build.join(' ')}` : [],
    ),
    ...(ignoredReceived ? ['Added *.received.* to .gitignore.'] : []),
    `${fixtures > 0 ? 'Run' : 'Put assembly under fixtures/, then run'} \`asmgold check\`, and \`asmgold approve\` to record the goldens.`,
  ];
  print(`${lines.join('\n')}\n`);
}

export function runInitGit(): void {
  setUpGitDriver();
  print(
    'git diff now shows PTX through asmgold in this clone; --no-ext-diff gives the raw text.\n' +
      'Commit .gitattributes, and run `asmgold init --git` in each other clone.\n',
  );
}
