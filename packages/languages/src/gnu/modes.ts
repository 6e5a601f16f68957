import { solid } from '../listing/split.js';

/** Directives that overrule each other. */
const FAMILIES: [family: string, members: RegExp][] = [
  ['syntax', /^\.(?:intel|att)_syntax$/],
  ['code', /^\.(?:code\w*|thumb|thumb_func|force_thumb|arm)$/],
];
/** What MIPS starts with, so that setting it again is like never having left it. */
const DEFAULT = /^\.set (?:reorder|macro|at)$/;

/** The settings under which an instruction is read. A function that moves past a `.thumb` is other code. */
export class Modes {
  /** The directives in force. */
  current = '';
  private settings = new Map<string, string>();
  private readonly stack: Map<string, string>[] = [];

  /** RISC-V's assembler writes the file's attributes, and pads its sections, by the options that it ends with. */
  get options(): string {
    return [...this.settings.values()].filter((setting) => setting.startsWith('.option')).join('; ');
  }

  follow(name: string, pieces: string[]): void {
    const operand = solid(pieces)[1] ?? '';
    const text = name === '.thumb_func' ? '.thumb' : pieces.join('');
    if (operand === 'push') this.stack.push(new Map(this.settings));
    else if (operand === 'pop') this.settings = this.stack.pop() ?? this.settings;
    else {
      const family = familyOf(name, operand, text);
      this.settings.delete(family);
      if (!DEFAULT.test(text)) this.settings.set(family, text);
    }
    this.current = [...this.settings.values()].sort((a, b) => compare(rank(a), rank(b))).join('; ');
  }
}

/** Only the settings that name a processor or its features bear on each other, and so keep their order. */
const rank = (setting: string) => (/^\.(?:arch|cpu|fpu|option|set)/.test(setting) ? '' : setting);
const compare = (a: string, b: string) => Number(a > b) - Number(a < b);

/** Of RISC-V's and MIPS's settings, those that reach no flag of the object file. */
const ONLY_LOCAL = /^\.(?:option|set) (?:push|pop|no\w+|relax|pic|reorder|macro|at)$/;

/** Whether the directive also leaves its mark on the object file, or on how all of it is spelled. */
export function marksFile(name: string, pieces: string[]): boolean {
  if (name === '.option' || name === '.set') return !ONLY_LOCAL.test(pieces.join(''));
  return /^\.(?:arch|cpu|fpu|machine|\w+_syntax)$/.test(name);
}

function familyOf(name: string, operand: string, text: string): string {
  // These add to what is in force: `.option arch, +v`, and `.arch .avx2` on x86.
  if (operand === 'arch' || operand.startsWith('.')) return text;
  if (name === '.option' || name === '.set') return `${name} ${operand.replace(/^no/, '')}`;
  return FAMILIES.find(([, members]) => members.test(name))?.[0] ?? name;
}
