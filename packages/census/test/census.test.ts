import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { decodeText } from '@asmgold/base';
import { stats } from '@asmgold/diff/stats';
import { describe, expect, test } from 'vitest';
import { ROOT, scratchFolder } from '../../../test/support/cli.js';
import { fixture, kernel, sample, surveyed } from './support.js';

const PTX_FIXTURES = readdirSync(join(ROOT, 'fixtures'), { recursive: true }).filter((path) => path.endsWith('.ptx'));
const sum = (tally) => Object.values(tally).reduce((a, b) => a + b, 0);

function tallied(labels) {
  const counts = {};
  for (const label of labels) counts[label] = (counts[label] ?? 0) + 1;
  return counts;
}

/** Counts from the text alone, as one would with grep: no parser, and no instruction table. */
function grepped(text) {
  const code = text.replace(/\/\/.*/g, '').replace(/^\s*\.loc\s.*/gm, '');
  const spellings = code
    .slice(code.indexOf('{'))
    .split(';')
    .flatMap(
      (statement) => /^(?:[\s{}]|[$\w]+ ?:\s)*(?:@!?%?\w+\s+)?([a-z][\w.:]*)(?! :)(?:\s|$)/.exec(statement)?.[1] ?? [],
    );
  const matching = (pattern) => spellings.filter((spelling) => pattern.test(spelling));
  const place = (spelling) => {
    if (/^..matrix/.test(spelling)) return `shared ${32 * /\.x(\d)/.exec(spelling)[1]}-bit matrix`;
    const bits = /\.[bsuf](\d+)$/.exec(spelling)[1] * (/\.v(\d)\./.exec(spelling)?.[1] ?? 1);
    return `${/\.(global|shared|local|const|param)\b/.exec(spelling)?.[1] ?? 'generic'} ${bits}-bit`;
  };
  const arrayBytes = (space) =>
    sum([...code.matchAll(new RegExp(`\\.${space} \\.align \\d+ \\.b8\\s+\\S+\\[(\\d+)\\]`, 'g'))].map(([, n]) => +n));
  return {
    instructions: spellings.length,
    loads: tallied(matching(/^ld(?:matrix)?\./).map(place)),
    stores: tallied(matching(/^st(?:matrix)?\./).map(place)),
    volatile: matching(/\.volatile\./).length,
    atomics: matching(/^(?:atom|red)\.|^(?:ld|st).*\.(?:acquire|release|relaxed)\./).length,
    barriers: tallied(matching(/^m?bar(?:rier)?\./)),
    divisions: tallied(matching(/^(?:div|rem|rcp)\./)),
    calls: matching(/^call\b/).length,
    tensorCore: tallied(matching(/^(?:wg?)?mma\./)),
    asyncCopies: tallied(matching(/^cp\./)),
    localBytes: arrayBytes('local'),
  };
}

