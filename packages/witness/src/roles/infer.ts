// Follows each input through both sides' code, in no order, until nothing more is learnt.
//
//   ld.param.u64 %rd1, [p0];          %rd1 holds p0
//   add.s64 %rd2, %rd1, %rd9;         %rd2 is based on p0
//   ld.global.b32 %r1, [%rd2];        so p0 is a pointer, and %r1 holds its element
//   mov.b32 {%rs1, %rs2}, %r1;
//   cvt.f32.f16 %f1, %rs1;            so that element is f16
import { cached, type Side } from '@asmgold/base';
import { type Decoded, decode, type FloatFormat, forEachName, type Operand, type PtxSymbol } from '@asmgold/isa';
import type { PtxFunction } from '@asmgold/ptx';
import { Input, Region } from './regions.js';

/** Sets of inputs, a bit each. */
interface Trail {
  /** Whose bits it holds. */
  held: bigint;
  /** Whose bits it may hold, after shared memory or a bit operation. */
  distant: bigint;
  /** To which something was added to make it. */
  bases: bigint;
  /** On which it depends as an integer. */
  causes: bigint;
}

const emptyTrail = (): Trail => ({ held: 0n, distant: 0n, bases: 0n, causes: 0n });
const NOTHING = emptyTrail();
const MOST_PASSES = 12;
/** More inputs than this are left unexplored, and so get zeros. */
const MOST_INPUTS = 512;
/** A buffer that is read at more fixed offsets than this is an array under an unrolled loop. */
const MOST_FIELDS = 48;
/** Pointers in a linked structure would lead on for ever. */
const MOST_DEPTH = 3;

const COPIES = new Map(Object.entries({ mov: 1, cvta: 1, selp: 2, slct: 2, shfl: 1, movmatrix: 1 }));
const BIT_OPERATIONS = new Set(['and', 'or', 'xor', 'not', 'lop3', 'shl', 'shr', 'shf', 'bfe', 'bfi', 'prmt']);
/** The sources that an address may be based on. */
const ADDENDS = new Map(Object.entries({ add: [0, 1], sub: [0], mad: [2], and: [0], or: [0, 1], xor: [0] }));

const itemsOf = (operand: Operand): readonly Operand[] => ('items' in operand ? operand.items : [operand]);

export class Inference {
  /** The module variables that are read or written, by the name that both sides know them by. */
  readonly variables = new Map<string, Region>();
  private readonly parameterRegions: Set<Region>;
  private readonly inputs: Input[] = [];
  private readonly trails = new Map<unknown, Trail>();
  private readonly ownTrails = new Map<Input, Trail>();
  private readonly depths = new Map<Region, number>();
  /** Stand-ins for the inputs that are computed: a float of some format. */
  private readonly results = new Map<FloatFormat, Input>();
  /** Shared and local memory, which only pass values on. */
  private readonly scratch = { shared: new Region(), local: new Region() };
  /** How many inputs have been through a whole pass, so that it is known whether they are multiplied. */
  private settled = 0;
  private hasChanged = false;
  private side: Side = 'old';

  constructor(
    private readonly parameters: Map<PtxSymbol, Region>,
    private readonly keyOf: (variable: PtxSymbol, side: Side) => string,
  ) {
    this.parameterRegions = new Set(parameters.values());
  }

  run(code: { side: Side; functions: readonly PtxFunction[] }[]): void {
    for (let pass = 0; pass === 0 || (pass < MOST_PASSES && this.hasChanged); pass++) {
      this.hasChanged = this.settled < this.inputs.length;
      this.settled = this.inputs.length;
      for (const { side, functions } of code) {
        this.side = side;
        for (const { body } of functions) {
          for (const statement of body!)
            if (statement.kind === 'instruction') this.follow(decode(statement), functions);
        }
      }
    }
  }

  private follow(decoded: Decoded, functions: readonly PtxFunction[]): void {
    const { instruction, semantics, destination, sources, types } = decoded;
    const { opcode, category } = semantics;
    if (opcode === 'call') this.followCall(decoded, functions);
    else if (instruction.operands.some(({ kind }) => kind === 'address')) this.followAccess(decoded);
    else if (category === 'tensor') this.followMultiply(decoded);
    else if (destination === undefined) return;
    else if (COPIES.has(opcode) || (opcode === 'cvt' && !types[0]?.format && !types[1]?.format))
      this.followCopy(decoded);
    else {
      const made = { ...emptyTrail(), held: types[0]?.format ? this.resultOf(types[0].format) : 0n };
      for (const [at, source] of sources.entries()) {
        const trail = this.trailOf(source);
        const format = types[at + 1]?.format;
        if (format) this.noteFormat(trail, format);
        else if (trail !== NOTHING) this.followInteger(decoded, at, trail, made);
      }
      if (types[0]?.format) made.causes = 0n;
      this.addTo(destination, made);
    }
  }

