import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { InputError } from '@asmgold/base';
import type { Job, Judgement } from './job.js';
import { judge } from './judge.js';

/** A worker takes a while to start and to warm up, so one is used only after this long, and with this much to go. */
const TRIAL_MS = 150;
const WORTH_A_WORKER_MS = 1200;
/** A longer text may take seconds, in which this thread must go on hearing Ctrl-C and showing progress. */
const LONG_ASSEMBLY = 3 << 20;
/** A worker holds its next job, since this thread may be busy with one of its own when that is due. */
const JOBS_PER_WORKER = 2;

export type Judge = (job: Job) => Promise<Judgement>;

/** Judges in the order asked. */
class WorkerJudge {
  private worker: Worker | undefined;
  private readonly waiting: { job: Job; resolve(judgement: Judgement): void; reject(error: unknown): void }[] = [];

  judge(job: Job): Promise<Judgement> {
    return new Promise((resolve, reject) => {
      this.waiting.push({ job, resolve, reject });
      this.started().postMessage(job);
    });
  }

  async stop(reason?: unknown): Promise<void> {
    for (const { reject } of this.waiting.splice(0)) reject(reason);
    await this.worker?.terminate();
  }

  private started(): Worker {
    // The bundle puts worker.js beside this code.
    this.worker ??= new Worker(new URL('./worker.js', import.meta.url), { execArgv: [] })
      .on('message', (judgement) => this.waiting.shift()?.resolve(judgement))
      .on('error', (error) => this.fail(error));
    return this.worker;
  }

  /** The job that it was on fails, and the next goes to a new worker. */
  private fail(error: NodeJS.ErrnoException): void {
    const outOfMemory = new InputError('ran out of memory; NODE_OPTIONS=--max-old-space-size=16384 raises the limit');
    this.worker = undefined;
    this.waiting.shift()?.reject(error.code === 'ERR_WORKER_OUT_OF_MEMORY' ? outOfMemory : error);
    for (const { job } of this.waiting) this.started().postMessage(job);
  }
}

interface LaneOptions {
  jobs: number;
  /** The work runs the user's programs, of which no more than `jobs` may run at once. */
  runsPrograms: boolean;
  signal?: AbortSignal;
}

/** Calls `work` for every item. It judges on this thread, and on up to `jobs - 1` more once that pays. */
export async function inLanes<T>(
  items: T[],
  { jobs, runsPrograms, signal }: LaneOptions,
  work: (item: T, judge: Judge) => Promise<void>,
): Promise<void> {
  let taken = 0;
  let judged = 0;
  let judgingMs = 0;
  let workersPay = false;

  async function judgeHere(job: Job): Promise<Judgement> {
    const start = process.cpuUsage();
    const judgement = judge(job);
    // On a busy machine the clock would run on, and a worker would gain nothing.
    judgingMs += process.cpuUsage(start).user / 1000;
    judged++;
    workersPay ||= judgingMs > TRIAL_MS && (judgingMs / judged) * (items.length - judged) > WORTH_A_WORKER_MS;
    // Lets a signal be heard before anything is written.
    await setImmediate();
    return judgement;
  }

  async function lane(worker: WorkerJudge, isMain: boolean): Promise<void> {
    const judgeInLane: Judge = (job) =>
      (workersPay && !isMain) || job.assembly.length > LONG_ASSEMBLY ? worker.judge(job) : judgeHere(job);
    try {
      while (taken < items.length) {
        signal?.throwIfAborted();
        await work(items[taken++]!, judgeInLane);
      }
    } finally {
      // After a fault, the other lanes finish what they hold and take no more.
      taken = items.length;
    }
  }

  const workers = Array.from({ length: Math.min(jobs, items.length) }, () => new WorkerJudge());
  const stopWorkers = () => Promise.all(workers.map((worker) => worker.stop(signal?.reason)));
  const lanesOf = (worker: WorkerJudge, index: number) =>
    Array.from({ length: index === 0 || runsPrograms ? 1 : JOBS_PER_WORKER }, () => lane(worker, index === 0));
  signal?.addEventListener('abort', stopWorkers);
  const lanes = await Promise.allSettled(workers.flatMap(lanesOf));
  signal?.removeEventListener('abort', stopWorkers);
  await stopWorkers();
  for (const ended of lanes) if (ended.status === 'rejected') throw ended.reason;
}
