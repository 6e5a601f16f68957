// What modules and whole files are paired by: their targets, their functions' names, and the shapes of their statements.
import { numbering } from '@asmgold/base';
import { isFunction, type Module, type Statement, statementsOf } from '@asmgold/languages';
import { baseNames } from './base-names.js';
import { shapeOf, steadyName } from './inventory.js';
import { MOSTLY } from './items.js';
import { overlap } from './rounds.js';

/** It holds nothing of the parse, so that many can be kept. The lists are sorted. */
export interface Outline {
  targets: string;
  /** Equal where nothing but the order of the items, and the names that a compiler chose, differ. */
  fingerprint: number;
  names: Int32Array;
  /** With all that lies outside functions. */
  headers: Int32Array;
  bodies: Int32Array;
  /** The names and the bodies, in no order. */
  clues: Int32Array;
}

/** Outlines can be compared only if one outliner made them. */
export function outliner(): (modules: Module[]) => Outline {
  const number = numbering<string>();
  return (modules) => {
    const items = modules.flatMap((module) => {
      const byName = new Map(module.items.map((item) => [item.name, item]));
      return module.items.map((item) => {
        const shapes = (statements: Statement[]) => statements.map((it) => number(shapeOf(it, item, byName)));
        if (!isFunction(item)) return { name: [], header: shapes(statementsOf(item)), body: [] };
        return {
          name: [number(baseNames(steadyName(item)).instance)],
          header: shapes(item.header),
          body: shapes(item.body),
        };
      });
    });
    const all = (part: 'name' | 'header' | 'body') => items.flatMap((item) => item[part]);
    const sorted = (numbers: number[]) => Int32Array.from(numbers).sort();
    const targets = `${modules.map(({ name }) => name).sort()}`;
    const contents = sorted(items.map(({ name, header, body }) => number(`${name};${header};${body}`)));
    return {
      targets,
      fingerprint: number(`${targets};${contents}`),
      names: sorted(all('name')),
      headers: sorted(all('header')),
      bodies: sorted(all('body')),
      clues: Int32Array.from(all('name').concat(all('body'))),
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
