// Each dialect, and `library`, on an input and on a tenth of it.
//
// The document of a tenth is dropped before V8 collects its young generation, and so is never copied to the old one, as
// any larger document is once. The second baseline pays that too: it filters all ten tenths and keeps their documents.
import type { FilterOptions } from '@asmgold/filters';
import { type Bench, library } from '../bench.js';

const UNITS = 20_000;
/** All numbers then have six digits, so that ten times the units are ten times the text. */
const FIRST = 100_000;
const filters = ['directives', 'labels', 'comments', 'library'] as const;
const binary = ['binary', ...filters] as const;

const kernel = (n: number) => `.visible .entry k${n}(\n\t.param .u32 p\n)\n{\n\t@%p1 bra $L${n};\n$L${n}:\n\tret;\n}\n`;
const sass = (n: number) => `.L_x_${n}:\n\t//## File "k.cu", line ${n}\n        /*0010*/   @P0 BRA \`(.L_x_${n}) ;\n`;

const SHAPES: [title: string, options: FilterOptions, unit: (n: number) => string][] = [
  [
    'gnu, one library function with many labels',
    { dialect: 'gnu', filters },
    (n) => `\t.file 2 "lib.h"\n.L${n}:\n\t.loc 2 ${n} 0\n\tjmp\t.L${n}\n`,
  ],
  [
    'gnu, a chain of data',
    { dialect: 'gnu', filters },
    (n) => `\t.globl d${n - (n % UNITS)}\nd${n}:\n\t.quad\td${n + 1}\n`,
  ],
  ['objdump', { dialect: 'gnu', filters: binary }, (n) => `00 <f${n}>:\n/a.c:${n}\n   0:\teb 00 \tjmp    0 <f${n}>\n`],
  ['ptx', { dialect: 'ptx', filters }, kernel],
  ['ptx-indented', { dialect: 'ptx-indented', filters }, kernel],
  ['sass', { dialect: 'sass', filters }, sass],
  ['sass, binary', { dialect: 'sass', filters: binary }, sass],
  [
    'msvc',
    { dialect: 'msvc', filters },
    (n) =>
      `; Function compile flags: /O2\nf${n} PROC\n; File example.c\n; Line ${10 + (n % 89)}\n\tret\t0\nf${n} ENDP\n`,
  ],
  ['iar', { dialect: 'iar', filters }, (n) => `//  ${n} return;\nf${n}:\n        BX LR\n`],
  ['ca65, binary', { dialect: 'ca65', filters: binary }, (n) => `000000r 1  AD rr rr         lda x${n}\n`],
  ['cc65, binary', { dialect: 'cc65', filters: binary }, (n) => `L${n}:  jmp     L8000\n`],
];

export async function run(bench: Bench): Promise<void> {
  for (const [title, options, unit] of SHAPES) {
    const textOf = (first: number, count: number) =>
      Array.from({ length: count }, (_, n) => unit(FIRST + first + n)).join('');
    const whole = textOf(0, 10 * UNITS);
    const tenths = Array.from({ length: 10 }, (_, index) => textOf(index * UNITS, UNITS));
    const filter = (text: string) => library.filterAssembly(text, options);
    await bench.compare(title, {
      ours: { name: `${(whole.length / 1e6).toFixed(1)} MB`, call: () => filter(whole) },
      baselines: [
        { name: 'a tenth', call: () => filter(tenths[0]!) },
        { name: 'ten tenths, all kept', call: () => tenths.map(filter) },
      ],
      target: 'at most 11 × and 1.1 ×',
      maxRuns: 5,
    });
  }
}
