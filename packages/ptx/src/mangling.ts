// The parts of a symbol's name that follow a path, a process or a compiler's version, in any language. Each rule needs
// a mark of its compiler: a bare number at the end (`kernel_128`) is the user's own.
import { numbering } from '@asmgold/base';
import { renumberRustV0 } from './rust-v0.js';

/** Gives a name back with `number` in place of the part that one compiler makes up. */
type Renumbering = (name: string, number: number) => string;

const hex = (number: number, digits: number) => number.toString(16).padStart(digits, '0');
const counted = (text: string) => `${text.length}${text}`;

/** Rewrites the parts of a mangled name (`7example`) that hold `marker`, and corrects their lengths. */
function rewriteParts(name: string, marker: RegExp, rewrite: (part: string) => string): string {
  if (!marker.test(name)) return name;
  const length = /\d{1,4}/g;
  let result = '';
  let copied = 0;
  for (let match = length.exec(name); match; match = length.exec(name)) {
    const end = length.lastIndex + Number(match[0]);
    const part = name.slice(length.lastIndex, end);
    if (end > name.length) continue;
    const rewritten = marker.test(part) ? rewrite(part) : part;
    if (rewritten !== part) {
      result += name.slice(copied, match.index) + counted(rewritten);
      copied = end;
    }
    length.lastIndex = end;
  }
  return result + name.slice(copied);
}

const NVCC_STATIC = /^__nv_static_(\d{1,4})_/;
const NVCC_HASHED = /_INTERNAL_|_GLOBAL__N__/;
const DEVICE_STUB = '__device_stub__Z';

/** A hash and the file's name, for internal linkage and unnamed namespaces. */
const renumberNvcc: Renumbering = (name, number) =>
  rewriteParts(name, NVCC_HASHED, (part) =>
    part.replace(/^(_INTERNAL_|_GLOBAL__N__)(?:[\da-f]{8}|\d+_).*/, `$1${hex(number, 8)}`),
  );

const RENUMBERINGS: Renumbering[] = [
  // nvcc -rdc: `__nv_static_23__4bf1c5b7_4_a_cu__Z1uPi_table`.
  (name, number) => {
    const prefix = NVCC_STATIC.exec(name);
    const end = prefix ? prefix[0].length + Number(prefix[1]) : name.length;
    return name[end] === '_' ? `__nv_static_8_${hex(number, 8)}${name.slice(end)}` : name;
  },
  renumberNvcc,
  // nvcc's host stub holds its kernel's whole mangled name as one part of its own.
  (name, number) =>
    name.includes(DEVICE_STUB)
      ? rewriteParts(name, NVCC_HASHED, (part) => (part.startsWith(DEVICE_STUB) ? renumberNvcc(part, number) : part))
      : name,
  // A file's initializer is named after the file, its first symbol, or nvcc's temporary file and so its process.
  (name, number) => name.replace(/^(_?_GLOBAL__sub_I_).*/, `$1${number}`),
  // clang's HIP and CUDA: a hash of the path and the options. A static that the host needs gets it as a suffix.
  (name, number) =>
    name.replace(
      /^(__hip_(?:cuid|fatbin|gpubin_handle)_|.+?(?:\.static\.|\.intern\.|__static__|__intern__))[\da-f]{12,16}$/,
      `$1${hex(number, 16)}`,
    ),
  // LLVM: what ThinLTO promotes, and -funique-internal-linkage-names.
  (name, number) => name.replace(/(\.llvm\.|\.__uniq\.)\d+/, `$1${number}`),
  // MSVC's unnamed namespaces: `?f@?A0x5b3ff31b@@YAHH@Z`. Two of them in one name stay two.
  (name, number) => {
    const ordinalOf = numbering<string>();
    return name.replace(/\?A0x[\dA-Fa-f]{1,8}@/g, (hash) => `?A0x${hex(number * 16 + ordinalOf(hash) - 1, 8)}@`);
  },
  // rustc's legacy mangling ends in a hash. Mach-O puts another `_` before a name.
  (name, number) => (/^__?ZN/.test(name) ? name.replace(/17h[\da-f]{16}E(?=$|\.)/, `17h${hex(number, 16)}E`) : name),
  renumberRustV0,
  // Numba: `add$241`, where `$24` is an escaped `$`, and later a tag `B2v1` before the tag of the flags.
  (name, number) =>
    /^(?:cfunc\.)?_ZN/.test(name)
      ? rewriteParts(name, /\$24\d/, (part) => part.replace(/\$24\d+$/, () => `$24${number}`)).replace(
          /B\dv\d{1,8}(?=B\d{2,3}c)/,
          `B${counted(`v${number}`)}`,
        )
      : name,
  // Numba names a pickled constant after its address in Python.
  (name, number) => name.replace(/^(\.const\.pickle(?:data|buf)\.)\d+/, `$1${number}`),
];

/** Every name that a rule could rewrite has one of these, so that most names cost one search. */
const MARKS = /__nv_static_|_INTERNAL_|_GLOBAL__|__hip_|static|intern|\.llvm\.|__uniq|\?A0x|17h|^__?R|\$24|B\dv|pickle/;

export const renumberHashes: Renumbering = (name, number) =>
  MARKS.test(name) ? RENUMBERINGS.reduce((result, rule) => rule(result, number), name) : name;

/** `julia_kern_1234`, bare or as the first part of a mangled name. Julia names only functions so. */
const renumberJulia: Renumbering = (name, number) => {
  const renumbered = (part: string) => part.replace(/^(julia_.+_)\d+$/, (_, start) => start + (number + 1));
  return name.startsWith('_Z') ? rewriteParts(name, /julia_/, renumbered) : renumbered(name);
};

/** Julia's runtime, the wrappers that it writes around a function, and the types of its GPU packages. */
const OF_JULIA =
  /^(?:(?:gpu|ptx)_(?:report|signal)_exception|ptxcall_|i?jl_[a-z]|jfptr_|julia\.[a-z])|\d(?:Cu|ROC)DeviceArray/;

/** Whether a module with these names shows that Julia made it. Elsewhere, `julia_set_3` is the user's name. */
export function isMadeByJulia(names: Iterable<string>): boolean {
  for (const name of names) if (OF_JULIA.test(name)) return true;
  return false;
}

/** A mangled name with `number` for its hashes and counters. A name that has none comes back as it is. */
export function renumberMangled(name: string, number: number): string {
  return renumberJulia(renumberHashes(name, number), number);
}

/** Whether a compiler made up a part of the name. `byJulia` is `isMadeByJulia` for its module. */
export function hasGeneratedPart(name: string, byJulia: boolean): boolean {
  if (!byJulia && !MARKS.test(name)) return false;
  const renumber = byJulia ? renumberMangled : renumberHashes;
  return renumber(name, 0) !== renumber(name, 1);
}
