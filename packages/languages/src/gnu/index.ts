import { InputError } from '@asmgold/base';
import { documentOf, type Listing } from '../listing/document.js';
import { eachLine, sampleOf } from '../listing/split.js';
import { readAsText } from '../text.js';
import type { Language } from '../view.js';
import { cutMetadata, metadataChunks } from './amdgpu.js';
import { layOut } from './chunks.js';
import { gnuSyntax } from './comments.js';
import { withoutDebugData } from './debug.js';
import { countForwardUses } from './forward-uses.js';
import { ItemBuilder } from './items.js';
import { withLongNames } from './long-names.js';
import { GNU_NAMING } from './names.js';
import { nameNumericLabels } from './numeric-labels.js';
import { type AssemblyLine, classify } from './statements.js';
import { Symbols } from './symbols.js';
import { withRows } from './tables.js';
import { Unstructured } from './unstructured.js';

const DIRECTIVE =
  /^[ \t]*\.(?:text|data|section|globl|global|cfi_startproc|p2align|intel_syntax|type|file|amdgcn_target)\b/m;
// All that a filtered listing has: a label in the first column, and then something indented.
const LABELLED_LINE = /^[\w.$@"][^\n#;]{0,4096}:(?:[ \t]{1,80}[#;@/][^\n]{0,4096})?\n{1,2}[ \t]+[a-z.]/m;

function refuseNamesakes(statements: AssemblyLine[]): void {
  const defined = new Set<string>();
  for (const { kind, name } of statements) {
    if (kind !== 'label' && kind !== 'assignment') continue;
    if (defined.has(name)) throw new Unstructured(`it defines ${name} twice`);
    defined.add(name);
  }
}

function readListing(text: string, file: string | undefined): Listing {
  const { assembly, metadata } = cutMetadata(text, file);
  const syntax = gnuSyntax(assembly);
  const lines = withLongNames(withRows(eachLine(assembly, syntax, file)));
  if (lines.length + metadata.length === 0) throw new InputError('holds no assembly', { file, line: 1, column: 1 });
  const { statements: written, producer, finalOptions } = classify(lines, syntax.hasSeparator);
  nameNumericLabels(written);
  const symbols = new Symbols(written);
  const statements = withoutDebugData(written, symbols);
  refuseNamesakes(statements);
  countForwardUses(statements, symbols);
  const layout = layOut(statements, symbols);
  layout.chunks = layout.chunks.concat(metadataChunks(metadata));
  return { ...new ItemBuilder(layout, symbols).build(finalOptions), facts: { producer } };
}

export const gnu: Language = {
  name: 'gnu',
  extensions: ['.s', '.asm', '.amdgcn'],
  recognizes: (text) => DIRECTIVE.test(sampleOf(text)) || LABELLED_LINE.test(sampleOf(text)),
  read(text, { file, without }) {
    if (without?.has('structure')) return readAsText(text, file, 'the other side is');
    try {
      return documentOf([readListing(text, file)], GNU_NAMING);
    } catch (error) {
      if (error instanceof Unstructured) return readAsText(text, file, error.message);
      throw error;
    }
  },
};
