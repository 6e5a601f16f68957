import { reusableLocals } from '@asmgold/align';
import { tidy } from '@asmgold/base';
import type { Item, Language, Local, Module } from '@asmgold/languages';
import { languageFor, Renaming, statementsOf } from '@asmgold/languages';
import { pairItems, pairModules } from './pairing.js';

export interface NormalizeOptions {
  /** The name to show in messages. */
  file?: string;
  /** An earlier version, whose names are reused wherever statements match. A line diff of the two then stays small. */
  like?: string;
  /** The name of that version, for messages. */
  likeFile?: string;
  /** Default: detected from the text, or else from the file's extension. */
  language?: string;
  maxScopeDepth?: number;
}

function namesLike(language: Language, earlier: Module[], modules: Module[]): Map<Local | Item, string> {
  const wanted = new Map<Local | Item, string>();
  for (const module of pairModules(earlier, modules)) {
    const { pairs, keyOf } = pairItems(module.old?.items ?? [], module.new?.items ?? []);
    for (const { old, new: now } of pairs) {
      if (!old || !now) continue;
      if (now.stem !== undefined && now.stem === old.stem) wanted.set(now, old.name);
      if (!statementsOf(now).some(({ tokens }) => tokens.some(({ local }) => local))) continue;
      const renaming = new Renaming(keyOf);
      const isRenamed = renaming.firstDifference(statementsOf(old), statementsOf(now)) === undefined;
      const oldLocals = isRenamed ? renaming.oldLocals : reusableLocals([old, now], { language, keyOf });
      for (const [local, { name }] of oldLocals) wanted.set(local, name);
    }
  }
  return wanted;
}

/** The canonical text, in which code that differs only by renaming is the same. */
export function normalize(text: string, options: NormalizeOptions = {}): string {
  const { file, like, likeFile, maxScopeDepth } = options;
  const source = { file, text: tidy(text) };
  const language = languageFor([source], options.language);
  const document = language.read(source.text, { file, maxScopeDepth });
  if (like === undefined) return document.print(new Map());
  const earlier = language.read(tidy(like), { file: likeFile, maxScopeDepth });
  return document.print(namesLike(language, earlier.modules, document.modules));
}
