import { both, countNewlines, type Side } from '@asmgold/base';
import { prove } from '@asmgold/prove';
import { normalizePtx, type PtxModule, type PtxSymbol, parsePtx, type Statement } from '@asmgold/ptx';
import type { Item, Language, Local, Module } from '../view.js';
import { assertDifference, noteAsserts } from './asserts.js';
import { describeChanges, explainLiteral } from './changes/index.js';
import { compareInterfaces } from './interface.js';
import { ItemReader, isCode, type PtxItem, type PtxLocal, type PtxStatement } from './items.js';
import { stepsOf } from './steps.js';

// A module's first directive, or else what is left in a paste: a function's header, or a typed instruction.
const MARKS =
  /^[ \t]*(?:\.version[ \t]+\d+\.\d|(?:\.visible |\.weak )?\.entry[ \t]+[\w$]+\s?\(|(?:ld|st|mov|add|mul|cvt|setp)[.\w:]{0,60}\.[bsuf]\d\d?[ \t]+[%[{][^;\n]{0,200};)/m;

/** The parser keeps no positions for a module's first directives. Asked in the order of the text, this finds their lines. */
function lineFinder(text: string): (directive: string) => number {
  let [offset, line] = [0, 1];
  return (directive) => {
    const pattern = new RegExp(`^[^/\\n]{0,80}${directive.replace('.', '\\.')}\\b`, 'gm');
    pattern.lastIndex = offset;
    const start = pattern.exec(text)?.index ?? offset;
    line += countNewlines(text.slice(offset, start));
    offset = start + 1;
    return line;
  };
}

function moduleOf(module: PtxModule, text: string, lineOf: (directive: string) => number): Module<PtxItem> {
  const settings = Object.entries({
    ptxasOptions: module.ptxasOptions ?? '',
    '.target': module.target.join(', '),
    '.address_size': `${module.addressSize ?? ''}`,
  });
  const items = settings
    .filter(([, value]) => value !== '')
    .map(([name, value]): PtxItem => {
      const line = lineOf(name);
      const tokens = [
        { text: name, role: 'modifier' },
        { text: ' ', role: 'plain' },
        { text: value, role: 'literal' },
      ] as const;
      const statement: PtxStatement = { line, tokens: [...tokens], directive: name.slice(1) };
      return { kind: 'directive', name, header: [], body: [statement], lines: [line, line] };
    });
  return {
    name: module.target[0],
    ptx: module,
    facts: { producer: module.producer, version: module.version && `PTX ${module.version}` },
    items: items.concat(noteAsserts(new ItemReader(text).itemsOf(module))),
  };
}

function symbolNames(wanted: ReadonlyMap<Local | Item, string>): Map<PtxSymbol | undefined, string> {
  return new Map(Array.from(wanted, ([owner, name]) => [(owner as PtxLocal | PtxItem).symbol, name]));
}

export const ptx: Language<PtxItem> = {
  name: 'ptx',
  extensions: ['.ptx'],
  recognizes: (text) => MARKS.test(text),
  read(text, options) {
    const parsed = parsePtx(text, options);
    let modules: Module<PtxItem>[] | undefined;
    return {
      // Printing alone has no need of the view.
      get modules() {
        const lineOf = lineFinder(text);
        modules ??= parsed.map((module) => moduleOf(module, text, lineOf));
        return modules;
      },
      print(wanted) {
        const names = symbolNames(wanted);
        return normalizePtx(parsed, { names: (symbol) => names.get(symbol) });
      },
    };
  },
  steps: stepsOf,
  plainlyDiffer({ code: old }, { code: now }) {
    if (!old || !now) return false;
    const operation = (statement: Statement) => (statement.kind === 'instruction' ? statement.opcode : statement.kind);
    return (
      old.body.length !== now.body.length ||
      old.body.some((statement, index) => operation(statement) !== operation(now.body[index]!))
    );
  },
  compareInterfaces: ({ old, new: now }) =>
    old.code && now.code && compareInterfaces({ old: old.code.syntax, new: now.code.syntax }),
  prove(old, now, { keyOf, ...options }) {
    const syntax = { old: old.code!.syntax, new: now.code!.syntax };
    const proof = prove(syntax.old, syntax.new, { symbolKey: ({ name }, side) => keyOf(name, side), ...options });
    if (!proof.values) return proof;
    const ofCode = (row: Int32Array, side: Side) => row.filter((_, index) => isCode(syntax[side].body![index]!));
    const { values } = proof;
    const handedOn = values.handedOn && ofCode(values.handedOn, 'old');
    return { ...proof, values: { ...both((side) => ofCode(values[side], side)), handedOn } };
  },
  soleDifference: assertDifference,
  describe: describeChanges,
  note: explainLiteral,
};
