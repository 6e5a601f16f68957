import { InputError, positionAt, tidy } from '@asmgold/base';
import { gnu } from './gnu/index.js';
import { llvm } from './llvm/index.js';
import { mlir } from './mlir/index.js';
import { objdump } from './objdump/index.js';
import { ptx } from './ptx/index.js';
import { sass } from './sass/index.js';
import { text as plainText } from './text.js';
import type { Language } from './view.js';

/** The first that recognizes a text takes it. */
const READERS: Language[] = [ptx, sass, objdump, llvm, mlir, plainText, gnu];

/** What `diff` and `normalize` read. A language's usual extension comes first. */
export const LANGUAGES: readonly { name: string; extensions: readonly string[] }[] = READERS.map(
  ({ name, extensions }) => ({ name, extensions }),
);

export interface Source {
  /** The name to show in messages and reports. */
  file: string;
  text: string;
}

function detect(texts: string[], files: (string | undefined)[]): Language | undefined {
  const isNamed = ({ extensions }: Language) =>
    files.some((file) => extensions.some((it) => file?.toLowerCase().endsWith(it)));
  return READERS.find((language) => texts.some((text) => language.recognizes(text))) ?? READERS.find(isNamed);
}

/** The language of a text, from its content or else from its file's extension. */
export function detectLanguage(text: string, file?: string): string | undefined {
  return detect([tidy(text)], [file])?.name;
}

/** Whether the name is that of a compiler's input. */
export const isSourceFile = (file = ''): boolean => /\.(?:cuh?|c|cc|cpp|cxx|rs)$/i.test(file);

/** Either listing alone also has the other's banners, with nothing under them. */
function refuseMixedDump({ file, text }: { file?: string; text: string }): void {
  const listing = text.includes('Fatbin ptx code:') ? text.search(/^[ \t]*code for sm_\d/m) : -1;
  if (listing === -1 || !/^[ \t]*\.version \d/m.test(text)) return;
  const cause = 'holds both SASS and PTX; run cuobjdump with only one of -sass and -ptx';
  throw new InputError(cause, { file, ...positionAt(text, listing) });
}

/** The one language in which tidy texts are to be read. */
export function languageFor(sources: { file?: string; text: string }[], name: string | undefined): Language {
  const known = READERS.map((language) => language.name).join(', ');
  const language =
    name === undefined
      ? detect(
          sources.map(({ text }) => text),
          sources.map(({ file }) => file),
        )
      : READERS.find((reader) => reader.name === name);
  if (language === ptx || language === sass) sources.forEach(refuseMixedDump);
  if (language) return language;
  if (name !== undefined) throw new InputError(`unknown language '${name}'; valid languages: ${known}`);
  const file = sources[0]?.file;
  if (isSourceFile(file))
    throw new InputError('is source code; compile it first, as with nvcc -ptx or cc -S', { file });
  throw new InputError(`is not in a language that asmgold can compare (${known})`, { file, line: 1, column: 1 });
}
