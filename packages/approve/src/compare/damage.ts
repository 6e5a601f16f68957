// The filters take any text, so what went wrong on the way to them would become a golden.
import { InputError, positionAt } from '@asmgold/base';

const DAMAGE: [sign: RegExp, cause: string][] = [
  [/^(?:<{7}|>{7})(?: |$)/m, 'holds the markers of a merge conflict'],
  [/^version https:\/\/git-lfs\.github\.com\/spec\//, 'is a git-lfs pointer; `git lfs pull` fetches the file'],
];

export function refuseDamage(text: string, file?: string): void {
  for (const [sign, cause] of DAMAGE) {
    const at = text.search(sign);
    if (at !== -1) throw new InputError(cause, { file, line: positionAt(text, at).line });
  }
}
