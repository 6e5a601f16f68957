// The other end of `Pool`.
import { workerData } from 'node:worker_threads';
import type { DiffShare } from '@asmgold/diff';
import { claims, type Envelope, type Reply, type WorkerData } from './pool.js';
import { doShareJob, type ShareJob } from './share-job.js';

const { port, pulse } = workerData as WorkerData;

function showLife(): void {
  Atomics.add(pulse, 0, 1);
  Atomics.notify(pulse, 0);
}

port.on('message', ({ id, job, claim }: Envelope<ShareJob>) => {
  const reply = (result?: DiffShare) => port.postMessage({ id, result } satisfies Reply<DiffShare>);
  try {
    reply(claims(claim) ? doShareJob(job, showLife) : undefined);
  } catch {
    reply();
  }
  showLife();
});
