// Follows each input through both sides' code, in no order, until nothing more is learnt.
//
//   ld.param.u64 %rd1, [p0];          %rd1 holds p0
//   add.s64 %rd2, %rd1, %rd9;         %rd2 is based on p0
//   ld.global.b32 %r1, [%rd2];        so p0 is a pointer, and %r1 holds its element
//   mov.b32 {%rs1, %rs2}, %r1;
//   cvt.f32.f16 %f1, %rs1;            so that element is f16
import { cached, type Side } from '@asmgold/base';
import { type Decoded, forEachName, type Operand, type PtxSymbol } from '@asmgold/isa';
import type { PtxFunction } from '@asmgold/ptx';
import { instructionsOf } from '../subject.js';
import { gcd, type Place, Places } from './places.js';
import { Input, Region, structBytesOf } from './regions.js';
import { emptyTrail, joined, NOTHING, type Trail, Trails } from './trails.js';

const MOST_PASSES = 12;
/** A buffer that is read at more fixed offsets than this is an array under an unrolled loop. */
const MOST_FIELDS = 48;
/** Pointers in a linked structure would lead on for ever. */
const MOST_DEPTH = 3;
/** A jump table is taken to have its cases below this. */
const TABLE_CASES = 16;

const COPIES = new Map(Object.entries({ mov: 1, cvta: 1, selp: 2, slct: 2, shfl: 1, movmatrix: 1 }));
const BIT_OPERATIONS = new Set(['and', 'or', 'xor', 'not', 'lop3', 'shl', 'shr', 'shf', 'bfe', 'bfi', 'prmt']);
const CUTTING = new Set(['and', 'shr', 'shf', 'bfe', 'prmt', 'rem']);
const WRAPPING = new Set(['add', 'sub', 'mul', 'mad', 'shl', 'neg']);
const SCALING = new Set(['mul', 'mad', 'shl', 'div']);
/** The sources that an address may be based on. */
const ADDENDS = new Map(Object.entries({ add: [0, 1], sub: [0], mad: [2], and: [0], or: [0, 1], xor: [0] }));

const itemsOf = (operand: Operand): readonly Operand[] => ('items' in operand ? operand.items : [operand]);

export class Inference {
  /** The module variables that are read or written, by the name that both sides know them by. */
  readonly variables = new Map<string, Region>();
  private readonly trails = new Trails();
  private readonly depthOf = new Map<Input, number>();
  private readonly parameterRegions: Set<Region>;
  private readonly depths = new Map<Region, number>();
  /** Shared and local memory, which only pass values on. */
  private readonly scratch = { shared: new Region(), local: new Region() };
  /** How many inputs have been through a whole pass, so that it is known whether they are multiplied. */
  private settled = 0;
  /** The accesses to each buffer that may be to members of structs. */
  private readonly strided = new Map<Region, Set<Decoded>>();
  private side: Side = 'old';
  /** Of the function in hand. */
  private places!: Places;

  constructor(
    private readonly parameters: Map<PtxSymbol, Region>,
    private readonly keyOf: (variable: PtxSymbol, side: Side) => string,
    /** The accesses whose members are each an input of their own. */
    private readonly byMember: ReadonlySet<Decoded> = new Set(),
  ) {
    this.parameterRegions = new Set(parameters.values());
  }

  run(code: { side: Side; functions: readonly PtxFunction[] }[]): void {
    const parts = code.flatMap(({ side, functions }) =>
      functions.map((fn) => ({
        side,
        functions,
        instructions: instructionsOf({ reach: [fn] }),
        places: new Places(fn),
      })),
    );
    for (let pass = 0; pass === 0 || (pass < MOST_PASSES && this.trails.hasChanged); pass++) {
      this.trails.hasChanged = this.settled < this.trails.inputs.length;
      this.settled = this.trails.inputs.length;
      for (const { side, functions, instructions, places } of parts) {
        this.side = side;
        this.places = places;
        for (const decoded of instructions) this.follow(decoded, functions);
      }
    }
  }

