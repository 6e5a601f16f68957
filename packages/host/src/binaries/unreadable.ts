import { InputError } from '@asmgold/base';

/** No tool here can print the binary's code. A diff names it and fails. */
export class UnreadableBinary extends InputError {}

export const ONLY_IR = 'it holds IR for link-time optimization in place of code; compare what it is linked into';
