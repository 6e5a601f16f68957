import { cached } from '@asmgold/base';
import * as bindings from 'gecko-profiler-demangle/index_bg.js';
import bytes from 'gecko-profiler-demangle/index_bg.wasm?bytes';

const LONGEST_NAME = 100_000;
const MOST_RUNAWAYS = 8;

const compiled = new WebAssembly.Module(bytes);

let memory: { grow(pages: number): number } | undefined;

function start(): void {
  // The bindings keep their view of the last instance's memory until it is detached, which growing does.
  memory?.grow(0);
  const { exports } = new WebAssembly.Instance(compiled, { './index_bg.js': bindings });
  memory = exports.memory as typeof memory;
  bindings.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
}

start();

/** Back references let a short name expand exponentially. Such a name gives `undefined`. */
function expand(symbol: string): string | undefined {
  try {
    const readable = bindings.demangle_any(symbol);
    // What the library cannot read comes back with its first underscore dropped.
    if (readable === symbol.slice(1)) return symbol;
    return readable.length <= LONGEST_NAME ? readable : undefined;
  } catch {
    // The module ran out of memory, and its heap is unusable.
    start();
    return undefined;
  }
}

/** A demangler for one report. Each runaway name costs time, so after a few it leaves all further names as written. */
export function createDemangler(): (symbol: string) => string {
  const known = new Map<string, string>();
  let runaways = 0;
  return (symbol) =>
    cached(known, symbol, () => {
      const readable = runaways < MOST_RUNAWAYS ? expand(symbol) : symbol;
      if (readable === undefined) runaways++;
      return readable ?? symbol;
    });
}
