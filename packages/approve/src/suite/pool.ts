import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { InputError } from '@asmgold/base';
import type { Job, Judgement } from './job.js';
import { judge } from './judge.js';

/** A worker takes a while to start and to warm up, so one is used only after this long, with three times as much to go. */
const TRIAL_MS = 1000;
/** A longer text may take seconds, in which this thread must go on hearing Ctrl-C and showing progress. */
const LONG_ASSEMBLY = 3 << 20;

export type Judge = (job: Job) => Promise<Judgement>;

/** Calls `work` for every item, `jobs` at a time, with a judge that moves to a worker thread once that pays. */
export async function inLanes<T>(
  items: T[],
  { jobs, signal }: { jobs: number; signal?: AbortSignal },
  work: (item: T, judge: Judge) => Promise<void>,
): Promise<void> {
  let taken = 0;
  let judged = 0;
  let judgingMs = 0;
  const workersPay = () =>
    jobs > 1 && judgingMs > TRIAL_MS && (judgingMs / judged) * (items.length - judged) > 3 * TRIAL_MS;

  async function lane(): Promise<void> {
    let worker: Worker | undefined;
    async function judgeInLane(job: Job): Promise<Judgement> {
      // The bundle puts worker.js beside this code.
      if (workersPay() || job.assembly.length > LONG_ASSEMBLY)
        worker ??= new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] });
      if (worker) {
        worker.postMessage(job);
        try {
          return (await once(worker, 'message', { signal }))[0];
        } catch (error) {
          if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
          worker = undefined;
          throw new InputError('ran out of memory; NODE_OPTIONS=--max-old-space-size=16384 raises the limit');
        }
      }
      const start = process.cpuUsage();
      const judgement = judge(job);
      // On a busy machine the clock would run on, and a worker would gain nothing.
      judgingMs += process.cpuUsage(start).user / 1000;
      judged++;
      // Lets a signal be heard before anything is written.
      await setImmediate();
      return judgement;
    }
    try {
      while (taken < items.length) {
        signal?.throwIfAborted();
        await work(items[taken++]!, judgeInLane);
      }
    } finally {
      // After a fault, the other lanes finish what they hold and take no more.
      taken = items.length;
      await worker?.terminate();
    }
  }

  const lanes = await Promise.allSettled(Array.from({ length: Math.min(jobs, items.length) }, lane));
  for (const ended of lanes) if (ended.status === 'rejected') throw ended.reason;
}
