import { described, list, record, regex, text } from '@asmgold/base/schema';
import { DIALECT_NAMES, FILTER_NAMES } from '@asmgold/filters';
import * as v from 'valibot';
import { ACCEPT_LEVELS } from '../formats.js';
import { suiteExpectationsSchema } from './expectations.js';
import { launchesSchema } from './launches.js';

const filterName = `(?:${FILTER_NAMES.join('|')})`;
const filterSet = v.pipe(
  v.string(),
  v.regex(
    new RegExp(`^(?:none|${filterName}(?:,${filterName})*)$`),
    (issue) => `${issue.received} is neither "none" nor a comma list of ${FILTER_NAMES.join(', ')}`,
  ),
);

function command(...placeholders: string[]) {
  return v.pipe(
    v.array(v.string(), 'expected a list of arguments, as no shell is used'),
    v.minLength(1, 'must not be empty'),
    v.check((words) => words[0] !== '', 'must start with a program'),
    v.check(
      ([program = '']) => !/\s.*\{[a-z]+\}/.test(program),
      'needs a string for each argument, as no shell is used',
    ),
    v.checkItems(
      (word) => (word.match(/(?<!\$)\{[a-z]+\}/g) ?? []).every((found) => placeholders.includes(found)),
      `unknown placeholder; valid placeholders: ${placeholders.join(', ')}`,
    ),
  );
}

const matching = (pattern: RegExp, message: string) => v.check((path: string) => pattern.test(path), message);

const goldenPath = v.pipe(
  v.string(),
  v.regex(/^(?:[^{}]|\{(?:fixture|name|suite|filters)\})*$/, 'may hold only {fixture}, {name}, {suite} and {filters}'),
  matching(/^(?:\{fixture\}[^/]*$|.*\{name\})/, 'must hold {name}, or be {fixture} followed by a suffix'),
  matching(/^(?!.+\{fixture\})/, 'may hold {fixture} only at its start'),
  matching(/\{filters\}.*\.\w+$/, 'must hold {filters} and end with an extension'),
  matching(
    /^(?!\/|.*[\\:]|(?:.*\/)?\.\.?\/)/,
    'must be a path below the config file, with "/" and without "." or ".."',
  ),
);

const suiteEntries = record({
  name: v.optional(
    described(
      'Its goldens go under approved/NAME/, or under approved/ if it has no name.',
      v.pipe(v.string(), v.regex(/^[^./\\:][^/\\:]*$/, 'must be a plain folder name')),
    ),
  ),
  fixtures: described(
    'Glob patterns, from the folder of this file. One that starts with "!" excludes.',
    v.pipe(
      list(text),
      v.check((patterns) => patterns.some((pattern) => !pattern.startsWith('!')), 'must not only exclude'),
    ),
  ),
  filters: v.optional(
    described(
      'Filter sets. Each gives one golden for each fixture. By default directives,labels,comments.',
      list(filterSet),
    ),
  ),
  goldens: v.optional(
    described(
      'The kinds of golden to keep. By default filtered, and for PTX, LLVM IR and MLIR also normalized. With filtered alone, a change that the filters hide passes.',
      list(v.picklist(['filtered', 'normalized'])),
    ),
  ),
  accept: v.optional(
    described(
      'The worst verdict or behaviour that passes. A normalized golden always accepts renamed.',
      v.picklist(ACCEPT_LEVELS),
    ),
    'identical',
  ),
  expect: v.optional(
    described(
      'Rules that hold whatever the goldens say. A case that breaks one cannot be approved.',
      suiteExpectationsSchema,
    ),
    [],
  ),
  launches: v.optional(
    described(
      'Tried first on a kernel that changed. One with a "golden" also keeps a golden of its results.',
      launchesSchema,
    ),
    [],
  ),
  build: v.optional(
    described(
      'Compiles {fixture} into {output}, or to standard output. No shell is used.',
      command('{fixture}', '{output}'),
    ),
  ),
  compileCommands: v.optional(
    described(
      'A compile_commands.json, in place of "build". Each architecture that it compiles a fixture for is a case.',
      text,
    ),
  ),
  timeoutSeconds: v.optional(
    described('How long a build or your own filter may run.', v.pipe(v.number(), v.gtValue(0), v.maxValue(86_400))),
    120,
  ),
  filter: v.optional(
    described(
      'Your own filter, in place of the built-in ones: a module or a command.',
      v.pipe(
        record({
          module: v.optional(described('Its default export is (text, {filters, fixture}) => string | object.', text)),
          command: v.optional(
            described(
              'Reads the assembly from {input} or standard input, and prints the golden.',
              command('{input}', '{filters}', '{fixture}'),
            ),
          ),
        }),
        v.check((filter) => Object.keys(filter).length === 1, 'needs either "module" or "command"'),
      ),
    ),
  ),
  scrub: v.optional(
    described(
      'Replacements made in the assembly before anything reads it.',
      v.array(record({ pattern: regex, replacement: v.string() })),
    ),
    [],
  ),
  goldenPath: v.optional(described('Where filtered goldens go, such as "{fixture}.{filters}.json".', goldenPath)),
  hideFunctions: v.optional(described('The binary filter drops functions that match this.', regex)),
  dialects: v.optional(
    described(
      'Dialects by glob pattern; the first match wins. Other fixtures are detected from their content.',
      v.record(text, v.picklist(DIALECT_NAMES)),
    ),
    {},
  ),
});

const suite = v.pipe(
  suiteEntries,
  v.check(({ build, compileCommands }) => !build || !compileCommands, 'has both "build" and "compileCommands"'),
);

/** The one validator. The published JSON Schema is generated from it. */
export const configSchema = record({ $schema: v.optional(v.string()), suites: list(suite) });

/** `asmgold.config.json`, as it is written. */
export type Config = v.InferInput<typeof configSchema>;

export type SuiteConfig = Config['suites'][number];

/** A suite with its defaults filled in. */
export type Suite = v.InferOutput<typeof suite>;

/** Such a suite tests its filters, so what they hide may change. */
export const keepsOnlyFiltered = ({ goldens }: Suite) => goldens?.includes('normalized') === false;
