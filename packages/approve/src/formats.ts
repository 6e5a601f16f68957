export const RUN_FORMATS = ['text', 'json', 'junit', 'markdown', 'html'] as const;
export type RunFormat = (typeof RUN_FORMATS)[number];

/** The levels that may be accepted. A change that nothing clears needs an approval of its own. */
export const ACCEPT_LEVELS = ['identical', 'renamed', 'equivalent', 'proved', 'tested', 'rounding'] as const;
export type AcceptLevel = (typeof ACCEPT_LEVELS)[number];
