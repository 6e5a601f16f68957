import { InputError } from '@asmgold/base';
import { documentOf } from '../listing/document.js';
import { markMnemonic } from '../listing/operation.js';
import { sampleOf, splitLines } from '../listing/split.js';
import { text as plainText } from '../text.js';
import type { Language } from '../view.js';
import { gnuSyntax } from './comments.js';
import { readAssembly } from './items.js';
import { withLongNames } from './long-names.js';
import { GNU_NAMING } from './names.js';

const DIRECTIVE = /^[ \t]*\.(?:text|section|globl|global|cfi_startproc|p2align|intel_syntax|type|file)\b/m;
// All that a filtered listing has: a label in the first column, and then something indented.
const LABELLED_LINE = /^[\w.$@"][^\n#;]{0,4096}:(?:[ \t]{1,80}[#;@/][^\n]{0,4096})?\n{1,2}[ \t]+[a-z.]/m;

export const gnu: Language = {
  name: 'gnu',
  extensions: ['.s', '.asm', '.amdgcn'],
  recognizes: (text) => DIRECTIVE.test(sampleOf(text)) || LABELLED_LINE.test(sampleOf(text)),
  read(text, options) {
    const { file } = options;
    const lines = splitLines(text, gnuSyntax(text), file);
    if (lines.length === 0) throw new InputError('holds no assembly', { file, line: 1, column: 1 });
    const listing = readAssembly(withLongNames(lines), markMnemonic);
    return listing ? documentOf([listing], GNU_NAMING) : plainText.read(text, options);
  },
};