  /** The accesses to arrays of structs of which an address is made, and which have a member that could be a pointer. */
  get mixedAccesses(): Set<Decoded> {
    const isMixed = (region: Region) => {
      const { element } = region;
      return structBytesOf(region) > 8 && element?.mostBytes === 8 && (element.isIndex || element.pointee);
    };
    return new Set([...this.strided].flatMap(([region, accesses]) => (isMixed(region) ? [...accesses] : [])));
  }

  private follow(decoded: Decoded, functions: readonly PtxFunction[]): void {
    const { instruction, semantics, destination, sources, types } = decoded;
    const { opcode, category } = semantics;
    if (opcode === 'call') this.followCall(decoded, functions);
    else if (instruction.operands.some(({ kind }) => kind === 'address')) this.followAccess(decoded);
    else if (category === 'tensor') this.followMultiply(decoded);
    else if (opcode === 'brx') this.followTable(decoded);
    else if (destination === undefined) return;
    else if (COPIES.has(opcode) || (opcode === 'cvt' && !types[0]?.format && !types[1]?.format))
      this.followCopy(decoded);
    else {
      const made = emptyTrail();
      if (types[0]?.format) made.held = this.trails.resultOf(types[0].format);
      for (let at = 0; at < sources.length; at++) {
        const trail = this.trailOf(sources[at]!);
        const format = types[at + 1]?.format;
        if (format) this.trails.noteFormat(trail, format);
        else if (trail !== NOTHING) this.followInteger(decoded, at, trail, made);
      }
      if (types[0]?.format) made.causes = 0n;
      this.trails.addTo(destination, made);
    }
  }

  private followTable({ sources }: Decoded): void {
    for (const input of this.trails.inputsIn(this.trailOf(sources[0]!).causes))
      for (let value = 0; value < TABLE_CASES; value++) input.cases.add(value);
  }

  private followCopy({ semantics: { opcode, types, words }, destination, sources }: Decoded): void {
    if (opcode === 'selp') this.trails.addTo(destination!, { ...NOTHING, causes: this.trailOf(sources[2]!).causes });
    for (const source of sources.slice(0, COPIES.get(opcode) ?? 1)) {
      const trail = this.trailOf(source);
      if (destination!.kind === 'vector')
        this.trails.notePieces(trail, types[0]!.width / 8 / destination!.items.length);
      if (words.includes('to')) for (const input of this.trails.inputsIn(trail.held)) input.isSurelyPointer = true;
      this.trails.addTo(destination!.kind === 'pair' ? destination!.items[0]! : destination!, trail);
    }
  }

  private followInteger(
    { semantics: { opcode, relation }, sources, types }: Decoded,
    at: number,
    trail: Trail,
    made: Trail,
  ): void {
    const other = sources[1]?.kind === 'integer' ? sources[1].value : undefined;
    const isAddend = ADDENDS.get(opcode)?.includes(at);
    if (BIT_OPERATIONS.has(opcode)) made.distant |= trail.held | trail.distant;
    if (opcode === 'prmt' || (opcode.startsWith('sh') && other === 16n)) this.trails.notePieces(trail, 2);
    if (isAddend) made.bases |= trail.bases;
    made.causes |= trail.causes;
    if (this.side === 'old' && types[0]?.width === 32 && WRAPPING.has(opcode))
      for (const input of this.trails.inputsIn(trail.causes)) input.mayWrap = true;
    const [isEquality, isBelow] = [relation === 'eq' || relation === 'ne', relation === 'lt' || relation === 'ge'];
    const isTest = relation !== undefined || (opcode === 'and' && (other === 1n || other === 255n));
    for (const input of this.trails.inputsIn(trail.held | trail.distant)) {
      if (isTest) input.isCompared = true;
      if (CUTTING.has(opcode)) input.isCut = true;
      if (!isTest || (other !== undefined && other > 1n && relation)) input.isComputedWith = true;
      // A `bool` has no sign and no order.
      if (
        input.bytes === 1 &&
        relation &&
        (other === undefined ? !isEquality : other < 0n || (other === 0n && isBelow))
      )
        input.isComputedWith = true;
    }
    if (isEquality && other !== undefined)
      for (const input of this.trails.inputsIn(trail.held)) input.cases.add(Number(other));
    if (SCALING.has(opcode) && !isAddend) {
      for (const input of this.trails.inputsIn(trail.held)) input.isMultiplied = true;
    }
  }

