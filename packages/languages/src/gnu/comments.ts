// A mark that starts a comment on one target is an operand or a separator on another:
//
//   add x0, x1, x2, lsl # 1     AArch64: an immediate     x86: a comment
//   nop; addl $1, %eax          x86: a second statement   AMD GPU: a comment
//
// So the target is told from the statements first. Where they do not settle it, a mark counts only where every
// target reads it as a comment, and the rest is compared as code.
import { type Syntax, sampleOf } from '../listing/split.js';
import { Unstructured } from './unstructured.js';

export const ASSEMBLY_WORD = /[\w.$\u0080-\u009f\u00a1-\uffff]+/y;
/** With the two symbols that COFF gives a leading `@`. */
const WORD = new RegExp(`@(?:feat\\.00|comp\\.id)|${ASSEMBLY_WORD.source}`, 'y');

/** What starts a comment within a line. `//` is the mark of the targets that have no other. */
type Mark = '#' | '@' | ';' | '//';

const MNEMONIC = '[ \\t]*[a-z][\\w.]{0,30}[ \\t]+';
const OPERANDS = '[^#@;/!|\\n]{0,80}';
/** LLVM repeats a symbol's name in a comment: `f: # @f`. */
const namedAfter = (mark: string) => `[^#@;/\\n]{1,4096}(?::|@object|%object)[ \\t]+${mark} @`;
const anyLine = (...starts: string[]) => new RegExp(`^(?:${starts.join('|')})`, 'm');

const SIGNS: Record<Mark, RegExp> = {
  // x86, s390, RISC-V, MIPS, LoongArch and PowerPC
  '#': anyLine(
    `${MNEMONIC}${OPERANDS}%(?:[re](?:[a-d]x|[sd]i|[sbi]p)|[xyz]mm\\d|[a-d]l\\b|r(?:[89]|1[0-5]))`,
    `${MNEMONIC}(?:(?:[re](?:[a-d]x|[sd]i|[sb]p)|[xyz]mm\\d+|a0|t[0-6]|\\$\\w+),|[DQdq](?:WORD PTR|word ptr))`,
    '[ \\t]*(?:\\.(?:intel_syntax|att_syntax|abiversion|attribute[ \\t]+(?:arch|5),)|ret[lq][ \\t]*$|mflr |blr$)',
    namedAfter('##?'),
  ),
  // Arm
  '@': anyLine(
    '[ \\t]*(?:\\.(?:syntax[ \\t]+unified|eabi_attribute|fpu|thumb|thumb_func)\\b|bx[ \\t]+lr\\b|push[ \\t]+\\{)',
    namedAfter('@'),
  ),
  // AMD GPUs, AVR, MSP430, and AArch64 for Apple
  ';': anyLine(
    '[ \\t]*(?:\\.amd(?:gcn|hsa|gpu)_|s_(?:endpgm|waitcnt|load_)|v_mov_b32)',
    '; (?:%bb\\.\\d|start of function$)|__SP_H__ =',
    namedAfter(';'),
  ),
  // AArch64 elsewhere
  '//': anyLine(namedAfter('//')),
};
const AARCH64 = anyLine(`${MNEMONIC}[xw](?:\\d\\d?|zr), `);
const APPLE = anyLine('[ \\t]*\\.(?:section[ \\t]+__TEXT,|build_version|(?:macosx|ios)_version_min)');
/** `.req` gives an Arm register any name, and `, #1` or the 6502's `lda #1` is an immediate. */
const HASH_IS_OPERAND = anyLine(`${MNEMONIC}(?:${OPERANDS}, ?)?#[-$:<(]?\\w`, '[ \\t]*\\w+[ \\t]+\\.req\\b');
const STRINGS_AND_BLOCKS = /"(?:[^"\\\n]|\\.)*"?|\/\*[\s\S]*?(?:\*\/|$)/g;
const PREPROCESSOR = /#[ \t]*(?:include[ \t]*["<]|(?:define|undef|ifn?def)[ \t]+\w|(?:el)?if\b)/y;
/** Where `;` parts statements, this is only an unused label, `https:`, and then a comment. */
const LINK = /^;[ \t]*https?:\/\//;

/** Undefined where the statements point to no target, or to several. */
function markOf(text: string): Mark | undefined {
  const sample = sampleOf(text).replace(STRINGS_AND_BLOCKS, (found) => (found[0] === '"' ? '""' : ''));
  const marks = (Object.keys(SIGNS) as Mark[]).filter((mark) => SIGNS[mark].test(sample));
  if (marks.length === 0 && AARCH64.test(sample)) return APPLE.test(sample) ? ';' : '//';
  if (marks[0] === '#' && HASH_IS_OPERAND.test(sample)) return undefined;
  return marks.length === 1 ? marks[0] : undefined;
}

export interface GnuSyntax extends Syntax {
  /** Whether `;` is known to part two statements. */
  hasSeparator: boolean;
}

export function gnuSyntax(text: string): GnuSyntax {
  const own = markOf(text);
  const doubtful = own === undefined ? '#@;!|' : own;
  return {
    word: WORD,
    isAssembly: true,
    hasBlockComments: true,
    hasSeparator: own !== undefined && own !== ';',
    mayOpenComment: (before) => own === '//' || !before.slice(-64).some((piece) => doubtful.includes(piece)),
    onCutStatement(line) {
      // GNU's assembler reads two statements there, and LLVM's one.
      throw new Unstructured(`a comment of several lines ends within the statement on line ${line}`);
    },
    startsComment(line, at, before) {
      const mark = line[at];
      if (mark === ';') return own === ';' || (before.length === 0 && LINK.test(line.slice(at)));
      if (mark !== '#' && mark !== '@' && !line.startsWith('//', at)) return false;
      const startsStatement = before.length === 0 || (before.length === 2 && before[1] === ':');
      // After the `;;` that ends a bundle, `#` starts a statement or is within a comment already.
      if (mark === '#' && before.length === 2 && before[0] === ';' && before[1] === ';') return true;
      if (startsStatement && mark === '#') {
        PREPROCESSOR.lastIndex = at;
        return !PREPROCESSOR.test(line);
      }
      // `@f@8:` is a label on Windows.
      if (startsStatement)
        return mark === '/' || own === '@' || /^(?:\s|$|(?:NO_)?APP$)/.test(line.slice(at + 1, at + 8));
      const isApart = /\s/.test(line[at - 1]!);
      if (mark === '/') return isApart || own === '//' || own === '@' || ';:'.includes(before.at(-1)!);
      const last = before.at(-1)!;
      const isFirstOperand = before.length === 1 && /[^\s#]/.test(line[at + 1] ?? ' ');
      return mark === own && (isApart || mark === '#') && !isFirstOperand && !',[(='.includes(last);
    },
  };
}
