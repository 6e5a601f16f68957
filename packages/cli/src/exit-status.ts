export const EXIT = { clean: 0, differences: 1, failure: 2 } as const;
