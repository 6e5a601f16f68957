/** Where the sides part. */
export interface Parting {
  detail: string;
  oldLine?: number;
  newLine?: number;
}
