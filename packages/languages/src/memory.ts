// How much heap it takes to read, compare and print a text. The figures are upper bounds, measured on the densest texts
// of each language; `test/memory.test.ts` runs those at the largest size that they let through.
import { LONG_TABLE } from './gnu/tables.js';
import { detectLanguage } from './languages.js';

/** Bytes for each. An item is a symbol or a function, of which `itemStart` matches the line. */
interface Costs {
  statement: number;
  word: number;
  comma: number;
  item: number;
  itemStart: RegExp;
}

const BYTES_PER_CHARACTER = 5;
const LISTING: Costs = { statement: 750, word: 140, comma: 0, item: 3200, itemStart: /^(?!\.?L)[^\s:]+(?: <.*>)?:/ };
const IR: Costs = { statement: 500, word: 130, comma: 600, item: 3200, itemStart: /^[@!#]|^\s*(?:de|[\w.]*func)/ };
const COSTS: Record<string, Costs> = {
  ptx: { statement: 330, word: 40, comma: 140, item: 7000, itemStart: /\.(?:entry|func)\s|^\.[^;]*;/ },
  llvm: IR,
  mlir: { ...IR, statement: 800 },
};
/** No text takes more for a character, so a short one need not be looked at. */
export const MOST_BYTES_PER_CHARACTER = 1000;
/** For each value of a long table in GNU assembly, which is read as rows. */
const TABLE_VALUE = 130;
const TABLE_LINE = /^[ \t]*\.(?:byte|short|value|long|word|quad|[hx]word|zero)[ \t]+-?\d[\w, -]*(?:[#@/;].*)?$/;

const countOf = (line: string, pattern: RegExp) => {
  let count = 0;
  for (pattern.lastIndex = 0; pattern.test(line); ) count++;
  return count;
};
const [WORD, COMMA, SEPARATOR] = [/[\w.$]+/g, /,/g, /;(?=[ \t]*[^\s/])/g];

export function estimateMemory(text: string, file?: string): number {
  const language = detectLanguage(text, file) ?? '';
  const costs = COSTS[language] ?? LISTING;
  let bytes = text.length * BYTES_PER_CHARACTER;
  /** What the run of numbers so far takes as statements, and how many values it holds. */
  let [asStatements, values] = [0, 0];
  const endRun = () => {
    bytes += values < LONG_TABLE ? asStatements : values * TABLE_VALUE;
    [asStatements, values] = [0, 0];
  };
  for (let start = 0; start < text.length; ) {
    const feed = text.indexOf('\n', start);
    const line = text.slice(start, feed === -1 ? text.length : feed);
    start += line.length + 1;
    const [words, commas] = [countOf(line, WORD), countOf(line, COMMA)];
    if (words === 0 && line.trim() === '') continue;
    const cost = (1 + countOf(line, SEPARATOR)) * costs.statement + words * costs.word + commas * costs.comma;
    if (language === 'gnu' && TABLE_LINE.test(line)) {
      asStatements += cost;
      values += commas + 1;
      continue;
    }
    if (values > 0) endRun();
    bytes += cost + (costs.itemStart.test(line.slice(0, 4096)) ? costs.item : 0);
  }
  endRun();
  return bytes;
}
