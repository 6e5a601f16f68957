import { type GoldenDocument, type LabelMention, mentionAt, NO_MENTIONS } from '../document.js';
import type { Settings } from '../options.js';
import { hasPrefixedAddresses, inUsualLayout, OBJDUMP_SYMBOL, readObjdumpRow, showsBytes } from '../syntax/objdump.js';
import { linesIn } from '../text.js';
import { type Disassembler, filterDisassembly, instructionText } from './disassembly.js';

const DESTINATION = /\s[\da-f]+\s+<([^+<>]+)(?:\+0x[\da-f]+)?>$/;

/** The name in a trailing `401120 <name+0x1c>`. */
function destination(text: string): readonly LabelMention[] {
  const name = text.endsWith('>') ? DESTINATION.exec(text)?.[1] : undefined;
  return name === undefined ? NO_MENTIONS : [mentionAt(name, text.indexOf(name))];
}

/** Reads the output of `objdump -d`. */
export function filterObjdump(text: string, settings: Settings): GoldenDocument {
  const usual = settings.shared('usual', () =>
    hasPrefixedAddresses(text)
      ? [...linesIn(text)]
          .flatMap(inUsualLayout)
          .map((line) => `${line}\n`)
          .join('')
      : text,
  );
  const withBytes = settings.shared('bytes', () => showsBytes(linesIn(usual)));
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
  return filterDisassembly(linesIn(usual), objdump, settings);
}
