export const DEFAULT_MAX_STEPS = 10_000_000_000;
export const DEFAULT_MAX_MEMORY = 2 * 2 ** 30;
