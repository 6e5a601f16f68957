import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Metafile } from 'esbuild';

const PACKAGE_FOLDER = /(?<=^|asset:)[^:]*node_modules\/(@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(licen[cs]e|copying|notice)/i;
const UNPUBLISHED = 'dist/action.js';
const RULE = '='.repeat(80);

const DEMANGLER = 'gecko-profiler-demangle';
/** A panic message names its source file, in a folder named for the crate and its version. */
const CRATE_IN_PATH = /(?<=\/(?:registry\/src\/[^/]+|rust\/deps)\/)[\w-]+?(?=-\d+\.\d+\.\d+\/)/g;
/** With the copyright line of each crate's licence file, or else its authors. */
const DEMANGLER_CRATES: Record<string, string> = {
  bitflags: 'Copyright (c) 2014 The Rust Project Developers',
  'cfg-if': 'Copyright (c) 2014 Alex Crichton',
  cpp_demangle: 'Copyright (c) 2015 The Rust Project Developers',
  dlmalloc: 'Copyright (c) 2014 Alex Crichton',
  'msvc-demangler': 'By Markus Stange and Jeff Muizelaar',
  once_cell: 'By Aleksey Kladov',
  'rustc-demangle': 'Copyright (c) 2014 Alex Crichton',
  std: 'Copyright (c) The Rust Project Developers',
  'wasm-bindgen': 'Copyright (c) 2014 Alex Crichton',
};

const heading = (title: string) => `${RULE}\n${title}\n${RULE}`;

function notice(folder: string): string {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const files = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
  if (files.length === 0) throw new Error(`${name} is bundled, and has no licence file to ship`);
  const texts = files.map((file) => readFileSync(join(folder, file), 'utf8').trim());
  return [heading(`${name} ${version} (${license})`), ...texts].join('\n\n');
}

/** The demangler is compiled Rust, and its package has no notice of the crates in it. All offer the MIT licence. */
function crateNotices(folder: string): string[] {
  if (basename(folder) !== DEMANGLER) return [];
  const named = readFileSync(join(folder, 'index_bg.wasm'), 'latin1').match(CRATE_IN_PATH) ?? [];
  const unknown = named.find((crate) => !(crate in DEMANGLER_CRATES));
  if (unknown) throw new Error(`${DEMANGLER} holds the crate ${unknown}, which has no notice to ship`);
  const terms = readFileSync(join(folder, 'LICENSE-MIT'), 'utf8').replace(/^[\s\S]*?(?=Permission is hereby)/, '');
  return Object.entries(DEMANGLER_CRATES).map(([crate, holder]) =>
    [heading(`${crate} (MIT), a Rust crate in ${DEMANGLER}`), holder, terms.trim()].join('\n\n'),
  );
}

/** The licences of the packages whose code is in the bundles. */
export function licenceNotices(bundles: Metafile[]): string {
  const folders = bundles
    .flatMap(({ outputs }) => Object.entries(outputs))
    .flatMap(([file, output]) => (file === UNPUBLISHED ? [] : output))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((input) => input.replaceAll('\\', '/').match(PACKAGE_FOLDER)?.[0] ?? []);
  const notices = new Set([...new Set(folders)].flatMap((folder) => [notice(folder), ...crateNotices(folder)]).sort());
  return `${['The files in this folder include code from these packages.', ...notices].join('\n\n')}\n`;
}
