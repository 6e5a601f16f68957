// Comparing the executor with buffers that were computed elsewhere.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { bytesOfType, type Launch, type Output, readElement, runPtx } from '@asmgold/execute';
import { LIBRARY, PLAIN, PRODUCTS } from './launches.js';

export interface Case {
  name: string;
  file: string;
  launch: Launch;
}

const fixture = (path: string) => fileURLToPath(new URL(`../../fixtures/${path}`, import.meta.url));
const caseOf = (path: string, launch: object): Case => ({
  name: `${path.replace(/^\w+\//, '').replace('/', '-')}-${(launch as Launch).kernel}`,
  file: fixture(`${path}.ptx`),
  launch: launch as Launch,
});

export const PLAIN_CASES = ['clang-19', 'clang-23', 'nvrtc-12.0', 'nvrtc-13.3'].flatMap((compiler) =>
  Object.entries(PLAIN).flatMap(([source, launches]) =>
    launches.map((launch) => caseOf(`ptx/${compiler}/${source}`, launch)),
  ),
);

export const CASES = [
  ...PLAIN_CASES,
  ...Object.values(LIBRARY).map((launch) => caseOf('run/library', launch)),
  ...Object.entries(PRODUCTS).map(([name, launch]) => caseOf(`run/${name}`, launch)),
];

export const keptFile = ({ name }: Case): string => fixture(`run/gpu/${name}.json`);

/** The buffers before any thread has run. */
export function inputsOf({ buffers }: Launch): Map<string, Output> {
  return runPtx('.entry k() {}', { grid: [1], block: [1], buffers }).outputs;
}

/** Triton's scratch memory holds tensor maps, whose bytes are opaque. */
const isOpaque = ({ launch }: Case, name: string) => launch.kernel === 'product' && name === 'b4';

/** `expected` has each buffer in hexadecimal. Floats may be a little apart, since compilers fuse and hardware approximates. */
export function differences(each: Case, expected: Record<string, string>): string[] {
  const { problems, outputs } = runPtx(readFileSync(each.file, 'utf8'), each.launch);
  const found = problems.map(({ message }) => message);
  for (const name of Object.keys(each.launch.buffers!).filter((buffer) => !isOpaque(each, buffer))) {
    const output = outputs.get(name)!;
    const view = new DataView(Uint8Array.from(Buffer.from(expected[name]!, 'hex')).buffer);
    const tolerance = output.type === 'f32' || output.type === 'f64' ? 2e-6 : 0;
    for (let at = 0; at < output.length; at++) {
      const [ours, theirs] = [output.element(at), readElement(output.type, view, at * bytesOfType(output.type))];
      const isNear =
        tolerance > 0 && Math.abs(Number(ours) - Number(theirs)) <= tolerance * Math.max(1, Math.abs(Number(theirs)));
      if (Object.is(ours, theirs) || isNear) continue;
      found.push(`${name}[${at}] is ${ours} here, and ${theirs} there`);
      break;
    }
  }
  return found;
}
