import { mkdtempSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '@asmgold/base';
import type { Source } from '../compare/source.js';
import { runTask } from '../tools.js';
import { asBuffer } from './cubin.js';
import { type DeviceCode, type OnDisk, readDeviceCode } from './device.js';
import type { BinaryOptions } from './options.js';

export interface Binary extends OnDisk {
  /** Absent where it is to be read by objdump. */
  device?: DeviceCode;
}

const LANGUAGES = [undefined, 'ptx', 'sass', 'objdump'];

function select({ ptx, cubins, hasHostCode }: DeviceCode, { language, arch }: BinaryOptions): DeviceCode {
  const wanted = <T>(all: Map<string, T>) => [...all].filter(([architecture]) => arch?.includes(architecture) ?? true);
  const hasPtx = language === undefined ? {} : { hasPtx: language === 'ptx' };
  return {
    ptx: new Map(language === 'sass' ? [] : wanted(ptx)),
    cubins: new Map(
      wanted(cubins).map(([architecture, all]) => [architecture, all.map((cubin) => ({ ...cubin, ...hasPtx }))]),
    ),
    hasHostCode,
  };
}

export const architecturesOf = ({ ptx, cubins }: DeviceCode): string[] =>
  [...new Set([...ptx.keys(), ...cubins.keys()])].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));

/** What it extracts lasts as long as `folder`. */
export function openBinary(source: Source, folder: string, options: BinaryOptions): Binary {
  const { file } = source;
  const { language, arch } = options;
  if (!LANGUAGES.includes(language))
    throw new InputError(`a binary is read as ptx, sass or objdump, not as ${language}`, { file });
  const bytes = asBuffer(source.bytes());
  const scratch = mkdtempSync(join(folder, 'binary-'));
  // An absolute path is never taken for an option.
  const path = source.path === undefined ? join(scratch, 'input') : resolve(source.path);
  if (source.path === undefined) writeFileSync(path, bytes);
  const binary = { file, path, bytes, scratch };
  if (language === 'objdump') return binary;

  const all = runTask(readDeviceCode(binary, options), file);
  const device = all && select(all, options);
  const count = language === 'ptx' ? device?.ptx.size : device && architecturesOf(device).length;
  if (count || (!all && language === undefined)) return { ...binary, device };
  const asked = `${language?.toUpperCase() ?? 'code'}${arch ? ` for ${arch.join(', ')}` : ''}`;
  const kinds = all
    ? [...all.ptx.keys()].map((it) => `${it} PTX`).concat([...all.cubins.keys()].map((it) => `${it} SASS`))
    : [];
  throw new InputError(`holds no ${asked}${all ? `, only ${kinds.join(', ')}` : ''}`, { file });
}

/** `libscale.so:sm_80.ptx`. A cubin is one listing, and keeps its name. */
export function partName({ file, device }: Binary, architecture: string, language: 'ptx' | 'sass'): string {
  const isWhole = device && !device.hasHostCode && device.ptx.size + device.cubins.size === 1;
  return isWhole ? file : `${file}:${architecture}.${language}`;
}