describe('against independent counts', () => {
  test.each(PTX_FIXTURES)('%s', (path) => {
    const text = fixture(path);
    const { functions } = stats(text);
    expect(functions.length).toBeGreaterThan(0);
    for (const { name, lines, census } of functions) {
      const own = text
        .split('\n')
        .slice(lines[0] - 1, lines[1])
        .join('\n');
      const totals = { volatile: sum(census.volatile), atomics: sum(census.atomics), calls: sum(census.calls) };
      const expected = grepped(own);
      const ours = { ...census, ...totals };
      expect(Object.fromEntries(Object.keys(expected).map((key) => [key, ours[key]])), name).toEqual(expected);
      expect(sum(census.classes)).toBe(census.instructions);
      // clang's own loop analysis marks each header.
      if (path.includes('clang'))
        expect(census.loops, name).toBe(own.match(/This (?:Inner )?Loop Header/g)?.length ?? 0);
    }
  });

  const hasPtxas = spawnSync('ptxas', ['--version']).error === undefined;
  test.skipIf(!hasPtxas).each(['memory', 'control', 'showcase'])('ptxas agrees on the bytes of %s', (name) => {
    const path = `ptx/clang-19/${name}.ptx`;
    const args = ['-v', '-arch=sm_80', join(ROOT, 'fixtures', path), '-o', join(scratchFolder(), 'out')];
    const log = spawnSync('ptxas', args, { encoding: 'utf8' }).stderr;
    for (const { name, census } of stats(fixture(path)).functions.filter(({ kind }) => kind === 'kernel')) {
      const usage = new RegExp(`function '${name}'.*?(Used [^\\n]*)`, 's').exec(log)[1];
      // On sm_80, parameters follow 0x160 bytes of the driver's own.
      expect(census.parameterBytes, name).toBe(/(\d+) bytes cmem\[0\]/.exec(usage)[1] - 0x160);
      expect(census.sharedBytes, name).toBe(Number(/(\d+) bytes smem/.exec(usage)?.[1] ?? 0));
    }
  });

  test.each([
    ['cuobjdump-more.sass', /^\s+\/\*[\da-f]{4}\*\/\s+(?:@\S+ )?([A-Z]\w*)/gm],
    ['nvdisasm-more.sass', /^\s+\/\*[\da-f]{4}\*\/\s+(?:@\S+ )?([A-Z]\w*)/gm],
    ['clang-more.ll', /^ {2}(?:%\S+ = )?(?:tail )?([a-z]+)\b/gm],
    ['generic.mlir', /^ {4,}(?:%\S+ = )?"([\w.]+)"/gm],
  ])('operations of %s', (name, pattern) => {
    const text = sample(name);
    const names = stats(text).functions.flatMap(({ census }) =>
      Object.entries(census.operations).flatMap(([operation, count]) => Array(count).fill(operation)),
    );
    expect(names.length).toBeGreaterThan(15);
    expect(tallied(names)).toEqual(tallied(Array.from(text.matchAll(pattern), ([, operation]) => operation)));
  });
});

const CORPUS = join(ROOT, '../shared/corpus/ptx');
test.skipIf(!existsSync(CORPUS))('every valid file of the corpus has a census of each function', () => {
  const rows = readFileSync(join(CORPUS, 'index.tsv'), 'utf8').split('\n');
  const valid = rows.map((row) => row.split('\t')).filter(([, kind]) => kind === 'valid');
  expect(valid.length).toBeGreaterThan(50);
  for (const [file, , functions] of valid) {
    const result = stats(decodeText(readFileSync(join(CORPUS, file))), { file });
    expect(result.functions.length, file).toBe(Number(functions));
  }
});

