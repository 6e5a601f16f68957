/** An instruction or an operation, in terms that all languages share. */
export interface Operation {
  /** `ld`, `LDG`, `load`, `arith.addi` */
  name: string;
  modifiers: readonly string[];
  /** The value is empty where the key stands alone. */
  attributes: readonly (readonly [key: string, value: string])[];
  /** How much one thread loads or stores. */
  bits?: number;
  /** The name with its modifiers and attributes. */
  form: string;
  /** A matrix multiplication on tensor cores, unlike the loads and waits around it. */
  isTensorProduct: boolean;
}

export interface Occurrence {
  operation: Operation;
  line: number;
}

/** `arith.cmpi slt {key = value}` */
export function spacedForm(name: string, modifiers: readonly string[], attributes: Operation['attributes']): string {
  const entries = attributes.map(([key, value]) => (value === '' ? key : `${key} = ${value}`));
  return [name, ...modifiers, ...(entries.length > 0 ? [`{${entries.join(', ')}}`] : [])].join(' ');
}

/** PTX's names for a product, as they show in the intrinsics and the inline assembly of an IR. */
export const TENSOR_PRODUCT = /\b(?:mma\.(?:sync|sp|m\d)|wmma\.(?:\w+\.)?mma|wgmma\.mma[_.]async|tcgen05\.mma)/;
