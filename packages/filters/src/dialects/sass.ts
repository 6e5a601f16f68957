import { type GoldenDocument, type LazyDocument, NO_MENTIONS } from '../document.js';
import { filterGnu } from '../gnu/index.js';
import type { Settings } from '../options.js';
import { readSassRow, SASS_FUNCTION, SASS_POSITION, SASS_WORD } from '../syntax/sass.js';
import { linesIn } from '../text.js';
import { type Disassembler, filterDisassembly, instructionText } from './disassembly.js';

// A `{` opens a pair of instructions that issue together, and a `}` stands for the `;` of the second.
const INSTRUCTION = /^(?:\{\s*)?([@A-Z][^;]*)(.*)/;
const LABEL = /^(?!\.text\.)(\S*[^\s:]):\s*$/;

/** Reads the output of `nvdisasm`, `cuobjdump -sass` or Triton. */
export function filterSassListing(text: string, settings: Settings): GoldenDocument {
  const nvdisasm: Disassembler = {
    position: SASS_POSITION,
    header: (line) => (SASS_FUNCTION.exec(line) ?? LABEL.exec(line))?.[1],
    localLabel: /^(?:\.L|LBB\d+$)/,
    readsHeaderless: true,
    code(line, source) {
      const { address, text = '' } = readSassRow(line) ?? {};
      const [, statement, rest] = INSTRUCTION.exec(text) ?? [];
      if (statement === undefined) return undefined;
      const brace = rest === '' ? statement.lastIndexOf('}') : -1;
      const shown = instructionText(brace === -1 ? statement : statement.slice(0, brace), settings);
      const opcodes = SASS_WORD.exec(line)?.slice(1) ?? [];
      return address === undefined
        ? { text: shown, source, labels: NO_MENTIONS, opcodes }
        : { text: shown, source, labels: NO_MENTIONS, address, opcodes };
    },
  };
  return filterDisassembly(linesIn(text), nvdisasm, settings);
}

/**
 * Whether this is a listing of `nvdisasm -hex`, the one form of SASS that Compiler Explorer has goldens for.
 * In them `comments` without `binary` removes instructions, and to match them so must we.
 */
export function commentsLoseInstructions(text: string): boolean {
  return SASS_WORD.test(text) && !SASS_FUNCTION.test(text);
}

/** Reads SASS as assembler source. */
export function filterSassSource(text: string, settings: Settings): LazyDocument {
  if (!commentsLoseInstructions(text)) return filterGnu(text, settings, { isComment: () => false });
  if (settings.comments) {
    settings.warn(
      "as in Compiler Explorer, 'comments' removes instructions of this listing; add 'binary' to keep them",
    );
  }
  return filterGnu(text, settings, { isComment: (line) => line.trimStart().startsWith('@') || line.endsWith('*/') });
}
