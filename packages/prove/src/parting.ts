/** Where the sides part. */
export interface Parting {
  detail: string;
  oldLine?: number;
  newLine?: number;
  /** The PTX means the same, but ptxas may round the sides otherwise, which no run on the CPU shows. */
  mayRoundOtherwise?: boolean;
}
