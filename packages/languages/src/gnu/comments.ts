import { type Syntax, sampleOf } from '../listing/split.js';

export const ASSEMBLY_WORD = /[\w.$\u0080-\u009f\u00a1-\uffff]+/y;

const PREPROCESSOR = /#[ \t]*(?:include[ \t]*["<]|(?:define|undef|ifn?def)[ \t]+\w|(?:el)?if\b)/y;
// `mov r0, #1`: where `#` marks a number, it starts no comment within a line.
const HASH_MARKS_NUMBERS = /^[ \t]+[a-z][\w.]{0,20}[ \t]+[\w[{][\w, [\]{}.!-]{0,40}, ?#/m;
// Elsewhere `;` parts two statements.
const SEMICOLON_COMMENTS =
  /^; (?:%bb\.\d|start of function)|; -- Begin function|^[\w.$]{1,4096}:[ \t]+; @|^__SP_H__ =|^\t\.amdgcn_target/m;
const GCC_VERBOSE = /^# GNU C|^[ \t]+[a-z]\w{0,20}\t[^#\n]{0,200}\t# /m;

/**
 * Each target has its own comment mark, and another's may be an operand or a separator there. So a mark
 * counts only where no target could mean anything else by it; a comment that is missed is compared as code.
 */
export function gnuSyntax(text: string): Syntax {
  const sample = sampleOf(text);
  const hashMarksNumbers = HASH_MARKS_NUMBERS.test(sample) && !GCC_VERBOSE.test(sample);
  const semicolonComments = SEMICOLON_COMMENTS.test(sample);
  return {
    word: ASSEMBLY_WORD,
    isAssembly: true,
    hasBlockComments: true,
    startsComment(line, at, before) {
      const mark = line[at];
      if (mark === ';') return semicolonComments;
      if (mark !== '#' && mark !== '@' && !line.startsWith('//', at)) return false;
      if (before.length === 0) {
        PREPROCESSOR.lastIndex = at;
        return !PREPROCESSOR.test(line);
      }
      if (!/\s/.test(line[at - 1]!)) return false;
      if (mark === '/') return true;
      if (',[(='.includes(before.at(-1)!) || (mark === '#' && hashMarksNumbers)) return false;
      const rest = line.slice(at + 1, at + 40);
      const isLoneOperand = before.length === 1 && /^\s+-?\d\w*\s*$/.test(rest);
      // Intel's compiler writes a source position: `#12.5`. On Hexagon, `##name` is an operand.
      return /^(?:,|#*(?:\s|$)|\d+\.\d+(?:\s|$))/.test(rest) && !isLoneOperand;
    },
  };
}
