import { encodeText, InputError } from '@asmgold/base';
import { normalize } from '@asmgold/diff';
import type { ReadOptions } from '@asmgold/host/files';
import { readCode } from '@asmgold/host/io';
import { checkMemory } from '@asmgold/host/memory';
import { forOutput, print } from './output.js';
import { withTunedProgress } from './progress.js';

interface NormalizeFlags extends ReadOptions {
  like?: string;
  language?: string;
  maxScopeDepth?: number;
}

export async function runNormalize(path: string, flags: NormalizeFlags): Promise<void> {
  if (path === '-' && flags.like === '-') throw new InputError('only one of the two files can be standard input');
  const { file, text } = await readCode(path, flags);
  const earlier = flags.like === undefined ? undefined : await readCode(flags.like, flags);
  checkMemory(file, text, earlier?.text);
  const normal = await withTunedProgress((show) => {
    show(`normalizing ${file}`, text.length + (earlier?.text.length ?? 0));
    return normalize(text, { ...flags, file, like: earlier?.text, likeFile: earlier?.file });
  });
  print(encodeText(forOutput(normal)));
}
