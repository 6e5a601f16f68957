// What modules and whole files are paired by: their targets, their functions' names, and the shapes of their statements.
import { numbering } from '@asmgold/base';
import { isFunction, type Module, type Statement } from '@asmgold/languages';
import { baseNames } from './base-names.js';
import { shapeOf, steadyName } from './inventory.js';
import { MOSTLY } from './items.js';
import { overlap } from './rounds.js';

/** It holds nothing of the parse, so that many can be kept. The lists are sorted. */
export interface Outline {
  targets: string;
  /** Equal where nothing but the names and order of the functions, and their locals, differ. */
  fingerprint: number;
  names: Int32Array;
  headers: Int32Array;
  bodies: Int32Array;
}

/** Outlines can be compared only if one outliner made them. */
export function outliner(): (modules: Module[]) => Outline {
  const number = numbering<string>();
  return (modules) => {
    const functions = modules.flatMap(({ items }) => {
      const byName = new Map(items.map((item) => [item.name, item]));
      return items.filter(isFunction).map((item) => {
        const shapes = (statements: Statement[]) => statements.map((it) => number(shapeOf(it, item, byName)));
        return {
          name: number(baseNames(steadyName(item)).instance),
          header: shapes(item.header),
          body: shapes(item.body),
        };
      });
    });
    const targets = `${modules.map(({ name }) => name).sort()}`;
    const contents = functions.map(({ header, body }) => number(`${header};${body}`)).sort();
    return {
      targets,
      fingerprint: number(`${targets};${contents}`),
      names: Int32Array.from(functions, ({ name }) => name).sort(),
      headers: Int32Array.from(functions.flatMap(({ header }) => header)).sort(),
      bodies: Int32Array.from(functions.flatMap(({ body }) => body)).sort(),
    };
  };
}

/** Names outweigh the target, which outweighs content. */
export function outlineScore(old: Outline, now: Outline): number {
  const content = overlap(old.headers, now.headers) / 4 + overlap(old.bodies, now.bodies);
  return 8 * overlap(old.names, now.names) + 2 * Number(old.targets === now.targets) + content;
}

/** Whether two outlines could be versions of each other, with nothing else to say so. */
export function areRelated(old: Outline, now: Outline): boolean {
  return overlap(old.names, now.names) >= 0.5 || overlap(old.bodies, now.bodies) >= MOSTLY;
}
