import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../../../test/support/cli.js';
import { assemblyCommands, findCompileCommands, readCompileCommands } from '../src/compile-commands.js';

const commandsFor = (line, source) =>
  assemblyCommands({ source: `/p/${source}`, directory: '/p/build', words: line.split(' ') }).map(({ words }) =>
    words.join(' ').replace(` /p/${source} -o {output}`, ''),
  );

test.each([
  [
    'ccache nvcc -O3 --generate-code=arch=compute_80,code=[compute_80,sm_80] -gencode arch=compute_90a,code=sm_90a -gencode=arch=compute_80,code=sm_86 -x cu -MD -MT k.o -MF k.d -c ../k.cu -o k.o',
    'k.cu',
    ['nvcc -O3 -x cu -arch=sm_80 -ptx', 'nvcc -O3 -x cu -arch=sm_90a -ptx'],
  ],
  [
    'nvcc -arch compute_75 -code sm_75 -dc -Xptxas -v -dlto /p/k.cu',
    'k.cu',
    ['nvcc -rdc=true -Xptxas -v -arch=sm_75 -ptx'],
  ],
  ['nvcc -arch=all-major -Xcompiler -MD -x cu -c /p/k.cpp', 'k.cpp', ['nvcc -Xcompiler -MD -x cu -ptx']],
  ['nvcc -O2 -c /p/h.cpp', 'h.cpp', ['nvcc -O2 -Xcompiler -S -c']],
  [
    'clang++ --cuda-gpu-arch=sm_80 -x cuda -c /p/k.cu',
    'k.cu',
    ['clang++ -x cuda --offload-arch=sm_80 --cuda-device-only -S'],
  ],
  [
    'hipcc --offload-arch=gfx90a,gfx942 -c /p/k.cpp',
    'k.cpp',
    ['hipcc --offload-arch=gfx90a --cuda-device-only -S', 'hipcc --offload-arch=gfx942 --cuda-device-only -S'],
  ],
  ['cc -O2 -flto=auto -Wp,-MMD,h.d -oh.o -c /p/h.c', 'h.c', ['cc -O2 -S']],
  [
    'clang++ -Xclang -include-pch -Xclang a.pch -Xclang -include -Xclang a.h -c /p/h.cc',
    'h.cc',
    ['clang++ -Xclang -include -Xclang a.h -S'],
  ],
  ['gfortran -c /p/f.f90', 'f.f90', []],
  ['cl.exe /c /p/h.cpp', 'h.cpp', []],
])('%s', (line, source, expected) => {
  expect(commandsFor(line, source)).toEqual(expected);
});

test('a database is found in a preset, and read with its quotes and response files', () => {
  const entries = [
    { directory: '.', file: '../../k.cu', command: 'nvcc -DNAME="\\"a b\\"" --options-file a.rsp -c ../../k.cu' },
    { directory: '.', file: 'h.c', arguments: ['cc', '-DX=a b', '@a.rsp'] },
  ];
  const root = scratchFolder({
    'build/release/compile_commands.json': `\uFEFF${JSON.stringify(entries)}`,
    'build/release/a.rsp': '-I"/my headers"\r\n-O3\r\n',
  });
  expect(readCompileCommands(findCompileCommands(root))).toMatchObject([
    { source: join(root, 'k.cu'), words: ['nvcc', '-DNAME="a b"', '-I/my headers', '-O3', '-c', '../../k.cu'] },
    { directory: join(root, 'build/release'), words: ['cc', '-DX=a b', '-I/my headers', '-O3'] },
  ]);
  expect(findCompileCommands(scratchFolder())).toBeUndefined();
});

test.each([
  ['{}', /is not a list/],
  ['[{"directory": "."', /JSON/],
  ['[{"directory": ".", "file": "a.c"}]', /entry 1: needs "directory"/],
  ['[{"directory": ".", "file": "a.c", "command": "cc @loop"}]', /entry 1: .*include each other/],
])('%s is refused with its cause', (text, cause) => {
  const file = join(scratchFolder({ 'db.json': text, loop: '@loop' }), 'db.json');
  expect(() => readCompileCommands(file)).toThrow(cause);
});
