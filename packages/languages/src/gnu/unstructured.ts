/** Thrown where a text's functions and labels cannot be followed. It is then compared as plain text. */
export class Unstructured extends Error {}
