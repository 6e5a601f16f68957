/** What a file's code depends on, but its listing does not show, so that a change there cannot be found. */
export type Unseen =
  /** Its functions and labels, where it is compared as plain text. */
  | 'structure'
  /** The instructions' bytes. Two encodings can be printed alike. */
  | 'encodings'
  /** Where each row of an objdump listing lies, and so which field a relocation fills. */
  | 'addresses'
  /** The stalls and barriers that order SASS instructions. */
  | 'scheduling'
  /** A cubin's constant banks, variables and kernel attributes. */
  | 'constant-banks'
  /** What an object file's calls and addresses will lead to once it is linked. */
  | 'relocations'
  /** An object file's strings, tables and variables. */
  | 'data'
  /** Which part of an object file's data each variable is. */
  | 'symbols'
  /** The length of a run of zeros that objdump left out. */
  | 'zeros'
  /** A binary's CPU code, where its GPU code was compared. */
  | 'host-code'
  /** A binary's SASS, where the PTX that it came from was compared. */
  | 'machine-code';
