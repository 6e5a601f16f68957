/** Sections that a program walks as one array: the constructors, and any for which the linker defines `__start_NAME`. */
export const ARRAY_SECTION = /^(?:\.(?:(?:pre)?init_array|fini_array|[cd]tors|CRT\$)|[A-Za-z]\w*$|_[a-z_][a-z\d_]*$)/;
