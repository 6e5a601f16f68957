import { described, text } from '@asmgold/base/schema';
import * as v from 'valibot';

/** The rest of an entry is a launch, which `@asmgold/execute` validates. */
const entry = v.looseObject({
  file: v.optional(described('A launch file, as for asmgold run. Without it, the launch is written here.', text)),
  fixtures: v.optional(described('A glob pattern for the fixtures that it applies to. By default, all.', text)),
  golden: v.optional(
    described(
      'Keeps a golden of its results under this name.',
      v.pipe(v.string('expected a name for the golden'), v.regex(/^[\w+-]+$/, 'must be letters, digits and _ + -')),
    ),
  ),
  maxSteps: v.optional(
    described('The most instructions for the run of its golden.', v.pipe(v.number(), v.integer(), v.minValue(1))),
  ),
});

const pathOrEntry = v.union([text, entry], 'expected the path of a launch file, or an object');

/** A union would not say which key of an object is at fault. */
export const launchesSchema = v.array(v.lazy((given) => (typeof given === 'object' ? entry : pathOrEntry)));
