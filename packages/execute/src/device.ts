// The memory of a launch, before any thread runs.
import { counted, listed } from '@asmgold/base';
import type { PtxSymbol } from '@asmgold/ptx';
import { type Layout, sizeOf } from './compile/layout.js';
import type { Program } from './compile/program.js';
import { type Fill, overlaid, readContents } from './launch/contents.js';
import { ELEMENT_TYPES, type ElementType, type Launch } from './launch/types.js';
import { LaunchError, type Placed, Values } from './launch/values.js';
import type { DeviceMemory } from './memory/access.js';
import {
  bufferAddress,
  CONST_SHIFT,
  KERNEL_PARAMETERS,
  MAX_BUFFER_BYTES,
  originOf,
  WINDOW,
  WINDOW_BYTES,
} from './memory/addresses.js';
import type { Pool } from './memory/pool.js';
import { Region, type RegionPlan } from './memory/region.js';
import type { Output, RunOptions } from './result.js';
import { NotRunnable, UnsupportedInstruction } from './unsupported.js';

export interface Device extends DeviceMemory {
  named: { region: Region; kind: Output['kind']; type: ElementType }[];
  /** The bytes of each argument. */
  values: Placed[];
}

function typeOf({ declaration }: PtxSymbol): ElementType {
  const name = declaration!.type.replace(/^b(?=\d)/, 'u').replace(/x\d$/, '');
  return ELEMENT_TYPES.find((type) => type === name) ?? 'u8';
}

export function argumentBytes({ args = [] }: Launch, { parameters }: Layout, values: Values): Placed[] {
  if (args.length !== parameters.length) {
    throw new LaunchError('args', `has ${counted(args.length, 'argument')}, but the kernel takes ${parameters.length}`);
  }
  return parameters.map(({ symbol, at, size }, index) => {
    const argument = args[index]!;
    const { bytes } = values.argument(argument, `args[${index}]`);
    const mayBeShort = 'struct' in argument || 'hex' in argument;
    if (bytes.length > size || (bytes.length < size && !mayBeShort)) {
      throw new LaunchError(`args[${index}]`, `has ${counted(bytes.length, 'byte')}, but ${symbol.name} takes ${size}`);
    }
    return { at, bytes };
  });
}

/** Its bytes are worked out when it is first touched, and kept for later launches. */
function initialFill(program: Program, symbol: PtxSymbol): Fill {
  return (target, at, start) => {
    try {
      overlaid(program.layout.initialBytes(symbol))(target, at, start);
    } catch (error) {
      if (!(error instanceof NotRunnable)) throw error;
      const { line } = program.layout.definitions.items.get(symbol)!;
      throw new UnsupportedInstruction(
        `the initializer of ${symbol.name}`,
        { file: program.file, line },
        error.message,
      );
    }
  };
}

export function prepareDevice(
  program: Program,
  launch: Launch,
  threads: number,
  options: RunOptions,
  pool: Pool,
): Device {
  const { layout, kernel } = program;
  const { buffers = {}, variables = {} } = launch;
  if (Object.keys(buffers).length > WINDOW.firstVariable - WINDOW.firstBuffer)
    throw new LaunchError('buffers', 'there are too many');
  const values = new Values(buffers);
  const bytes = argumentBytes(launch, layout, values);
  const last = layout.parameters.at(-1);
  const address = originOf('param') + KERNEL_PARAMETERS;
  const parameters = new Region(
    { space: 'param', name: undefined, address, size: last ? last.at + last.size : 0, slack: 0 },
    overlaid(bytes),
    pool,
  );
  const device: Device = { windows: new Map(), constants: new Map(), parameters, named: [], values: bytes };

  const workspace = {
    space: 'global',
    name: 'workspace',
    address: bufferAddress(WINDOW.workspace),
    size: 8,
    slack: 0,
  } as const;
  device.windows.set(WINDOW.workspace, new Region(workspace, () => {}, pool));

  function add(plan: RegionPlan, fill: Fill, kind: Output['kind'], type: ElementType): void {
    const region = new Region(plan, fill, pool);
    if (plan.space === 'const') device.constants.set((plan.address - originOf('const')) / 2 ** CONST_SHIFT, region);
    else device.windows.set(Math.floor(plan.address / WINDOW_BYTES), region);
    device.named.push({ region, kind, type });
  }

  for (const [name, contents] of Object.entries(buffers)) {
    const { size, fill } = readContents(contents, values, `buffers.${name}`, options);
    add(
      { space: 'global', name, address: values.addressOf({ buffer: name }, name), size, slack: 0 },
      fill,
      'buffer',
      contents.type,
    );
  }
  for (const name of Object.keys(variables)) {
    if (layout.definitions.variableNames.has(name)) continue;
    const known = listed([...layout.definitions.variableNames], 10) || 'none';
    throw new LaunchError(`variables.${name}`, `is no .global or .const variable; the module has ${known}`);
  }
  for (const variable of layout.variables) {
    const { symbol, size } = variable;
    const contents = Object.hasOwn(variables, symbol.name) ? variables[symbol.name] : undefined;
    if (Object.hasOwn(buffers, symbol.name))
      throw new LaunchError(`buffers.${symbol.name}`, 'has the name of a module variable');
    const fill = contents
      ? readContents(contents, values, `variables.${symbol.name}`, options, size).fill
      : initialFill(program, symbol);
    add(variable, fill, 'variable', contents?.type ?? typeOf(symbol));
  }
  for (const [index, symbol] of kernel.results.entries()) {
    const size = Math.min(threads * sizeOf(symbol), MAX_BUFFER_BYTES);
    const plan = {
      space: 'global',
      name: `return${index || ''}`,
      address: bufferAddress(WINDOW.results + index),
      size,
      slack: 0,
    } as const;
    add(plan, () => {}, 'result', typeOf(symbol));
  }
  return device;
}
