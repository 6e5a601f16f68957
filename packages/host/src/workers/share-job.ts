import type { Both } from '@asmgold/base';
import { type DiffOptions, type DiffShare, diffShare, type Share } from '@asmgold/diff';
import type { Source } from '@asmgold/languages';
import { checkAnalysisMemory } from '../memory.js';

/** A share of one pair of texts. It is plain data, so it can go to another thread. */
export interface ShareJob {
  texts: Both<Source | null>;
  options: Omit<DiffOptions, 'onProgress' | 'beforeAnalysis' | 'readLaunchFile'>;
  /** The files that the launches name. */
  launchData: ReadonlyMap<string, Uint8Array>;
  share: Share;
}

export function doShareJob(
  { texts, options, launchData, share }: ShareJob,
  onProgress: DiffOptions['onProgress'],
): DiffShare {
  const { file } = (texts.new ?? texts.old)!;
  const callbacks: DiffOptions = {
    onProgress,
    beforeAnalysis: (name, statements) => checkAnalysisMemory(file, name, statements),
    ...(launchData.size > 0 && { readLaunchFile: (path) => launchData.get(path)! }),
  };
  return diffShare(texts, { ...options, ...callbacks }, share);
}
