import {
  type GoldenDocument,
  type GoldenLine,
  type LabelMention,
  NO_MENTIONS,
  newDefinitions,
  type SourcePosition,
} from '../document.js';
import type { Settings } from '../options.js';
import { withoutSandbox } from '../source-files.js';
import { trimLine } from '../trim.js';

/** How a disassembler spells things. */
export interface Disassembler {
  /** Captures a path and a line number. */
  position: RegExp;
  /** The name of the function or label that starts here. */
  header(line: string): string | undefined;
  /** Labels that lie within a function and are hidden with it. */
  localLabel?: RegExp;
  /** Whether code may come before the first header, as in an excerpt. */
  readsHeaderless: boolean;
  /** The output line for an instruction or a relocation; undefined for anything else. */
  code(line: string, source: SourcePosition | null): GoldenLine | undefined;
}

/** An instruction as every disassembly prints it. */
export function instructionText(instruction: string, { trim }: Settings): string {
  return ` ${trim ? trimLine(instruction) : instruction}`;
}

/** The `binary` filter: keeps the headers and the code of a disassembly, and drops all else. */
export function filterDisassembly(
  lines: Iterable<string>,
  disassembler: Disassembler,
  settings: Settings,
): GoldenDocument {
  const asm: GoldenLine[] = [];
  const labelDefinitions = newDefinitions();
  let source: SourcePosition | null = null;
  let name = '';
  let hidden = !disassembler.readsHeaderless;
  let hasTakenBack = false;

  for (const line of lines) {
    const position = disassembler.position.exec(line);
    const header = position ? undefined : disassembler.header(line);
    if (position) {
      const file = settings.dontMaskFilenames ? withoutSandbox(position[1]!) : null;
      source = { file, line: Number(position[2]), mainsource: true };
    } else if (header !== undefined) {
      name = header;
      if (!disassembler.localLabel?.test(name)) hidden = settings.hidesFunction(name);
      if (!hidden) labelDefinitions[name] = asm.push({ text: `${name}:`, source: null, labels: NO_MENTIONS });
    } else if (!hidden && settings.library && source === null) {
      // A label goes with its code, though the goldens keep the first one's definition. objdump repeats the name
      // before it gives the first position.
      if (line !== `${name}():` && asm.length > 0 && asm.length === labelDefinitions[name]) {
        asm.pop();
        if (hasTakenBack) delete labelDefinitions[name];
        hasTakenBack = true;
      }
    } else if (!hidden) {
      const code = disassembler.code(line, source);
      if (code) asm.push(code);
    }
  }

  const isDefined = ({ name }: LabelMention) => name in labelDefinitions;
  for (const line of asm) if (line.labels?.every(isDefined) === false) line.labels = line.labels.filter(isDefined);
  return { asm, labelDefinitions };
}
