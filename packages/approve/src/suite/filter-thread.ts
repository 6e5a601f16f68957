// A filter module runs on a thread of its own, since nothing else can stop a loop that never yields.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { ranOver } from '@asmgold/host/command';

/** An object crosses as JSON, which keeps what `toJSON` gives. What the filter printed is flushed first. */
const THREAD = `import('node:worker_threads').then(({ parentPort }) =>
  parentPort.on('message', async ({ url, text, context }) => {
    let reply;
    try {
      const filter = (await import(url)).default;
      if (typeof filter !== 'function') throw new Error('its default export is not a function');
      const output = await filter(text, context);
      if (typeof output === 'string') reply = { text: output };
      else if (typeof output === 'object' && output !== null) reply = { json: JSON.stringify(output) };
      else throw new Error('it returned ' + String(output));
    } catch (error) {
      reply = { error: error instanceof Error ? error.message : String(error) };
    }
    for (const stream of [process.stdout, process.stderr])
      if (stream.writableLength > 0) await new Promise((flushed) => stream.write('', flushed));
    parentPort.postMessage(reply);
  }));`;

export interface FilterCall {
  url: string;
  text: string;
  context: object;
}

type Reply = { text: string } | { json: string } | { error: string };

/** They keep their modules loaded, and do not keep the process alive. */
const idle = new Set<Worker>();

function takeThread(): Worker {
  const [waiting] = idle;
  if (waiting && idle.delete(waiting)) return waiting;
  const thread = new Worker(THREAD, { eval: true });
  // A filter's stray timer may throw between calls.
  return thread.on('error', () => {}).on('exit', () => idle.delete(thread));
}

/** What the module's default export returns. */
export async function callFilter(call: FilterCall, seconds: number, signal?: AbortSignal): Promise<unknown> {
  signal?.throwIfAborted();
  const thread = takeThread();
  const failure = new AbortController();
  const timer = setTimeout(() => failure.abort(new Error(`it ${ranOver(seconds)}`)), seconds * 1000);
  const exited = (status: number) => failure.abort(new Error(`it exited with status ${status}`));
  const stop = AbortSignal.any(signal ? [failure.signal, signal] : [failure.signal]);
  let reply: Reply;
  try {
    thread.once('exit', exited).postMessage(call);
    [reply] = await once(thread, 'message', { signal: stop });
    idle.add(thread);
  } catch (error) {
    void thread.terminate();
    throw stop.aborted ? stop.reason : error;
  } finally {
    clearTimeout(timer);
    thread.off('exit', exited).unref();
  }
  if ('error' in reply) throw new Error(reply.error);
  return 'text' in reply ? reply.text : JSON.parse(reply.json);
}