describe('PTX', () => {
  test('accesses are told apart by space, width and order', () => {
    const { census } = surveyed(`ld.global.nc.v2.f64 {%rd2, %rd3}, [%rd1]; ld.volatile.shared::cta.u16 %h1, [%r1]
      ; ld.acquire.gpu.u32 %r3, [%rd1]; st.shared::cluster.u32 [%r1], 0; atom.global.cas.b64 %rd4, [%rd1], 0, 1
      ; red.shared.add.u32 [%r1], 1; ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%r4, %r5}, [%r1];`);
    expect(census.loads).toEqual({
      'global 128-bit': 1,
      'shared 16-bit': 1,
      'generic 32-bit': 1,
      'shared 64-bit matrix': 1,
      'param 32-bit': 1,
      'param 64-bit': 1,
    });
    expect(census.stores).toEqual({ 'shared::cluster 32-bit': 1 });
    expect(census.volatile).toEqual({ 'shared 16-bit load': 1 });
    expect(census.atomics).toEqual({ 'generic 32-bit load': 1, 'global 64-bit cas': 1, 'shared 32-bit add': 1 });
  });

  test.each([
    ['a jump back that closes no cycle', 'bra B; A: ret; B: bra A;', 0, 0],
    ['two ways round one loop', 'A: @%p1 bra A; @%p2 bra A;', 1, 2],
    ['nested loops', 'A: add.u32 %r1, %r1, 1; B: @%p1 bra B; @%p2 bra A;', 2, 2],
    ['a loop with two entries', '@%p1 bra B; A: add.u32 %r1, %r1, 1; B: @%p2 bra A;', 1, 1],
  ])('%s', (_, body, loops, backEdges) => {
    expect(surveyed(body).census).toMatchObject({ loops, backEdges });
  });

  const LOADS = [3, 4, 5].map((n) => `ld.u32 %r${n}, [%rd1]`);
  const STORES = [3, 4, 5].map((n) => `st.u32 [%rd1], %r${n}`);
  test.each([
    ['a pointer takes two', [...LOADS, ...STORES], 5],
    ['a value that is used at once is soon dead', LOADS.flatMap((load, index) => [load, STORES[index]]), 3],
    ['a value for the next trip lives through the loop', ['A: st.u32 [%rd1], %r1', LOADS[0], STORES[0], 'bra A'], 4],
    [
      'a first write under a guard starts a life',
      ['setp.eq.u32 %p1, 0, 0', LOADS[0], STORES[0], `@%p1 ${LOADS[1]}`, STORES[1]],
      3,
    ],
    ['a later one does not end it', [LOADS[1], LOADS[0], STORES[0], `@%p1 ${LOADS[1]}`, STORES[1]], 4],
  ])('live registers: %s', (_, body, peak) => {
    expect(surveyed(`${body.join('; ')};`).census.peakLiveRegisters).toBe(peak);
  });

  test('shared bytes count the variables that a function names, and dynamic ones are noted', () => {
    const globals = '.shared .b8 used[3]; .shared .b8 unused[64]; .extern .shared .align 16 .b8 dynamic[];';
    const { census, notes } = surveyed('mov.u32 %r3, used; .shared .f64 own[2]; mov.u32 %r4, dynamic;', { globals });
    expect(census.sharedBytes).toBe(24);
    expect(notes).toEqual([expect.stringContaining('dynamic shared memory')]);
  });

  test('what cannot be analysed is said, and the rest is still counted', () => {
    const [{ census, notes, findings }] = stats('ld.local.u32 %r1, [%rd1];\nbra ELSEWHERE;\n').functions;
    expect(census.loads).toEqual({ 'local 32-bit': 1 });
    expect(census.loops).toBeUndefined();
    expect(findings.map(({ kind }) => kind)).toEqual(['local-memory']);
    expect(notes.join('\n')).toMatch(/loops and live registers were not counted.*\n.*findings may be missing/);
  });

  test('calls are direct or indirect', () => {
    const globals = '.extern .func f();';
    const body = 'call f, (); mov.u64 %rd2, f; proto: .callprototype ()_ (); call %rd2, (), proto;';
    expect(stats(kernel(body, { globals })).functions[0].census.calls).toEqual({ direct: 1, indirect: 1 });
  });
});

describe('forms', () => {
  const formsOf = (text) => stats(text).functions[0].census.forms;

  test('MLIR attributes are found before a region, after one, and over several lines', () => {
    const forms = formsOf(`func.func @f(%a: i32) {
      "test.loop"(%a) <{unroll = 4 : i64}> ({
        %b = arith.addi %a, %a overflow<nsw> : i32
        %c = "arith.addi"(%a, %a) <{overflowFlags = #arith.overflow<nsw>}> : (i32, i32) -> i32
      }) {note = "a, b = }", unit} : (i32) -> ()
      linalg.generic {
        maps = [affine_map<(d0, d1) -> (d0)>],
        doc.text = "x"
      } outs(%a : i32)
      return
    }`);
    expect(forms).toEqual({
      'test.loop {unroll = 4 : i64, note = "a, b = }", unit}': 1,
      'arith.addi {overflowFlags = nsw}': 2,
      'linalg.generic {maps = [affine_map<(d0, d1) -> (d0)>], doc.text = "x"}': 1,
      'func.return': 1,
    });
  });

  test('LLVM accesses keep their type, space, alignment and hints, and calls their callee', () => {
    const forms = formsOf(`define void @f(ptr addrspace(1) %p) {
  %v = load volatile <4 x float>, ptr addrspace(1) %p, align 16, !nontemporal !0
  tail call void @constructor()
  ret void
}
declare void @constructor()
!0 = !{i32 1}
`);
    expect(Object.keys(forms)).toEqual([
      'call tail {callee = constructor}',
      'load volatile {type = <4 x float>, addrspace = 1, align = 16, !nontemporal}',
      'ret',
    ]);
  });
});
