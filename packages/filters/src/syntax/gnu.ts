// GNU assembly's directives, for the filters and for the reader. One that is not listed may bear on anything after it.

export type DirectiveKind =
  /** Puts bytes where it stands. */
  | 'data'
  | 'alignment'
  /** Describes the symbol that it names first, wherever it stands. */
  | 'attribute'
  /** Bears only on the code or the data around it. */
  | 'local'
  /** Decides how later instructions are read, until another of its family does. */
  | 'mode'
  /** Describes the whole file, wherever it stands. */
  | 'file'
  | 'lineInfo'
  /** Makes the text a program that writes the assembly, or lays a section out in another order than the text's. */
  | 'macro'
  | 'unknown';

/** The bytes of each value. `.word` has at least 2. */
export const VALUE_BYTES: ReadonlyMap<string, number> = new Map(
  Object.entries({
    1: 'byte 1byte dc.b uleb128 sleb128 int8',
    2: 'short value hword half word 2byte dc.w int16 secidx',
    4: 'long int 4byte float single dc.l int32 rva secrel32 gpword',
    8: 'quad xword dword 8byte double int64 gpdword',
    16: 'octa',
  }).flatMap(([bytes, names]) => names.split(' ').map((name) => [`.${name}`, Number(bytes)] as const)),
);

const NAMES: Partial<Record<DirectiveKind, string>> = {
  data: 'ascii asciz string string8 string16 string32 string64 base64 zero space skip fill incbin tc nops',
  alignment: 'align p2align p2alignw p2alignl balign balignw balignl even prefalign',
  attribute:
    'globl global weak weak_definition weak_def_can_be_hidden weak_reference weakref hidden protected internal local ' +
    'private_extern extern type size comm lcomm largecomm tls_common tbss zerofill addrsig_sym no_dead_strip ' +
    'symver variant_pcs variant_cc alt_entry safeseh functype globaltype amdgpu_lds',
  local:
    'fnstart fnend cantunwind personality personalityindex handlerdata save vsave pad setfp movsp unwind_raw ltorg pool ' +
    'thumb_func loh data_region end_data_region indirect_symbol reloc localentry tlsdesccall tlsdescseq ent end frame ' +
    'mask fmask cpload cprestore cpsetup org',
  mode: 'intel_syntax att_syntax code code16 code16gcc code32 code64 thumb arm force_thumb syntax arch cpu fpu machine machinemode option',
  file:
    'addrsig subsections_via_symbols cfi_sections eabi_attribute gnu_attribute attribute abiversion module nan abicalls ' +
    'build_version macosx_version_min ios_version_min amdgcn_target amdhsa_code_object_version ' +
    'cg_profile linker_option',
  lineInfo: 'file loc loc_mark_labels cv_file cv_loc cv_func_id cv_inline_site_id stabs stabn stabd ident',
  macro: 'macro rept rep irp irpc include subsection struct offset altmacro mri eqv',
};

const KINDS = new Map<string, DirectiveKind>([
  ...Array.from(VALUE_BYTES.keys(), (name) => [name, 'data'] as const),
  ...Object.entries(NAMES).flatMap(([kind, names]) =>
    names.split(' ').map((name) => [`.${name}`, kind as DirectiveKind] as const),
  ),
]);

/** The directives of one kind, with their dots. */
export const directivesOf = (kind: DirectiveKind) => [...KINDS].flatMap(([name, its]) => (its === kind ? name : []));

/** For a name in lower case, with its dot. */
export function directiveKind(name: string): DirectiveKind {
  const kind = KINDS.get(name);
  if (kind) return kind;
  if (/^\.(?:cfi|seh|cv_fpo|amdhsa|end_amd)_?/.test(name)) return 'local';
  if (/^\.(?:d[cs]b?(?:\.|$)|dtprel)/.test(name)) return 'data';
  return name.startsWith('.if') ? 'macro' : 'unknown';
}

/** Whether the attribute lets other files link to its symbol. `.comm` does unless the symbol is `.local`. */
export const exportsSymbol = (name: string) => /^\.(?:globa?l|weak|private_extern|symver)/.test(name);

/** Whether the attribute reserves storage for its symbol. */
export const allocates = (name: string) => /comm|zerofill|tbss|_lds$/.test(name);

export const isStringData = (name: string) => /^\.(?:asci[iz]|string|base64|incbin)/.test(name);
