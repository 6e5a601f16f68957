/** Thrown to abandon an analysis that has used all its steps. */
export class OutOfSteps extends Error {}

/** Thrown for code that the analysis has no model of. */
export class Unsupported extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** Counts steps rather than seconds, so that a result is the same on every machine. */
export class Budget {
  spent = 0;

  constructor(readonly limit: number) {}

  spend(steps = 1): void {
    this.spent += steps;
    if (this.spent > this.limit) throw new OutOfSteps();
  }
}
