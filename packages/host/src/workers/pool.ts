// Spreads jobs over threads without ever yielding to the event loop, so that `diffGit` can stay synchronous.
//
// This thread works too. It keeps each worker's inbox short, takes a job that is still unsent, and at the end takes
// back those that no worker has begun. Whoever sets a job's `claim` first does it. So a worker that is slow to start
// costs no time, one that never starts costs no result, and a job gives the same whoever does it.
import type { MessagePort, Worker } from 'node:worker_threads';

/** A worker holds its next job, since this thread may be deep in one of its own when that is due. */
const JOBS_PER_WORKER = 2;
/** Workers that have shown no life for this long may have died, and their jobs are done here. */
const PATIENCE_MS = 30_000;
/** Work that looked small is shared out after this long. */
const TRIAL_MS = 300;

export interface Envelope<Job> {
  id: number;
  job: Job;
  claim: Int32Array;
}

/** With no result, the job was taken back or it failed. */
export interface Reply<Result> {
  id: number;
  result?: Result;
}

export interface WorkerData {
  port: MessagePort;
  /** Counts the workers' signs of life. */
  pulse: Int32Array;
}

interface Ticket<Job, Result> {
  id: number;
  claim: Int32Array;
  job?: Job;
  /** Does the job on this thread, calling `tick` often. */
  here?: (tick: () => void) => Result;
  outcome?: { result: Result } | { error: unknown };
}

const sharedCounter = () => new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));

export const claims = (claim: Int32Array): boolean => Atomics.exchange(claim, 0, 1) === 0;

// Small jobs end before this module would have loaded.
const threads = () => process.getBuiltinModule('worker_threads');

export class Pool<Job, Result> {
  private readonly workers: { worker: Worker; port: MessagePort; load: number }[] = [];
  private readonly pulse = sharedCounter();
  private readonly unsent: Ticket<Job, Result>[] = [];
  private readonly sent = new Map<number, Ticket<Job, Result>>();
  /** A worker's fault is met again here, where it can be thrown as it is. */
  private readonly returned: Ticket<Job, Result>[] = [];
  private tickets = 0;
  private startsAt = performance.now() + TRIAL_MS;

  /** `size` counts this thread. */
  constructor(
    private readonly script: URL,
    readonly size: number,
  ) {}

  /** Says that there is enough to do to repay the workers' start. */
  expectMuch(): void {
    this.startsAt = 0;
  }

  /** Gives a function that waits for the result. Only a few jobs are ever held, so this may do earlier ones. */
  submit(job: Job, here: (tick: () => void) => Result): () => Result {
    const ticket: Ticket<Job, Result> = { id: this.tickets++, claim: sharedCounter(), job, here };
    this.unsent.push(ticket);
    this.dispatch();
    while (this.unsent.length > (this.size - 1) * JOBS_PER_WORKER * 2) this.doHere(this.unsent.shift()!);
    return () => {
      while (!ticket.outcome) this.advance();
      if ('error' in ticket.outcome) throw ticket.outcome.error;
      return ticket.outcome.result;
    };
  }

  close(): void {
    for (const { worker, port } of this.workers.splice(0)) {
      port.close();
      void worker.terminate();
    }
  }

  private advance(): void {
    const pulse = Atomics.load(this.pulse, 0);
    if (this.collect()) return;
    const next =
      this.returned.shift() ?? this.unsent.shift() ?? [...this.sent.values()].findLast(({ claim }) => claims(claim));
    if (next) this.doHere(next);
    else if (Atomics.wait(this.pulse, 0, pulse, PATIENCE_MS) === 'timed-out') this.doHere([...this.sent.values()][0]!);
  }

  private doHere(ticket: Ticket<Job, Result>): void {
    this.sent.delete(ticket.id);
    const tick = () => {
      this.collect();
      this.dispatch();
    };
    try {
      tick();
      this.settle(ticket, { result: ticket.here!(tick) });
    } catch (error) {
      this.settle(ticket, { error });
    }
  }

  private settle(ticket: Ticket<Job, Result>, outcome: Ticket<Job, Result>['outcome']): void {
    Object.assign(ticket, { outcome, job: undefined, here: undefined });
  }

  /** Says whether a worker had replied. */
  private collect(): boolean {
    let hasReply = false;
    for (const each of this.workers) {
      for (let got = threads().receiveMessageOnPort(each.port); got; got = threads().receiveMessageOnPort(each.port)) {
        const { id, result } = got.message as Reply<Result>;
        const ticket = this.sent.get(id);
        this.sent.delete(id);
        if (ticket && result !== undefined) this.settle(ticket, { result });
        else if (ticket) this.returned.push(ticket);
        each.load--;
        hasReply = true;
      }
    }
    return hasReply;
  }

  private dispatch(): void {
    while (this.unsent.length > 0 && performance.now() >= this.startsAt) {
      const idle = this.workers.find(({ load }) => load === 0);
      const taker = idle ?? this.started() ?? this.workers.find(({ load }) => load < JOBS_PER_WORKER);
      if (!taker) return;
      const ticket = this.unsent.shift()!;
      taker.port.postMessage({ id: ticket.id, job: ticket.job!, claim: ticket.claim } satisfies Envelope<Job>);
      taker.load++;
      this.sent.set(ticket.id, ticket);
    }
  }

  /** One more worker, if there may be one. */
  private started() {
    if (this.workers.length >= this.size - 1) return undefined;
    const { port1, port2 } = new (threads().MessageChannel)();
    const workerData: WorkerData = { port: port2, pulse: this.pulse };
    try {
      const worker = new (threads().Worker)(this.script, { workerData, transferList: [port2], execArgv: [] });
      worker.on('error', () => {}).unref();
      this.workers.push({ worker, port: port1, load: 0 });
      return this.workers.at(-1);
    } catch {
      // There is a limit on threads or memory, or Node's permissions forbid them.
      this.startsAt = Infinity;
      return undefined;
    }
  }
}
