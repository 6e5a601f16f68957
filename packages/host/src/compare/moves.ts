// Git finds a renamed file by its text, which a compiler upgrade rewrites. The names of its functions survive that.

import { basename } from 'node:path';
import { append } from '@asmgold/base';
import type { FileDiff } from '@asmgold/diff';

/** A clue that more files share points at none of them, and following it would take quadratic time. */
const MAX_HOLDERS = 64;

function clues(file: FileDiff): Set<string> {
  return new Set(file.functions.map(({ name }) => name)).add(`/${basename((file.old ?? file.new)!)}`);
}

/** Pairs each added file with the removed one that shares most of its clues, at least half. Gives indexes. */
export function findMoves(files: FileDiff[]): Map<number, number> {
  const holders = new Map<string, number[]>();
  for (const [index, file] of files.entries()) {
    if (file.new !== null || file.error) continue;
    for (const clue of clues(file)) append(holders, clue, index);
  }

  const candidates: { from: number; to: number; share: number }[] = [];
  for (const [to, file] of files.entries()) {
    if (file.old !== null || file.error) continue;
    const shared = new Map<number, number>();
    for (const clue of clues(file)) {
      const others = holders.get(clue) ?? [];
      if (others.length <= MAX_HOLDERS) for (const from of others) shared.set(from, (shared.get(from) ?? 0) + 1);
    }
    for (const [from, count] of shared) {
      const share = count / (Math.max(file.functions.length, files[from]!.functions.length) + 1);
      if (share >= 0.5) candidates.push({ from, to, share });
    }
  }

  const moves = new Map<number, number>();
  const taken = new Set<number>();
  for (const { from, to } of candidates.sort((a, b) => b.share - a.share)) {
    if (moves.has(from) || taken.has(to)) continue;
    moves.set(from, to);
    taken.add(to);
  }
  return moves;
}
