import { type Both, both, listed } from '@asmgold/base';
import type { OptionChanges } from '../compare/option-changes.js';

const TAKES_VALUE = /^(?:-X[\w-]+|--(?:ptxas|compiler)-options|--?maxrregcount|-[DUIx]|-isystem|-include|-mllvm)$/;
/** Those that only make it print or warn are left out. */
const FOR_PTXAS =
  /^(?:--?maxrregcount|(?:-Xptxas|-Xcuda-ptxas|--ptxas-options)(?![= ](?:-v|--verbose|--?[wW][\w-]*)$))/;
const MOST_NAMED = 6;

function flagsOf(words: string[]): string[] {
  const flags: string[] = [];
  for (let at = 1; at < words.length; at++)
    flags.push(TAKES_VALUE.test(words[at]!) ? `${words[at]} ${words[++at]}` : words[at]!);
  return flags;
}

/** `flags: lost -DTILE=4; gained -DTILE=8` */
export function flagChanges(words: Both<string[]>): OptionChanges {
  const flags = both((side) => flagsOf(words[side]));
  const [lost, gained] = [
    flags.old.filter((it) => !flags.new.includes(it)),
    flags.new.filter((it) => !flags.old.includes(it)),
  ];
  function describe(isForPtxas: boolean): string | undefined {
    const phrases = Object.entries({ lost, gained }).flatMap(([verb, all]) => {
      const some = all.filter((flag) => FOR_PTXAS.test(flag) === isForPtxas);
      return some.length > 0 ? `${verb} ${listed(some, MOST_NAMED)}` : [];
    });
    return phrases.length > 0 ? `flags${isForPtxas ? ' for ptxas' : ''}: ${phrases.join('; ')}` : undefined;
  }
  return { noted: describe(false), decisive: describe(true) };
}
