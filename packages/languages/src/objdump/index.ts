import { InputError } from '@asmgold/base';
import { documentOf, type Naming } from '../listing/document.js';
import { agreeOn } from '../listing/sole-difference.js';
import { refuseDamagedText, sampleOf } from '../listing/split.js';
import type { Language } from '../view.js';
import { LABEL, readObjectFiles } from './blocks.js';
import { listingOf } from './items.js';

const HEADING =
  /^(?:(?:Disassembly|Contents) of section \S{1,4096}|(?:[\da-f]{8,16} )?<[^\n]{1,4096}>):$|^[^\n]{0,4096}:[ \t]{1,16}file format \S[^\n]{0,64}$/m;
const FILTERED_BRANCH = /^ [a-z][^\n<"]{1,80}[ \t](?:0x)?[\da-f]{1,16} <[^\n]{1,4096}>$/m;

const NAMING: Naming = {
  item: (name) => name,
  local: (_, number) => `.L${number}`,
  allows: (_, name) => LABEL.test(name),
  looksLikeItems: true,
};

export const objdump: Language = {
  name: 'objdump',
  extensions: ['.objdump', '.dis'],
  recognizes: (text) => HEADING.test(sampleOf(text)) || FILTERED_BRANCH.test(sampleOf(text)),
  read(text, { file, without = new Set() }) {
    refuseDamagedText(text, file);
    const files = readObjectFiles(text);
    if (files.length === 0) throw new InputError('holds no disassembly', { file, line: 1, column: 1 });
    const hasRelocations = files.some(({ blocks }) =>
      blocks.some(({ rows }) => rows.some(({ kind }) => kind === 'relocation')),
    );
    const listings = files.map((each) => listingOf(each, hasRelocations, without));
    return documentOf(listings, NAMING);
  },
  soleDifference: (items, keyOf) =>
    agreeOn(items, keyOf, (tokens) => tokens.filter(({ quiet }) => !quiet)) ? 'only its encodings differ' : undefined,
};