  private followCopy({ semantics: { opcode, types, words }, destination, sources }: Decoded): void {
    if (opcode === 'selp') this.addTo(destination!, { ...NOTHING, causes: this.trailOf(sources[2]!).causes });
    for (const source of sources.slice(0, COPIES.get(opcode) ?? 1)) {
      const trail = this.trailOf(source);
      if (destination!.kind === 'vector') this.notePieces(trail, types[0]!.width / 8 / destination!.items.length);
      if (words.includes('to')) for (const input of this.inputsIn(trail.held)) input.isSurelyPointer = true;
      this.addTo(destination!.kind === 'pair' ? destination!.items[0]! : destination!, trail);
    }
  }

  private followInteger(
    { semantics: { opcode, relation }, sources }: Decoded,
    at: number,
    trail: Trail,
    made: Trail,
  ): void {
    const other = sources[1]?.kind === 'integer' ? sources[1].value : undefined;
    const isAddend = ADDENDS.get(opcode)?.includes(at);
    if (BIT_OPERATIONS.has(opcode)) made.distant |= trail.held | trail.distant;
    if (opcode === 'prmt' || (opcode.startsWith('sh') && other === 16n)) this.notePieces(trail, 2);
    if (isAddend) made.bases |= trail.bases;
    made.causes |= trail.causes;
    const isTest = relation !== undefined || (opcode === 'and' && (other === 1n || other === 255n));
    for (const input of this.inputsIn(trail.held | trail.distant)) {
      if (isTest) input.isCompared = true;
      if (!isTest || (other !== undefined && other > 1n && relation)) input.isComputedWith = true;
    }
    if (['mul', 'mad', 'shl', 'div'].includes(opcode) && !isAddend) {
      for (const input of this.inputsIn(trail.held)) input.isMultiplied = true;
    }
  }

  /** The types of a matrix multiplication are those of its result and then its factors. */
  private followMultiply({ semantics: { types, routine }, instruction: { operands } }: Decoded): void {
    const [result, factor = result] = types;
    if (factor?.format) {
      for (const operand of operands.slice(1, 3)) this.noteFormat(this.trailOf(operand), factor.format);
      if (routine === 'wgmma') this.noteFormat(this.distantFrom(this.scratch.shared), factor.format);
    }
    if (result?.format && operands[0]) this.addTo(operands[0], { ...NOTHING, held: this.resultOf(result.format) });
  }

  private followCall({ destination, sources }: Decoded, functions: readonly PtxFunction[]): void {
    const [target, list] = sources;
    const callee = functions.find(({ symbol }) => target?.kind === 'name' && symbol === target.symbol);
    if (!callee) return;
    for (const [at, argument] of (list ? itemsOf(list) : []).entries())
      this.merge(callee.parameters[at], this.trailOf(argument));
    for (const [at, result] of (destination ? itemsOf(destination) : []).entries()) {
      this.addTo(result, this.trails.get(callee.results[at]) ?? NOTHING);
    }
  }

