// Gives each line of a cubin to the item that it is about. A function owns its code, its attributes, its shared
// memory and its own constant banks. What every function repeats is said once, for the module.
import { cached } from '@asmgold/base';
import type { Item } from '../view.js';
import { joinRecords, nameOfRecord, subjectOfRecord, TOOLKIT_RECORDS } from './attributes.js';
import { CODE_PREFIX, type Cubin, LABEL, type Line, type Section } from './layout.js';

export interface Unit {
  kind: Item['kind'];
  name: string;
  /** A function's code comes first. */
  sections: Section[];
  /** What stands in no section. */
  lines: Line[];
}

export interface Contents {
  units: Unit[];
  /** Where each label and symbol is defined, or `undefined` for one that is defined in several units. */
  owners: Map<string, Unit | undefined>;
  producer?: string;
}

/** Captures a prefix, and what may be a function's name. */
export const OWNED_SECTION = /^(\.(?:text|nv\.(?:info|shared|local|constant\d+))\.)(.+)$/;
/** Captures the symbol. */
export const SYMBOL_ATTRIBUTE = /^\.(?:global|weak|type|size|other)\s+([^\s,]+)/;

const MODULE_INFO = '.nv.info';
const TOOL_NOTE = '.note.nv.tkinfo';
/** With no flags, so the driver never loads it. */
const DEBUG_SECTION = /^\.section\s+\.(?:nv_)?debug_[^,]*, ?""/;

export const isCode = ({ name }: Section) => name.startsWith(CODE_PREFIX);
const squeezed = (text: string) => text.replace(/\s+/g, ' ');

/** Takes out a line with this start, if each section has the same one, and gives it back. */
function takeCommonLine(sections: Section[], start: string): Line[] {
  const found = sections.map(({ lines }) => lines.filter(({ text }) => text.startsWith(start)));
  const isCommon = found.every((own) => own.length === 1 && squeezed(own[0]!.text) === squeezed(found[0]![0]!.text));
  if (!isCommon) return [];
  for (const section of sections) section.lines = section.lines.filter(({ text }) => !text.startsWith(start));
  return found[0] ?? [];
}

function findOwners(units: Iterable<Unit>): Contents['owners'] {
  const owners: Contents['owners'] = new Map();
  for (const unit of units) {
    for (const { text } of unit.sections.flatMap(({ lines }) => lines)) {
      const name = text.startsWith('/') ? undefined : LABEL.exec(text)?.[1];
      if (name !== undefined) owners.set(name, owners.has(name) && owners.get(name) !== unit ? undefined : unit);
    }
  }
  return owners;
}

export function contentsOf({ preamble, sections: written }: Cubin): Contents {
  const units = new Map<string, Unit>();
  const unitFor = (kind: Item['kind'], name: string) =>
    cached(units, name, (): Unit => ({ kind, name, sections: [], lines: [] }));
  const note = written.find(({ name }) => name === TOOL_NOTE);
  const sections = written.filter((section) => section !== note && !DEBUG_SECTION.test(section.heading.text));
  const infos = sections.filter(({ name }) => name.startsWith(MODULE_INFO));
  for (const section of infos) section.lines = joinRecords(section.lines);

  const ownInfos = infos.filter(({ name }) => name !== MODULE_INFO);
  const flags = takeCommonLine(sections.filter(isCode), '.headerflags');
  for (const line of preamble.concat(flags, ...TOOLKIT_RECORDS.map((start) => takeCommonLine(ownInfos, start)))) {
    if (line.text.startsWith('//')) continue;
    const symbol = SYMBOL_ATTRIBUTE.exec(line.text)?.[1];
    const record = nameOfRecord(line.text);
    const directive = record !== undefined ? `(${record})` : line.text.split(/\s/, 1)[0]!;
    unitFor(symbol === undefined ? 'directive' : 'declaration', symbol ?? directive).lines.push(line);
  }
  for (const section of sections.filter(isCode))
    Object.assign(unitFor('function', section.name.slice(CODE_PREFIX.length)), { kind: 'function' }).sections.push(
      section,
    );
  const byName = (a: Section, b: Section) => (a.name < b.name ? -1 : Number(a.name > b.name));
  for (const section of sections.filter((each) => !isCode(each)).sort(byName)) {
    const owner = units.get(OWNED_SECTION.exec(section.name)?.[2] ?? '');
    const kind = /^[^,]*, ?"[^"]*a/.test(section.heading.text) ? 'variable' : 'directive';
    (owner?.kind === 'function' ? owner : unitFor(kind, section.name)).sections.push(section);
  }

  const owners = findOwners(units.values());
  handOutRecords(units.get(MODULE_INFO), owners);
  // nvdisasm lists the symbols that it lacks at the very end, in no section.
  for (const section of sections.filter(({ isBare }) => !isBare)) {
    section.lines = section.lines.filter((line) => {
      const symbol = line.text.startsWith('.') ? SYMBOL_ATTRIBUTE.exec(line.text)?.[1] : undefined;
      if (symbol === undefined || owners.has(symbol)) return true;
      unitFor('declaration', symbol).lines.push(line);
      return false;
    });
  }
  const release = note?.lines.map(({ text }) => /release ([\d.]+)/.exec(text)?.[1]).find(Boolean);
  const isEmptied = ({ name, sections }: Unit) => name === MODULE_INFO && sections.length === 0;
  return {
    units: [...units.values()].filter((unit) => !isEmptied(unit)),
    owners,
    producer: release && `ptxas ${release}`,
  };
}

/** The module's own `.nv.info` holds each function's register count and stack size. */
function handOutRecords(moduleInfo: Unit | undefined, owners: Contents['owners']): void {
  if (!moduleInfo) return;
  const shares = new Map<Unit, Section>();
  for (const section of moduleInfo.sections.splice(0)) {
    for (const line of section.lines) {
      const owner = owners.get(subjectOfRecord(line.text) ?? '') ?? moduleInfo;
      cached(shares, owner, () => ({ ...section, lines: [] })).lines.push(line);
    }
  }
  for (const [owner, share] of shares) owner.sections.push(share);
}
