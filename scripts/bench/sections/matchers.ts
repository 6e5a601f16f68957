// The vitest matchers, beside vitest's own snapshots of the same texts: writing the goldens, and then passing.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Bench, vitest } from '../bench.js';
import { emptyFolder, fromRoot, written } from '../inputs.js';

// The goldens made here are scratch files, also in CI.
process.env.CI = 'false';

const PAIRS: [ours: string, theirs: string][] = [
  ["(ptx(N)).toMatchApproved('goldens/N.approved.ptx')", "(ptx(N)).toMatchFileSnapshot('goldens/N.ptx')"],
  ["(ptx(N)).toMatchApproved('goldens/N.approved.txt')", "(ptx(N)).toMatchFileSnapshot('goldens/N.txt')"],
  ["('ld.u32 %rN, [p];').toMatchInlineGolden(``)", "('ld.u32 %rN, [p];').toMatchInlineSnapshot()"],
];
const matcherIn = (call: string) => /\.(to\w+)/.exec(call)![1]!;

function project(side: string, call: string, count: number) {
  const cwd = emptyFolder(`matchers/${side}`);
  const source = [
    "import { readFileSync } from 'node:fs';",
    "import { expect, test } from 'vitest';",
    side === 'ours' ? `import '${pathToFileURL(fromRoot('dist/vitest.js'))}';` : '',
    `const text = readFileSync(${JSON.stringify(fromRoot('fixtures/ptx/clang-19/showcase.ptx'))}, 'utf8');`,
    "const ptx = (n) => text.replaceAll('saxpy', 'saxpy' + n);",
    ...Array.from({ length: count }, (_, n) => `test('${n}', () => expect${call.replaceAll('N', `${n}`)});`),
  ].join('\n');
  function prepare(): void {
    rmSync(join(cwd, 'goldens'), { recursive: true, force: true });
    written(`matchers/${side}/goldens.test.mjs`, source);
  }
  const name = matcherIn(call);
  return { writing: { ...vitest(name, cwd, '--update'), prepare }, passing: vitest(name, cwd, '--update=none') };
}

export async function run(bench: Bench): Promise<void> {
  for (const [call, peerCall] of PAIRS) {
    for (const count of [5, 500]) {
      const [ours, theirs] = [project('ours', call, count), project('theirs', peerCall, count)];
      for (const step of ['writing', 'passing'] as const) {
        await bench.compare(`${count} times expect${call}, ${step}`, {
          ours: ours[step],
          baselines: [theirs[step]],
          maxRuns: 3,
        });
      }
    }
  }
}