  private followAccess({ semantics, instruction: { operands, guard }, destination }: Decoded): void {
    const { category, spaces, types, caching, lanes, routine } = semantics;
    const addresses = operands.filter((operand) => operand.kind === 'address');
    const [address, second] = addresses as [(typeof addresses)[0], (typeof addresses)[0]?];
    const mask = guard ? this.trailOfSymbol(guard.symbol) : NOTHING;
    if (category === 'async-copy') {
      this.noteVectorMask(operands[3] ? this.trailOf(operands[3]) : mask);
      if (second) this.followTransfer(this.regionsAt(address, spaces[0]), this.regionsAt(second, spaces[1]));
      return;
    }
    const stored = operands[operands.indexOf(address) + 1];
    const writes = category === 'store' || category === 'atomic' || (routine === 'wmma' && !destination);
    const type = types.at(-1);
    if (!type || (!writes && !destination)) return;
    const bytes = Math.max(1, type.width / 8);
    const variable = address.base?.kind === 'name' ? address.base.symbol : undefined;
    if (variable?.declaration?.space === 'param' && !this.parameters.has(variable)) {
      if (destination) this.addTo(destination, this.trails.get(variable) ?? NOTHING);
      else if (stored) this.merge(variable, this.trailOf(stored));
      return;
    }

    for (const { region, isExact } of this.regionsAt(address, spaces[0])) {
      if (region === this.scratch.shared || region === this.scratch.local) {
        // Unoptimized code keeps each variable in a stack slot of its own.
        const slot = isExact && region === this.scratch.local ? `${this.side} ${address.offset}` : undefined;
        if (writes && stored) for (const key of slot ? [slot] : [region]) this.merge(key, this.trailOf(stored));
        if (destination) this.addTo(destination, (slot && this.trails.get(slot)) || this.distantFrom(region));
        continue;
      }
      const isField = isExact && !writes && routine === undefined;
      const pieces = destination && isField && lanes > 1 ? itemsOf(destination) : [destination];
      for (const [lane, piece] of pieces.entries()) {
        const input = this.inputAt(region, isField ? Number(address.offset) + lane * bytes : undefined, bytes);
        if (type.format) input.formats.add(type.format);
        if (lanes > 1 || (input.pieceBytes ?? bytes) < bytes) this.noteVectorMask(mask);
        if (category === 'atomic' && !type.format) input.isComputedWith = true;
        if (piece) this.addTo(piece, this.trailOfInput(input));
        if (writes && stored) this.noteStored(input, this.trailOf(stored));
      }
      region.isWritten ||= writes;
      region.isRead ||= destination !== undefined || category === 'atomic';
      region.isReadOnly[this.side] ||= caching.includes('nc');
    }
  }

  private followTransfer(targets: { region: Region }[], origins: { region: Region }[]): void {
    const { shared } = this.scratch;
    for (const { region } of origins.filter((it) => it.region !== shared)) {
      region.isRead = true;
      this.merge(shared, this.trailOfInput(this.inputAt(region, undefined, 4)));
    }
    for (const { region } of targets.filter((it) => it.region !== shared)) {
      region.isWritten = true;
      this.noteStored(this.inputAt(region, undefined, 4), this.distantFrom(shared));
    }
  }

  /** Where an address may point. It is exact where only its written offset was added to the pointer. */
  private regionsAt(
    address: Extract<Operand, { kind: 'address' }>,
    space: string | undefined,
  ): { region: Region; isExact: boolean }[] {
    const { held, bases, causes } = address.base ? this.trailOf(address.base) : NOTHING;
    const isShared = space?.startsWith('shared');
    const candidates = isShared ? [] : this.inputsIn(bases).filter((input) => input.pointee || this.mayPoint(input));
    const sure = candidates.filter((input) => input.isSurelyPointer);
    const pointers = sure.length > 0 ? sure : candidates;
    for (const input of this.inputsIn(causes)) input.isIndex ||= !pointers.includes(input);
    if (isShared) return [{ region: this.scratch.shared, isExact: false }];
    const isExact = pointers.length === 1 && held === bases && held === causes;
    return pointers.map((input) => {
      this.hasChanged ||= !input.pointee;
      input.pointee ??= new Region();
      cached(this.depths, input.pointee, () => this.depthOf.get(input)! + 1);
      return { region: input.pointee, isExact };
    });
  }

  private readonly depthOf = new Map<Input, number>();

  private mayPoint(input: Input): boolean {
    const isKnown = this.inputs.indexOf(input) < this.settled && this.depthOf.get(input)! < MOST_DEPTH;
    return isKnown && input.bytes === 8 && (input.isSurelyPointer || !input.isMultiplied);
  }

  private inputAt(region: Region, place: number | undefined, bytes: number): Input {
    const isArray = !this.parameterRegions.has(region) && region.fields.size >= MOST_FIELDS;
    const offset = isArray && !region.fields.has(place!) ? undefined : place;
    let input = offset === undefined ? region.element : region.fields.get(offset);
    if (!input) {
      input = new Input(bytes);
      this.depthOf.set(input, this.depths.get(region) ?? 0);
      if (offset === undefined) region.element = input;
      else region.fields.set(offset, input);
    }
    input.bytes = Math.min(input.bytes, bytes);
    return input;
  }

