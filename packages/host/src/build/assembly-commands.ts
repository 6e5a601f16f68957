// Turns a command that makes an object file into those that make its assembly, one for each architecture:
//
//   ccache nvcc -O3 -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 -MD -c k.cu -o k.o
//
//   nvcc -O3 -arch=sm_80 -ptx /src/k.cu -o {output}
//   nvcc -O3 -arch=sm_90 -ptx /src/k.cu -o {output}
import { basename, extname, resolve } from 'node:path';
import type { CompileCommand } from './compile-commands.js';

export type SourceLanguage = 'cuda' | 'hip' | 'c' | 'c++';

export interface AssemblyCommand extends CompileCommand {
  language: SourceLanguage;
  /** `sm_80` or `gfx90a`. Absent for host code, and where the compiler chooses. */
  architecture?: string;
  /** That of the file which it writes to `{output}`. */
  extension: '.ptx' | '.s';
}

const LAUNCHER = /^(?:s?ccache|distcc|icecc|buildcache)$/;
const MSVC_STYLE = /^(?:cl|clang-cl|icx-cl)$/;
const LANGUAGE_OF: Record<string, SourceLanguage> = {
  cu: 'cuda',
  cuda: 'cuda',
  hip: 'hip',
  c: 'c',
  'c++': 'c++',
  cc: 'c++',
  cpp: 'c++',
  cxx: 'c++',
};

/** Options, with their values, that name the files which a compiler writes or how far it goes. */
const DROPPED_WITH_VALUE =
  /^(?:-o|--output-file|-M[FTQJ]|--dependency-(?:output|target-name)|--?keep-dir|--serialize-diagnostics)$/;
const DROPPED = new RegExp(
  `^(?:${[
    '-[cS]|--compile|--?(?:ptx|cubin|fatbin)|--',
    '-o[^-p].*|--output-file=.*|-M(?:M?D|P|[FTQJ].+)|-Wp,-MM?D,.*|--generate-(?:nonsystem-)?dependenc.*',
    '--?keep|--?keep-dir=.*|--?save-temps.*|-f(?:color-diagnostics|diagnostics-color.*)',
    // With these a compiler writes its own intermediate code.
    '-flto.*|-fno-fat-lto-objects|-fwhole-program-vtables|-dlto|--dlink-time-opt|--?lto',
    '--(?:cuda|offload)-(?:device-only|host-only|compile-host-device)',
  ].join('|')})$`,
);
const RELOCATABLE = /^(?:-dc|--device-c)$/;
const WHOLE_PROGRAM = /^(?:-dw|--device-w)$/;

const NVCC_TARGET = /^(-gencode|--generate-code|-arch|--gpu-architecture|-code|--gpu-code)(?:=(.*))?$/;
const CLANG_TARGET = /^(--offload-arch|--cuda-gpu-arch|--amdgpu-target)=(.*)$/;

export const programName = (word: string) => basename(word.replaceAll('\\', '/')).replace(/\.exe$/i, '');

export const isNvcc = (program: string): boolean => /^nvcc(?:$|[-_])/.test(programName(program));

/** Whose options a program takes, going by its name: `aarch64-linux-gnu-g++-12`, `clang++-19`. */
export function compilerKind(program: string): 'nvcc' | 'clang' | 'gcc' | undefined {
  if (isNvcc(program)) return 'nvcc';
  const name = programName(program).replace(/-[\d.]+$/, '');
  if (/(?:^|-|amd)clang(?:\+\+)?$|^hipcc$/.test(name)) return 'clang';
  return /(?:^|-)(?:g?cc|[gc]\+\+)$/.test(name) ? 'gcc' : undefined;
}

function nvccArchitectures(option: string, value: string): string[] {
  // Real architectures say only how ptxas goes on from the PTX of a virtual one.
  if (option === '-code' || option === '--gpu-code') return [];
  const named = /arch=(\w+)/.exec(value)?.[1] ?? value;
  return /^(?:sm|compute|lto)_|^native$/.test(named) ? [named.replace(/^(?:compute|lto)_/, 'sm_')] : [];
}

/** The flags that bear on the code, apart from those that choose architectures. */
function takeApart(args: string[], usesNvcc: boolean, isSource: (word: string) => boolean) {
  const [flags, architectures] = [[] as string[], new Set<string>()];
  for (let at = 0; at < args.length; at++) {
    const word = args[at]!;
    const target = (usesNvcc ? NVCC_TARGET : CLANG_TARGET).exec(word);
    if (target) {
      const value = target[2] ?? args[++at] ?? '';
      for (const each of usesNvcc ? nvccArchitectures(target[1]!, value) : value.split(',')) architectures.add(each);
    } else if (word === '-Xclang' && args[at + 1] === '-include-pch') at += 3;
    else if (word.startsWith('-X') && !word.includes('=')) flags.push(word, args[++at] ?? '');
    else if (DROPPED_WITH_VALUE.test(word)) at++;
    else if (RELOCATABLE.test(word)) flags.push('-rdc=true');
    else if (!DROPPED.test(word) && !WHOLE_PROGRAM.test(word) && !isSource(word)) flags.push(word);
  }
  return { flags, architectures: [...architectures] };
}

function languageOf(program: string, flags: string[], source: string): SourceLanguage | undefined {
  const given = /(?:^| )(?:-x[ =]?|--x[ =])(\S+)/.exec(flags.join(' '))?.[1];
  const language = LANGUAGE_OF[given ?? extname(source).slice(1).toLowerCase()];
  const isHipcc = programName(program) === 'hipcc' && given === undefined;
  return isHipcc && language !== undefined && language !== 'c' ? 'hip' : language;
}

/** Nothing for a source in another language, or for a compiler with MSVC's options. */
export function assemblyCommands({ source, directory, words }: CompileCommand): AssemblyCommand[] {
  const [program = '', ...args] = words.slice(words.findIndex((word) => !LAUNCHER.test(programName(word))));
  const usesNvcc = isNvcc(program);
  const { flags, architectures } = takeApart(args, usesNvcc, (word) => resolve(directory, word) === source);
  const language = languageOf(program, flags, source);
  if (language === undefined || MSVC_STYLE.test(programName(program))) return [];

  const command = (extension: '.ptx' | '.s', ending: string[]) => ({
    source,
    directory,
    words: [program, ...flags, ...ending, source, '-o', '{output}'],
    language,
    extension,
  });
  // nvcc has no option for host assembly, but hands this one to its host compiler.
  if (language === 'c' || language === 'c++') return [command('.s', usesNvcc ? ['-Xcompiler', '-S', '-c'] : ['-S'])];
  const [option, ending] = usesNvcc ? ['-arch', ['-ptx']] : ['--offload-arch', ['--cuda-device-only', '-S']];
  const extension = language === 'cuda' ? '.ptx' : '.s';
  if (architectures.length === 0) return [command(extension, ending)];
  return architectures.map((architecture) => ({
    ...command(extension, [`${option}=${architecture}`, ...ending]),
    architecture,
  }));
}
