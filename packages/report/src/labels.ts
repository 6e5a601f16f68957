// Short names that still tell the instances of a template apart. Where two long names would be cut to the same
// `gemm<...>(...)`, each keeps the words that its namesakes do not all have in that place:
//
//   gemm<Tile<128, 64>, half, RowMajor>(Params)    gemm<...64...half...>
//   gemm<Tile<128, 32>, float, RowMajor>(Params)   gemm<...32...float...>
import { groupBy } from '@asmgold/base';
import type { ItemDiff } from '@asmgold/diff';
import { asWritten, baseOf, shorten, withoutParameters } from './names.js';
import type { RenderOptions } from './options.js';

/** An item's readable name, with its module where the file has several. */
export type Label = (item: ItemDiff) => string;

/** Deeper brackets count as this deep. */
const DEEPEST = 12;

/** The words of a name, by their place among its brackets and commas. */
function placedWords(name: string): Map<string, string> {
  const words = new Map<string, string>();
  const path: number[] = [];
  let nth = 0;
  for (const [token] of name.matchAll(/[<(,>)]|[^<(,>)\s:]+/g)) {
    if (token === '<' || token === '(') path.push(token === '<' ? 0 : 0.5);
    else if (token === '>' || token === ')') path.pop();
    else if (token === ',' && path.length > 0) path[path.length - 1]!++;
    else if (path.length > 0) words.set(`${path.slice(0, DEEPEST)} ${nth++} ${token}`, token);
    if ('<(,>)'.includes(token)) nth = 0;
  }
  return words;
}

function distinguished(fullNames: string[], width: number): string[] {
  const bare = fullNames.map(withoutParameters);
  const names = new Set(bare).size === bare.length ? bare : fullNames;
  if (names === bare && bare.every((name) => name.length - baseOf(name).length <= width)) return bare;
  const words = names.map(placedWords);
  const shared = new Set([...words[0]!.keys()].filter((place) => words.every((each) => each.has(place))));
  const own = words.map((each) => [...new Set([...each].flatMap(([place, word]) => (shared.has(place) ? [] : word)))]);
  return names.map((name, index) => {
    const [open, close] = name.includes('<') ? '<>' : '()';
    const base = shorten(baseOf(name), width).replace(/^.{12,}::/, '...::');
    const arguments_ = shorten(['', ...own[index]!, ''].join('...'), 2 * width);
    return `${base}${open}${arguments_}${close}`;
  });
}

/** Names each of `items` in about `width` characters, and in more where it takes more to tell them apart. */
export function labeller(items: readonly ItemDiff[], width: number, { demangle = asWritten }: RenderOptions): Label {
  const names = new Set(items.map(({ name }) => demangle(name)));
  const labels = new Map(Array.from(names, (name) => [name, shorten(withoutParameters(name), width)]));
  for (const namesakes of groupBy(names, baseOf).values()) {
    const plain = new Set(namesakes.map((name) => labels.get(name)!));
    const isClear = plain.size === namesakes.length && ![...plain].some((label) => label.includes('<...>'));
    if (isClear || namesakes.length === 1) continue;
    distinguished(namesakes, width).forEach((label, index) => void labels.set(namesakes[index]!, label));
  }
  return ({ name, module }) => labels.get(demangle(name)) + (module === undefined ? '' : ` [${shorten(module, 40)}]`);
}
