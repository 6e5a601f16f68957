const SANDBOX_FOLDER = '/compiler-explorer-compiler';

/** The path without the folders that Compiler Explorer compiles in. */
export function withoutSandbox(path: string): string {
  const sandbox = path.indexOf(SANDBOX_FOLDER);
  const end = sandbox === -1 ? -1 : path.indexOf('/', sandbox + 1);
  if (end !== -1) return path.slice(end + 1);
  return path.startsWith('/app/') ? path.slice('/app/'.length) : path;
}

/** Whether the path is one that Compiler Explorer gives to the code in its editor. */
export function isMainSource(path: string): boolean {
  const lastPart = path.slice(path.lastIndexOf('/') + 1);
  return /<stdin>|<source>|^-$/.test(path) || /example\../.test(lastPart);
}

const HEADER = /(?:\.(?:h|hh|hpp|hxx|h\+\+|cuh|tcc|inc|inl|ipp|def)|(?:^|[\\/])[^.<\\/-]+)$/i;
/** Rust and Zig compile their libraries' sources into the user's code, as C++ does with headers. */
const INSTALLED =
  /^\/(?:rustc|rust\/deps|usr\/(?:include|lib))\/|[\\/](?:\.cargo|\.rustup|site-packages|lib[\\/]std)[\\/]/;

/**
 * Which of a listing's files hold the user's own code. That is Compiler Explorer's main source where there is one, and
 * otherwise each source that is no header and belongs to no installed library. If none is, no code is a library's.
 */
export function ownSourcesAmong(paths: Iterable<string>): Set<string> {
  const all = [...new Set(paths)];
  const sources = all.filter((path) => !HEADER.test(path));
  const own = sources.some(isMainSource) ? [] : sources.filter((path) => !INSTALLED.test(path));
  const main = all.filter(isMainSource);
  return new Set(own.length + main.length > 0 ? own.concat(main) : all);
}
