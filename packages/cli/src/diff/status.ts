import { type DiffResult, isAccepted, type Level } from '@asmgold/diff';
import { EXIT } from '../exit-status.js';

export function exitStatus(result: DiffResult, accept: Level): number {
  if (result.files.some((file) => file.error)) return EXIT.failure;
  return isAccepted(result, accept) ? EXIT.clean : EXIT.differences;
}
