import { type GoldenDocument, type LabelMention, mentionAt } from '../document.js';
import type { Settings } from '../options.js';
import { hasPrefixedAddresses, inUsualLayout, OBJDUMP_SYMBOL, readObjdumpRow, showsBytes } from '../syntax/objdump.js';
import { splitLines } from '../text.js';
import { type Disassembler, filterDisassembly, instructionText } from './disassembly.js';

const DESTINATION = /\s[\da-f]+\s+<([^+<>]+)(?:\+0x[\da-f]+)?>$/;

/** The name in a trailing `401120 <name+0x1c>`. */
function destination(text: string): LabelMention[] {
  const name = text.endsWith('>') ? DESTINATION.exec(text)?.[1] : undefined;
  return name === undefined ? [] : [mentionAt(name, text.indexOf(name))];
}

/** Reads the output of `objdump -d`. */
export function filterObjdump(text: string, settings: Settings): GoldenDocument {
  const lines = settings.shared('lines', () =>
    hasPrefixedAddresses(text) ? splitLines(text).flatMap(inUsualLayout) : splitLines(text),
  );
  const withBytes = settings.shared('bytes', () => showsBytes(lines));
  const objdump: Disassembler = {
    position: /^(\/[^:]+):(\d+)/,
    header: (line) => OBJDUMP_SYMBOL.exec(line)?.[2],
    // With neither a header nor bytes to go by, `1: ret` is assembler source.
    readsHeaderless: withBytes,
    code(line, source) {
      const row = readObjdumpRow(line, withBytes);
      if (row === undefined) return undefined;
      const address = Number.parseInt(row.address, 16);
      if (row.kind === 'relocation') return { text: `   ${row.type} ${row.value}`, address };
      const text = instructionText(row.target ? `${row.text} ${row.target}` : row.text, settings);
      return { text, source, labels: destination(text), address, opcodes: row.bytes };
    },
  };
  return filterDisassembly(lines, objdump, settings);
}
