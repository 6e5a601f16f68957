import { type GoldenDocument, type GoldenLine, mentionAt, newDefinitions } from '../document.js';
import type { Settings } from '../options.js';
import { linesIn } from '../text.js';

// An address, the depth of inclusion, up to four bytes (`rr` awaits the linker, `xx` is reserved), and the source.
const CA65_LINE = /^([\dA-F]{6})[r ] \d+ {0,2}((?:(?:[\dA-F]{2}|rr|xx)(?: |$)){0,4})(.*)/;

/** Reads the output of `ca65 --listing`. */
export function filterCa65Listing(text: string): GoldenDocument {
  const asm: GoldenLine[] = [];
  for (const line of linesIn(text)) {
    const [, address, bytes = '', source = ''] = CA65_LINE.exec(line) ?? [];
    const listed = (bytes === '' ? '' : `${address}: ${bytes}`).padEnd(21) + source.trim();
    if (listed.trim() !== '') asm.push({ text: listed });
  }
  return { asm };
}

const DA65_CONSTANT = /^(\w+)\s*:=\s*(\S+)/;
const DA65_STATEMENT = /^(?:(\w+):\s*| +|(?=;))(.*)/;
const DA65_LABEL = /\bL([\dA-F]{4})\b/;

/** Reads the output of `da65`, the disassembler of cc65. */
export function filterDa65Listing(text: string, settings: Settings): GoldenDocument {
  const asm: GoldenLine[] = [];
  // A definition points at the line after its name.
  const labelDefinitions = newDefinitions();
  for (const line of linesIn(text)) {
    const constant = DA65_CONSTANT.exec(line);
    if (constant) {
      labelDefinitions[constant[1]!] = asm.push({ text: `${constant[1]} := ${constant[2]}` }) + 1;
      continue;
    }
    const [, label, statement = ''] = DA65_STATEMENT.exec(line) ?? [];
    if (settings.directives && statement.startsWith('.')) continue;
    if (label !== undefined) {
      const address = DA65_LABEL.exec(label)?.[1];
      const text = `${label}:`;
      labelDefinitions[label] =
        asm.push(address === undefined ? { text } : { text, address: Number.parseInt(address, 16) }) + 1;
    }
    if (statement === '' || (settings.comments && statement.startsWith(';'))) continue;
    const listed = `  ${statement}`;
    const operand = DA65_LABEL.exec(listed);
    asm.push(operand ? { text: listed, labels: [mentionAt(operand[0], operand.index)] } : { text: listed });
  }
  return { asm, labelDefinitions };
}