  private trailOfInput(input: Input): Trail {
    return cached(this.ownTrails, input, () => {
      if (this.inputs.length >= MOST_INPUTS) return NOTHING;
      const bit = 1n << BigInt(this.inputs.push(input) - 1);
      return { held: bit, distant: 0n, bases: bit, causes: bit };
    });
  }

  private resultOf(format: FloatFormat): bigint {
    const result = cached(this.results, format, () => new Input(0));
    return this.trailOfInput(result).held;
  }

  private trailOf(operand: Operand): Trail {
    if (operand.kind === 'name') return this.trailOfSymbol(operand.symbol);
    if (operand.kind === 'integer' || operand.kind === 'float' || operand.kind === 'special') return NOTHING;
    const all = emptyTrail();
    forEachName(operand, ({ symbol }) => include(all, this.trailOfSymbol(symbol)));
    return operand.kind === 'offset' ? { ...all, held: 0n } : all;
  }

  /** A variable stands for its address; a parameter that is passed in a register, for its value. */
  private trailOfSymbol(symbol: PtxSymbol): Trail {
    const known = this.trails.get(symbol);
    if (known) return known;
    const space = symbol.declaration?.space;
    const parameter = this.parameters.get(symbol);
    if (parameter && space === 'reg')
      this.merge(symbol, this.trailOfInput(this.inputAt(parameter, 0, bytesOfRegister(symbol))));
    else if (parameter || (symbol.kind === 'variable' && space !== 'param')) {
      const address = new Input(8);
      address.isSurelyPointer = true;
      address.pointee =
        parameter ??
        (space === 'shared' || space === 'local'
          ? this.scratch[space]
          : cached(this.variables, this.keyOf(symbol, this.side), () => new Region()));
      this.depthOf.set(address, -1);
      this.merge(symbol, this.trailOfInput(address));
    }
    return this.trails.get(symbol) ?? NOTHING;
  }

  private distantFrom(region: Region): Trail {
    const { held, distant, bases, causes } = this.trails.get(region) ?? NOTHING;
    return { held: 0n, distant: held | distant, bases, causes: region === this.scratch.local ? causes : causes & held };
  }

  private addTo(destination: Operand, trail: Trail): void {
    if (destination.kind === 'name') this.merge(destination.symbol, trail);
    else forEachName(destination, ({ symbol }) => this.merge(symbol, trail));
  }

  private merge(key: unknown, trail: Trail): void {
    if ((trail.held | trail.distant | trail.bases | trail.causes) === 0n) return;
    if (include(cached(this.trails, key, emptyTrail), trail)) this.hasChanged = true;
  }

  private inputsIn(set: bigint): Input[] {
    const found: Input[] = [];
    for (let rest = set, first = 0; rest !== 0n; rest >>= 32n, first += 32) {
      for (let word = Number(BigInt.asIntN(32, rest)); word !== 0; word &= word - 1) {
        found.push(this.inputs[first + 31 - Math.clz32(word & -word)]!);
      }
    }
    return found;
  }

  private noteFormat({ held, distant }: Trail, format: FloatFormat): void {
    for (const input of this.inputsIn(held)) input.formats.add(format);
    for (const input of this.inputsIn(distant)) input.distantFormats.add(format);
  }

  private noteVectorMask({ causes }: Trail): void {
    for (const input of this.inputsIn(causes)) input.masksVectors = true;
  }

  private notePieces({ held }: Trail, bytes: number): void {
    for (const input of this.inputsIn(held)) input.pieceBytes = Math.min(input.pieceBytes ?? bytes, bytes);
  }

  private noteStored(element: Input, { held, distant }: Trail): void {
    for (const [format, result] of this.results) {
      const bit = this.trailOfInput(result).held;
      if (held & bit) element.formats.add(format);
      if (distant & bit) element.distantFormats.add(format);
    }
  }
}

/** True if that added anything. */
function include(trail: Trail, more: Trail): boolean {
  const { held, distant, bases, causes } = trail;
  trail.held |= more.held;
  trail.distant |= more.distant;
  trail.bases |= more.bases;
  trail.causes |= more.causes;
  return trail.held !== held || trail.distant !== distant || trail.bases !== bases || trail.causes !== causes;
}

const bytesOfRegister = ({ declaration }: PtxSymbol) =>
  Math.max(1, Number(/\d+/.exec(declaration!.type)?.[0] ?? 8) / 8);
