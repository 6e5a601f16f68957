// Binaries are built here by the real compilers and read by the real tools. Each part skips without its own.
import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { asmgold, has, scratchFolder, writeFiles } from './support/cli.js';

const cwd = mkdtempSync(join(tmpdir(), 'asmgold-binaries-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const sh = (command) => execFileSync('sh', ['-c', command], { cwd, stdio: 'pipe' });
const run = (line, options = {}) => asmgold(line.split(' '), { cwd, ...options });
const json = (line) => JSON.parse(run(`${line} --format json`).stdout);
const changes = ({ files }) =>
  Object.fromEntries(
    files.map((file) => [
      file.new ?? `${file.old} removed`,
      [...file.functions, ...file.items].filter(({ verdict }) => verdict === 'changed').map(({ name }) => name),
    ]),
  );

describe.skipIf(!has('nvcc', 'cuobjdump', 'nvdisasm', 'ar'))('CUDA code', { timeout: 120_000 }, () => {
  beforeAll(() => {
    writeFiles(cwd, {
      'scale.cu': `__constant__ float factor = FACTOR;
extern "C" __global__ void scale(float *p) { p[threadIdx.x] *= factor; }
template <class T> __global__ void shift(T *p) { p[threadIdx.x] += STEP; }
template __global__ void shift<int>(int *);\n`,
    });
    const both = '-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=[sm_90,compute_90]';
    for (const [side, step] of Object.entries({ old: 1, new: 2 })) {
      sh(`mkdir ${side} && nvcc ${both} -DFACTOR=3 -DSTEP=${step} -Xcompiler -fPIC -c scale.cu -o ${side}/scale.o`);
      sh(`cd ${side} && nvcc -shared scale.o -o libscale.so && ar rc libscale.a scale.o`);
      sh(
        `nvcc -ptx -arch=sm_80 -DFACTOR=${step} -DSTEP=1 scale.cu -o ${side}.ptx && ptxas -arch=sm_80 ${side}.ptx -o ${side}.cubin`,
      );
    }
  }, 240_000);
  const SHIFT = '_Z5shiftIiEvPT_';

  test('each architecture is compared, as PTX where there is any', () => {
    const result = json('diff old new --no-run');
    const expected = ['libscale.a', 'libscale.so', 'scale.o'].flatMap((name) => [
      [`new/${name}:sm_80.sass`, [SHIFT]],
      [`new/${name}:sm_90.ptx`, [SHIFT]],
    ]);
    expect(changes(result)).toEqual(Object.fromEntries(expected));
    expect(result.files.slice(0, 2).map(({ unseen }) => unseen)).toEqual([
      ['host-code'],
      ['machine-code', 'host-code'],
    ]);
  });

  test('an architecture or a language can be asked for', () => {
    const files = (options) => Object.keys(changes(json(`diff old/scale.o new/scale.o --no-run ${options}`)));
    expect(files('--arch sm_90')).toEqual(['new/scale.o:sm_90.ptx']);
    expect(files('--arch sm_90 --language sass')).toEqual(['new/scale.o:sm_90.sass']);
    expect(run('diff old/scale.o new/scale.o --arch sm_75')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('holds no code for sm_75, only sm_90 PTX, sm_80 SASS, sm_90 SASS'),
    });
  });

  test("a constant that only a cubin's bank holds is a change in the kernel that reads it", () => {
    expect(changes(json('diff old.cubin new.cubin'))).toEqual({ 'new.cubin': ['scale', '.nv.constant3', 'factor'] });
  });

  test('SASS that goes is a change, though the PTX stays', () => {
    sh('fatbinary --create=ptx.fatbin --image3=kind=ptx,sm=80,file=old.ptx');
    sh('fatbinary --create=both.fatbin --image3=kind=ptx,sm=80,file=old.ptx --image3=kind=elf,sm=80,file=old.cubin');
    expect(run('diff both.fatbin ptx.fatbin')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('SASS for sm_80 was removed'),
    });
    expect(run('diff old.ptx ptx.fatbin').status).toBe(0);
    expect(run('diff new.ptx ptx.fatbin').status).toBe(1);
  });

  test("a wheel's libraries pair whatever Python they are for", () => {
    for (const [side, tag] of Object.entries({ old: 311, new: 312 })) {
      const members = {
        [`pkg/_c.cpython-${tag}-x86_64-linux-gnu.so`]: readFileSync(join(cwd, side, 'scale.o')),
        'pkg/__init__.py': new Uint8Array(tag),
      };
      writeFileSync(join(cwd, `${side}.whl`), zipSync(members));
    }
    expect(changes(json('diff old.whl new.whl --arch sm_80'))).toEqual({
      'new.whl/pkg/_c.cpython-312-x86_64-linux-gnu.so:sm_80.sass': [SHIFT],
    });
    expect(json('diff old.whl new.whl --language ptx --no-run').skipped).toEqual([
      { file: 'new.whl/pkg/__init__.py', kind: 'other' },
    ]);
    writeFileSync(join(cwd, 'cut.whl'), readFileSync(join(cwd, 'new.whl')).subarray(0, 900));
    expect(run('diff old.whl cut.whl')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cut.whl: is no whole wheel'),
    });
  });

  test('stats takes a library, finds a kernel by its demangled name, and asks ptxas', () => {
    const { files } = json('stats new/libscale.so --functions shift<int> --ptxas');
    expect(files.map(({ language, functions }) => [language, functions.map(({ name }) => name)])).toEqual([
      ['sass', [SHIFT]],
      ['ptx', [SHIFT]],
    ]);
    expect(files[1].functions[0].ptxas).toMatchObject({ architecture: 'sm_90', occupancy: 100 });
  });

  test('run takes the PTX of a library', () => {
    const launch = {
      kernel: SHIFT,
      grid: [1],
      block: [2],
      args: [{ buffer: 'p' }],
      buffers: { p: { type: 's32', length: 2, values: [5, 6] } },
    };
    writeFiles(cwd, { 'launch.json': JSON.stringify(launch) });
    expect(run('run new/libscale.so --launch launch.json --out out').status).toBe(0);
    const data = readFileSync(join(cwd, 'out/p.npy')).subarray(-8);
    expect([data.readInt32LE(0), data.readInt32LE(4)]).toEqual([7, 8]);
  });

  test('a suite takes binaries as fixtures', () => {
    const project = scratchFolder({
      'asmgold.config.json': '{ "suites": [{ "fixtures": ["*.o"], "goldens": ["normalized"] }] }',
    });
    copyFileSync(join(cwd, 'old/scale.o'), join(project, 'scale.o'));
    expect([run('approve', { cwd: project }).status, run('check', { cwd: project }).status]).toEqual([0, 0]);
    expect(run('check', { cwd: project }).stdout).toBe('1 case: 1 passed (not seen: host code)\n');
    expect(run('check --format junit', { cwd: project }).stdout).toContain('not seen: host code');
    copyFileSync(join(cwd, 'new/scale.o'), join(project, 'scale.o'));
    expect(run('check', { cwd: project })).toMatchObject({ status: 1, stdout: expect.stringContaining('shift<int>') });
  });

  test.each([
    ['old/scale.o new/scale.o', 'cuobjdump', 'cuda-cuobjdump'],
    ['old.cubin new.cubin', 'nvdisasm', 'cuda-nvdisasm'],
  ])('%s without %s says how to get it', (files, tool, origin) => {
    const { status, stderr } = run(`diff ${files}`, { env: { PATH: scratchFolder() } });
    expect([status, stderr]).toEqual([2, expect.stringMatching(`needs ${tool}, which is not on the PATH.*${origin}`)]);
  });

  test('a cubin that is cut short is an error', () => {
    writeFileSync(join(cwd, 'cut.cubin'), readFileSync(join(cwd, 'new.cubin')).subarray(0, 700));
    expect(run('diff old.cubin cut.cubin')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('cut.cubin: nvdisasm failed'),
    });
  });
});

