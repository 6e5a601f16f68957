import { Unstructured } from './unstructured.js';

export interface Section {
  name: string;
  /** The directive that opens it. Empty before any has, and throughout a filtered listing. */
  pieces: string[];
  /** `unknown` is all of a filtered listing, which has lost its sections. */
  holds: 'code' | 'data' | 'exceptions' | 'debug' | 'unknown';
  /** The linker may merge equal entries, so none can count on its neighbours. */
  merges?: 'strings' | 'constants';
  /** Compilers put unrelated symbols here, in an order that nothing relies on. A program may walk any other section. */
  isCommon: boolean;
}

/** Directives that open a section by themselves, with its name on Mach-O. */
const SHORT_FORMS = new Map(
  Object.entries({
    '.text': '__TEXT,__text',
    '.data': '__DATA,__data',
    '.const': '__TEXT,__const',
    '.const_data': '__DATA,__const',
    '.static_data': '__DATA,__static_data',
    '.static_const': '__TEXT,__static_const',
    '.cstring': '__TEXT,__cstring',
    '.literal4': '__TEXT,__literal4',
    '.literal8': '__TEXT,__literal8',
    '.literal16': '__TEXT,__literal16',
    '.mod_init_func': '__DATA,__mod_init_func',
    '.mod_term_func': '__DATA,__mod_term_func',
    '.tlv': '__DATA,__thread_vars',
    '.tdata': '__DATA,__thread_data',
    '.bss': '__DATA,__bss',
    '.rodata': '',
    '.rdata': '',
    '.sdata': '',
    '.sbss': '',
  }),
);
const SHORT_NAMES = new Map(Array.from(SHORT_FORMS, ([short, name]) => [name, short]));

const COMMON = new RegExp(
  '^(?:\\.(?:text(?:\\.(?:unlikely|startup|hot|exit|split))?\\.?|[lst]?(?:ro)?data|[lst]?bss|rdata|toc|opd|got2|pdata|' +
    '(?:data|bss)\\.rel(?:\\.ro)?(?:\\.local)?|const(?:_data)?|static_(?:data|const)|tlv)|' +
    '__(?:TEXT|DATA),__(?:common|thread_bss|StaticInit|ustring|cfstring|\\w+coal\\w*|text_cold|text_startup)|\\w+,__(?:\\w+_symbol_ptr|pointers))$',
);
const EXCEPTIONS = /^(?:\.gcc_except_table|__TEXT,__gcc_except_tab$|\.ARM\.extab|\.xdata)/;
const DWARF =
  '(?:info|abbrev|line|line_str|str|str_offsets|addr|aranges|ranges|rnglists|loc|loclists|frame|macro|macinfo|names|' +
  '(?:gnu_)?pub(?:names|types)|types)';
const DEBUG = new RegExp(`^(?:\\.z?debug_${DWARF}(?:\\.dwo)?|\\.debug\\$[STHP]|__DWARF,.*|\\.stab(?:str)?)$`);

interface Opening {
  name: string;
  flags: string;
  /** What tells apart two sections of one name: a group, or `unique,3`. */
  instance: string;
}

function parse(operands: string[]): Opening {
  const fields = operands.join('').split(/, ?/);
  const [first = '', second = ''] = fields.map((field) => field.replaceAll('"', ''));
  if (/^__[A-Z_]+$/.test(first) && second.startsWith('_')) {
    const name = `${first},${second}`;
    return { name: SHORT_NAMES.get(name) ?? name, flags: fields.slice(2).join(), instance: '' };
  }
  if (/^\d/.test(second)) throw new Unstructured('it has subsections');
  if (second.includes('?')) throw new Unstructured("a section takes the previous one's group");
  return { name: first, flags: second, instance: fields.slice(second.includes('M') ? 4 : 3).join() };
}

function describe({ name, flags }: Opening, pieces: string[]): Section {
  const isMachO = name.startsWith('__') || flags.includes('_');
  const has = (flag: string) => !isMachO && flags.includes(flag);
  const isLiteral = /^\.(?:cstring|literal\d+)$/.test(name) || /_literals/.test(flags);
  const holdsStrings = has('S') || /cstring/.test(name + flags);
  const merges = has('M') || isLiteral ? (holdsStrings ? 'strings' : 'constants') : undefined;
  const isCode = has('x') || /^\.(?:text|init$|fini$)/.test(name) || /_instructions/.test(flags);
  // `a` loads a section with the program, whatever its name.
  const isDebug = DEBUG.test(name) && !has('a') && !has('x');
  const holds = isDebug ? 'debug' : isCode ? 'code' : EXCEPTIONS.test(name) ? 'exceptions' : 'data';
  return { name, pieces, holds, merges, isCommon: COMMON.test(name) || merges !== undefined || holds === 'exceptions' };
}

/** Follows the directives that change the section. */
export class Sections {
  /** Where a text starts. That is `.text` unless the listing is filtered, which only its end can show. */
  readonly first: Section = { name: '.text', pieces: [], holds: 'code', isCommon: true };
  current = this.first;
  /** Whether any directive has named a section. */
  hasOpened = false;
  private beforeDebug = this.current;
  private previous = this.current;
  private readonly stack: [current: Section, previous: Section][] = [];
  private readonly known = new Map([['.text ', this.first]]);
  private readonly spellings = new Set<string>();

  /** `restated` is a known section with other flags than before, which the assembler may or may not heed. */
  follow(directive: string, pieces: string[]): 'opened' | 'restated' | undefined {
    if (directive === '.popsection') [this.current, this.previous] = this.stack.pop() ?? [this.current, this.previous];
    else if (directive === '.previous') this.enter(this.previous);
    else if (directive === '.section' || directive === '.pushsection') {
      if (directive === '.pushsection') this.stack.push([this.current, this.previous]);
      return this.open(parse(pieces.slice(2)), ['.section'].concat(pieces.slice(1)));
    } else if (SHORT_FORMS.has(directive)) {
      if (pieces.length > 1 && pieces.join('') !== `${directive} 0`) throw new Unstructured('it has subsections');
      return this.open({ name: directive, flags: '', instance: '' }, pieces);
    } else return undefined;
    return 'opened';
  }

  /** For a directive that may open a section in a way that we do not know, as AIX's `.csect` does. */
  leaveDebug(): void {
    if (this.current.holds === 'debug') this.enter(this.beforeDebug);
  }

  // A section is given its flags once, and its bare name stands for it from then on.
  private open(opening: Opening, pieces: string[]): 'opened' | 'restated' {
    this.hasOpened = true;
    const key = `${opening.name} ${opening.instance}`;
    const section = this.known.get(key) ?? describe(opening, pieces);
    const isNew = !this.known.has(key) || section.pieces.length === 0;
    this.known.set(key, section);
    if (isNew) section.pieces = pieces;
    this.enter(section);
    const spelling = pieces.join('');
    const isRestated = !isNew && opening.flags !== '' && !this.spellings.has(spelling);
    this.spellings.add(spelling);
    return isRestated ? 'restated' : 'opened';
  }

  private enter(section: Section): void {
    this.previous = this.current;
    this.current = section;
    if (section.holds !== 'debug') this.beforeDebug = section;
  }
}
