import { InputError } from '@asmgold/base';

/** Thrown when a thread reaches something that cannot be run. */
export class UnsupportedInstruction extends InputError {
  constructor(
    /** `tex.2d.v4.f32.f32`, or the name of an external function. */
    readonly instruction: string,
    place: { file?: string; line: number },
    why?: string,
  ) {
    super(`cannot run ${instruction}${why ? `: ${why}` : ''}`, place);
  }
}

/** Thrown while one instruction is compiled. It then becomes a step that throws `UnsupportedInstruction`. */
export class NotRunnable extends Error {}