  /** The types of a matrix multiplication are those of its result and then its factors. */
  private followMultiply({ semantics: { types, routine }, instruction: { operands } }: Decoded): void {
    const [result, factor = result] = types;
    if (factor?.format) {
      for (const operand of operands.slice(1, 3)) this.trails.noteFormat(this.trailOf(operand), factor.format);
      if (routine === 'wgmma') this.trails.noteFormat(this.distantFrom(this.scratch.shared), factor.format);
    }
    if (result?.format && operands[0])
      this.trails.addTo(operands[0], { ...NOTHING, held: this.trails.resultOf(result.format) });
  }

  private followCall({ destination, sources }: Decoded, functions: readonly PtxFunction[]): void {
    const [target, list] = sources;
    const callee = functions.find(({ symbol }) => target?.kind === 'name' && symbol === target.symbol);
    if (!callee) return;
    for (const [at, argument] of (list ? itemsOf(list) : []).entries())
      this.trails.merge(callee.parameters[at], this.trailOf(argument));
    for (const [at, result] of (destination ? itemsOf(destination) : []).entries()) {
      this.trails.addTo(result, this.trails.find(callee.results[at]) ?? NOTHING);
    }
  }

  private followAccess(decoded: Decoded): void {
    const {
      semantics,
      instruction: { operands, guard },
      destination,
    } = decoded;
    const { category, spaces, types, caching, lanes, routine } = semantics;
    const addresses = operands.filter((operand) => operand.kind === 'address');
    const [address, second] = addresses as [(typeof addresses)[0], (typeof addresses)[0]?];
    const mask = guard ? this.trailOfSymbol(guard.symbol) : NOTHING;
    if (category === 'async-copy') {
      this.trails.noteVectorMask(operands[3] ? this.trailOf(operands[3]) : mask);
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
      if (destination) this.trails.addTo(destination, this.trails.find(variable) ?? NOTHING);
      else if (stored) this.trails.merge(variable, this.trailOf(stored));
      return;
    }

    for (const { region, isExact } of this.regionsAt(address, spaces[0])) {
      if (region === this.scratch.shared || region === this.scratch.local) {
        // Unoptimized code keeps each variable in a stack slot of its own.
        const slot = isExact && region === this.scratch.local ? `${this.side} ${address.offset}` : undefined;
        if (writes && stored) for (const key of slot ? [slot] : [region]) this.trails.merge(key, this.trailOf(stored));
        if (destination) this.trails.addTo(destination, (slot && this.trails.find(slot)) || this.distantFrom(region));
        continue;
      }
      const isField = isExact && !writes && routine === undefined;
      const { offset, stride } = this.places.of(address);
      const isMember = this.byMember.has(decoded) && stride > 0;
      const isInArray = isMember || (!isField && this.parameterRegions.has(region));
      region.stride = gcd(region.stride, stride);
      if (stride > 8 && !isInArray) cached(this.strided, region, () => new Set()).add(decoded);
      const pieces = destination && (isField || isInArray) && lanes > 1 ? itemsOf(destination) : [destination];
      for (const [lane, piece] of pieces.entries()) {
        const input = isInArray
          ? this.arrayAt(region, { offset: (offset + lane * bytes) % (isMember ? stride : Infinity), stride }, bytes)
          : this.inputAt(region, isField ? Number(address.offset) + lane * bytes : undefined, bytes);
        if (type.format) input.formats.add(type.format);
        if (lanes > 1 || (input.pieceBytes ?? bytes) < bytes) this.trails.noteVectorMask(mask);
        if (category === 'atomic' && !type.format) input.isComputedWith = true;
        if (piece) this.trails.addTo(piece, this.trails.trailOfInput(input));
        if (category === 'atomic' && type.format && stored) this.trails.noteFormat(this.trailOf(stored), type.format);
        if (writes && stored) this.trails.noteStored(input, this.trailOf(stored));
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
      this.trails.merge(shared, this.trails.trailOfInput(this.inputAt(region, undefined, 4)));
    }
    for (const { region } of targets.filter((it) => it.region !== shared)) {
      region.isWritten = true;
      this.trails.noteStored(this.inputAt(region, undefined, 4), this.distantFrom(shared));
    }
  }

  /** Where an address may point. It is exact where only its written offset was added to the pointer. */
  private regionsAt(
    address: Extract<Operand, { kind: 'address' }>,
    space: string | undefined,
  ): { region: Region; isExact: boolean }[] {
    const { held, bases, causes } = address.base ? this.trailOf(address.base) : NOTHING;
    const isShared = space?.startsWith('shared');
    const candidates = isShared
      ? []
      : this.trails.inputsIn(bases).filter((input) => input.pointee || this.mayPoint(input));
    const sure = candidates.filter((input) => input.isSurelyPointer);
    const pointers = sure.length > 0 ? sure : candidates;
    for (const input of this.trails.inputsIn(causes)) input.isIndex ||= !pointers.includes(input);
    if (isShared) return [{ region: this.scratch.shared, isExact: false }];
    const isExact = pointers.length === 1 && held === bases && held === causes;
    return pointers.map((input) => {
      this.trails.hasChanged ||= !input.pointee;
      input.pointee ??= new Region();
      cached(this.depths, input.pointee, () => this.depthOf.get(input)! + 1);
      return { region: input.pointee, isExact };
    });
  }

  private mayPoint(input: Input): boolean {
    const isKnown = this.trails.inputs.indexOf(input) < this.settled && this.depthOf.get(input)! < MOST_DEPTH;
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
    input.mostBytes = Math.max(input.mostBytes, bytes);
    return input;
  }

  private arrayAt(region: Region, { offset, stride }: Place, bytes: number): Input {
    const step = Math.max(stride, bytes);
    // An index that counts from 1 puts the constant before the start.
    const start = offset < 0 ? ((offset % step) + step) % step : offset;
    const array = cached(region.arrays, start, () => ({ input: new Input(bytes), stride: step }));
    array.stride = gcd(array.stride, step);
    this.depthOf.set(array.input, this.depths.get(region) ?? 0);
    return array.input;
  }

  private trailOf(operand: Operand): Trail {
    if (operand.kind === 'name') return this.trailOfSymbol(operand.symbol);
    if (operand.kind === 'integer' || operand.kind === 'float' || operand.kind === 'special') return NOTHING;
    let all = NOTHING;
    forEachName(operand, ({ symbol }) => {
      all = joined(all, this.trailOfSymbol(symbol));
    });
    return operand.kind === 'offset' ? { ...all, held: 0n } : all;
  }

  /** A variable stands for its address; a parameter that is passed in a register, for its value. */
  private trailOfSymbol(symbol: PtxSymbol): Trail {
    const known = this.trails.find(symbol);
    if (known) return known;
    const space = symbol.declaration?.space;
    const parameter = this.parameters.get(symbol);
    if (parameter && space === 'reg')
      this.trails.merge(symbol, this.trails.trailOfInput(this.inputAt(parameter, 0, bytesOfRegister(symbol))));
    else if (parameter || (symbol.kind === 'variable' && space !== 'param')) {
      const address = new Input(8);
      address.isSurelyPointer = true;
      address.pointee =
        parameter ??
        (space === 'shared' || space === 'local'
          ? this.scratch[space]
          : cached(this.variables, this.keyOf(symbol, this.side), () => new Region()));
      this.depthOf.set(address, -1);
      this.trails.merge(symbol, this.trails.trailOfInput(address));
    }
    return this.trails.find(symbol) ?? NOTHING;
  }

  private distantFrom(region: Region): Trail {
    const { held, distant, bases, causes } = this.trails.find(region) ?? NOTHING;
    return { held: 0n, distant: held | distant, bases, causes: region === this.scratch.local ? causes : causes & held };
  }
}

const bytesOfRegister = ({ declaration }: PtxSymbol) =>
  Math.max(1, Number(/\d+/.exec(declaration!.type)?.[0] ?? 8) / 8);