describe.each([
  ['gcc', ['gcc', 'objdump', 'ar']],
  ['clang-19 --target=aarch64-linux-gnu', ['clang-19', 'llvm-objdump-19', 'ar']],
])('CPU code from %s', { timeout: 60_000 }, (compiler, tools) => {
  const SOURCE = `int first(int x) { return x + 1; }
int second(int x) { return x * 3; }
int (*chosen)(int) = first;
char room[64];
const char *greeting(void) { return "hello"; }\n`;
  function build(name, source, options = '') {
    writeFiles(cwd, { 'unit.c': source });
    sh(
      `${compiler} -O2 ${options} -c unit.c -o ${name}.o && rm -f ${name}.a && cp ${name}.o unit.o && ar rc ${name}.a unit.o`,
    );
  }

  test.skipIf(!has(...tools)).each([
    ['code', 'x * 3', 'x * 5'],
    ['a string', 'hello', 'jello'],
    ['a pointer in data', '= first', '= second'],
    ['the size of zeroed data', '[64]', '[65]'],
    ['a constructor', 'int second', '__attribute__((constructor)) int second'],
    ['linkage', 'int second', '__attribute__((weak)) int second'],
  ])('%s counts', (_, from, to) => {
    build('one', SOURCE);
    build('two', SOURCE.replace(from, to));
    expect(json('diff one.a two.a').files).toMatchObject([{ language: 'objdump', verdict: 'changed' }]);
  });

  test.skipIf(!has(...tools))('an object that holds only IR is named, and fails', () => {
    build('one', SOURCE, '-flto');
    build('two', SOURCE.replace('x * 3', 'x * 5'), '-flto');
    for (const kind of ['o', 'a'])
      expect(run(`diff one.${kind} two.${kind}`)).toMatchObject({
        status: 1,
        stdout: expect.stringContaining('not compared'),
      });
  });

  test.skipIf(!has(...tools) || compiler !== 'gcc').each(['-Wl,-z,execstack', '-Wl,-e,second', '-Wl,-soname,other'])(
    'linking with %s counts',
    (option) => {
      writeFiles(cwd, { 'unit.c': SOURCE });
      sh(`gcc -shared -fPIC unit.c -o one.so && gcc -shared -fPIC ${option} unit.c -o two.so`);
      expect(run('diff one.so two.so').status).toBe(1);
    },
  );

  test.skipIf(!has(...tools))('debug data does not, and nothing is left unseen', () => {
    build('two', `\n${SOURCE}`, '-g1 -fno-asynchronous-unwind-tables');
    build('one', SOURCE, '-fno-asynchronous-unwind-tables');
    const { status, stdout } = run('diff one.o two.o');
    expect([status, stdout]).toEqual([0, expect.not.stringContaining('not seen')]);
  });
});
