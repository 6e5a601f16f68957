import { parentPort } from 'node:worker_threads';
import type { Job } from './job.js';
import { judge } from './judge.js';

parentPort?.on('message', (job: Job) => parentPort?.postMessage(judge(job)));
