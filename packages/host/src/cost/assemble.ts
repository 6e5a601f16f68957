// What ptxas makes of each module of a PTX text.
import { existsSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { countNewlines, InputError } from '@asmgold/base';
import { type PtxasFigures, readPtxasLog, withOccupancy } from '@asmgold/census/ptxas';
import type { LaunchHints } from '@asmgold/diff';
import { type PtxFunction, type PtxModule, parsePtx } from '@asmgold/ptx';
import { machineCodeOf, sectionsOf } from '../binaries/cubin.js';
import { complaintIn, type ToolCall, type ToolTask } from '../tools.js';
import type { AssembleOptions } from './options.js';

export interface PtxText {
  file?: string;
  /** Tidy. */
  text: string;
  hints?: LaunchHints;
}

/** ptxas gives nothing for a function that is inlined or unused. */
export interface Built {
  figures: PtxasFigures;
  machineCode?: Uint8Array;
}

/** Finds a function by its name and any of its lines, since two modules may define one name. */
export type BuiltFinder = (name: string, line: number) => Built | undefined;

interface Unit {
  source: PtxText;
  module: PtxModule;
  firstLine: number;
  text: string;
  architecture: string[];
  linking: string[];
  built?: Map<string, Built>;
}

const NAMES_ARCHITECTURE = /^(?:-arch|--gpu-name)\b/;
const MODULE_START = /^(?=[ \t]*\.version[ \t])/m;
const BANNER = /^(?:Fatbin \w+ code:|member .*:)$(?:\n(?:=+|[a-z][\w ]* =.*|compressed|has debug info)$)*/gm;
/** The options that shape code. The rest of a banner's are not passed on: a file must not say what ptxas reads or writes. */
const CODE_OPTION =
  /(?<=^| )(?:-c|--compile-only|-O\d|--?(?:O|opt-level|maxrregcount|maxntid|minnctapersm|fmad|dlcm|dscm|def-load-cache|def-store-cache|register-usage-level)[= ][\w,]+)(?= |$)/g;

const functionsOf = ({ items }: PtxModule) => items.filter((item): item is PtxFunction => item.kind === 'function');

function unitsOf(source: PtxText, options: AssembleOptions): Unit[] {
  const modules = parsePtx(source.text, { file: source.file, maxScopeDepth: options.maxScopeDepth, isLazy: true });
  const bare = source.text.replace(BANNER, (banner) => banner.replace(/.+/g, ''));
  const texts = modules.length === 1 ? [bare] : bare.split(MODULE_START);
  if (texts.length === modules.length + 1) texts.splice(0, 2, texts[0]! + texts[1]!);
  if (texts.length !== modules.length) throw new InputError('--ptxas needs each module to start with .version', source);
  let firstLine = 1;
  return modules.map((module, index) => {
    const [target] = module.target;
    const isChosen = target === undefined || options.ptxasOptions?.some((word) => NAMES_ARCHITECTURE.test(word));
    const linking = functionsOf(module).some(({ entry }) => entry) ? [] : ['-c'];
    const unit = {
      source,
      module,
      firstLine,
      text: texts[index]!,
      architecture: isChosen ? [] : [`-arch=${target}`],
      linking,
    };
    firstLine += countNewlines(texts[index]!);
    return unit;
  });
}

function argumentsOf({ module, architecture, linking }: Unit, { ptxasOptions = [] }: AssembleOptions): string[] {
  const own = (module.ptxasOptions?.match(CODE_OPTION) ?? []).flatMap((option) => option.split(' '));
  return ['-v', ...architecture, ...linking, ...own, ...ptxasOptions];
}

function builtFunctions({ module, source }: Unit, log: string, cubin: string): Map<string, Built> {
  const sections = existsSync(cubin) ? sectionsOf(readFileSync(cubin)) : undefined;
  const syntax = new Map(functionsOf(module).map((each) => [each.symbol.name, each]));
  return new Map(
    Array.from(readPtxasLog(log), ([name, figures]) => [
      name,
      {
        figures: withOccupancy(figures, syntax.get(name), source.hints),
        machineCode: sections && machineCodeOf(sections, name),
      },
    ]),
  );
}

/** Changes how the unit is built where that may help, and else throws. */
function prepareRetry(unit: Unit, log: string): void {
  // PTX for a GPU that this ptxas has dropped still builds for its default one, which the figures name.
  if (unit.architecture.length > 0 && log.includes("option 'gpu-name'")) unit.architecture = [];
  else if (unit.linking.length === 0 && log.includes('Unresolved extern')) unit.linking = ['-c'];
  else {
    const line = /, line (\d+); (?:error|fatal)/.exec(log)?.[1];
    const place = { file: unit.source.file, line: line === undefined ? undefined : unit.firstLine + Number(line) - 1 };
    throw new InputError(`ptxas failed: ${complaintIn(log)}`, place);
  }
}

/** Builds each module as a whole program where it can be, and equal modules once. */
export function* assemble(sources: PtxText[], scratch: string, options: AssembleOptions): ToolTask<BuiltFinder[]> {
  const units = sources.map((source) => unitsOf(source, options));
  for (let waiting = units.flat(); waiting.length > 0; waiting = waiting.filter(({ built }) => !built)) {
    const calls = new Map<string, ToolCall>();
    const callOf = waiting.map((unit) => {
      const args = argumentsOf(unit, options);
      const key = `${args.join(' ')}\n${unit.text}`;
      if (!calls.has(key)) {
        const folder = mkdtempSync(join(scratch, 'module-'));
        writeFileSync(join(folder, 'input.ptx'), unit.text);
        const files = [join(folder, 'input.ptx'), '-o', join(folder, 'output.cubin')];
        calls.set(key, {
          program: 'ptxas',
          args: [...args, ...files],
          cwd: process.cwd(),
          output: join(folder, 'printed'),
        });
      }
      return calls.get(key)!;
    });
    const results = yield [...calls.values()];
    const resultOf = new Map(Array.from(calls.values(), (call, index) => [call, results[index]!]));
    for (const [index, unit] of waiting.entries()) {
      const call = callOf[index]!;
      const { failed, log: errors } = resultOf.get(call)!;
      const log = readFileSync(call.output, 'utf8') + errors;
      if (failed) prepareRetry(unit, log);
      else unit.built = builtFunctions(unit, log, call.args.at(-1)!);
    }
  }
  return units.map((own) => (name, line) => own.findLast(({ firstLine }) => firstLine <= line)?.built?.get(name));
}
