// Slips that a programmer makes, in header-free CUDA.
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Random } from '../../test/soundness/random.js';

const SLIPS: [RegExp, (found: string) => string[]][] = [
  [/ (?:<=?|>=?|==|!=) /g, () => [' < ', ' <= ', ' > ', ' >= ', ' == ', ' != ']],
  [/ [-+*] /g, () => [' + ', ' - ', ' * ']],
  [
    / (?:&&|\|\||[&|^]|<<|>>) /g,
    (found) => (found.length === 3 ? [' & ', ' | ', ' ^ '] : /[<>]/.test(found) ? [' << ', ' >> '] : [' && ', ' || ']),
  ],
  [/ [-+*]?= /g, () => [' = ', ' += ', ' -= ']],
  [
    /(?<![\w.])\d+(?![\w.])/g,
    (found) => [Number(found) + 1, Math.abs(Number(found) - 1), Number(found) * 2].map(String),
  ],
  [/\d+\.\d+(?=f)/g, (found) => [1.01, 2, 0.1].map((factor) => (Number(found) * factor).toFixed(9))],
  [/\.[xy]\b/g, () => ['.x', '.y']],
  [/__syncthreads\(\);/g, () => [';']],
  [/\b(?:unsigned|int|long)(?= \w+ =)/g, () => ['unsigned', 'int', 'long', 'short']],
];

export function compile(clang: string, file: string, source = readFileSync(file, 'utf8')): string | undefined {
  const device = [
    '-x',
    'cuda',
    '--cuda-device-only',
    '--cuda-gpu-arch=sm_80',
    '-Xclang',
    '-target-feature',
    '-Xclang',
    '+ptx70',
  ];
  const bare = [
    '--cuda-path=/dev/null',
    '-nocudainc',
    '-nocudalib',
    '-w',
    '-O3',
    '-S',
    '-o-',
    '-I',
    dirname(file),
    '-',
  ];
  const { status, stdout, error } = spawnSync(clang, [...device, ...bare], { input: source, encoding: 'utf8' });
  if (error) throw error;
  return status === 0 ? stdout : undefined;
}

/** The source with one slip, and that line before and after. */
export function slip(file: string, random: Random): { source: string; edit: string } | undefined {
  const lines = readFileSync(file, 'utf8').split('\n');
  const at = random.below(lines.length);
  const line = lines[at]!;
  const sites = SLIPS.flatMap(([pattern, others]) =>
    [...line.split('//')[0]!.matchAll(pattern)].map((match) => ({ match, others })),
  );
  if (sites.length === 0) return undefined;
  const { match, others } = random.pick(sites);
  const slipped =
    line.slice(0, match.index) + random.pick(others(match[0])) + line.slice(match.index + match[0].length);
  return {
    source: lines.with(at, slipped).join('\n'),
    edit: `${file}:${at + 1}\n- ${line.trim()}\n+ ${slipped.trim()}`,
  };
}
