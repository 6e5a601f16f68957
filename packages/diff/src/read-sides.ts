import { type Both, both, SIDES } from '@asmgold/base';
import type { Language, Module, ReadOptions, Source, Unseen } from '@asmgold/languages';

const unseenIn = (modules: Module[]) => new Set(modules.flatMap(({ unseen = [] }) => unseen));

/** Reads each side that exists. They are compared on what both show, so if one has more detail they are read again. */
export function readSides(
  language: Language,
  sources: Both<Source | null>,
  options: ReadOptions,
): { modules: Both<Module[]>; unseen: Unseen[] } {
  const read = (source: Source | null, without?: Set<Unseen>) =>
    source ? language.read(source.text, { ...options, file: source.file, without }).modules : [];
  const whole = both((side) => read(sources[side]));
  const unseen = unseenIn(whole.old.concat(whole.new));
  const showAlike = SIDES.every((side) => !sources[side] || unseenIn(whole[side]).size === unseen.size);
  const modules = showAlike ? whole : both((side) => read(sources[side], unseen));
  return { modules, unseen: [...unseen] };
}
