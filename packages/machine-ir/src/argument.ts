import { type FrameObjectId, NONE, type RegisterId, type ValueId } from '@placement/contracts';

/** What an `Argument` names, which decides the fields of it that count. */
export enum Kind {
  /** An operand of the Problem's instruction, by its position there. Only before allocation. */
  Operand,
  Register,
  Immediate,
  Symbol,
  /** A label of the function, by its number. Before allocation: an edge of the line's block, by its index there. */
  Label,
  Memory,
}

/** What an address counts from. The last three stand only before allocation. */
export enum Base {
  Register,
  /** The symbol, which is reached from the program counter. */
  Symbol,
  /** Nothing but the index. */
  Zero,
  /** A value while a selector holds the argument, and an operand's position once it stands in a line. */
  Value,
  FrameObject,
  /** The stack arguments that a call is given. */
  Outgoing,
}

/** Whether an access also adds its offset to its base register, and when. */
export enum Stepping {
  Never,
  Before,
  After,
}

/**
 * One argument of a `Line`. Each kind has the one shape, so code that reads arguments stays quick. Make them with
 * `operand`, `register`, `immediate`, `symbol`, `label` and the `memory` functions.
 */
export class Argument {
  constructor(
    readonly kind: Kind,
    /** The position, register or label. For memory, the register, value or frame object that `base` speaks of. */
    readonly id: number,
    /** An immediate's low 32 bits read as signed, or the displacement from a base or a symbol. */
    readonly offset: number,
    readonly base: Base,
    /** `NONE`, or else a value, a position or a register, at the same stages as `Base.Value`. */
    readonly index: number,
    /** The target's own number for what is done to the index or the symbol: a scale, an extension, a relocation. */
    readonly mode: number,
    readonly stepping: Stepping,
    /** As the assembler spells it. */
    readonly symbol: string,
    /** An immediate that `offset` cannot hold. */
    readonly wide: bigint | undefined,
  ) {}
}

export function areSame(one: Argument, other: Argument): boolean {
  return (
    one === other ||
    (one.kind === other.kind &&
      one.id === other.id &&
      one.offset === other.offset &&
      one.base === other.base &&
      one.index === other.index &&
      one.mode === other.mode &&
      one.stepping === other.stepping &&
      one.symbol === other.symbol &&
      one.wide === other.wide)
  );
}

/** Once V8 has met one whole number in the form of a float in a field, it boxes that field of each object. */
function unboxed(number: number): number {
  return (number | 0) === number ? number | 0 : number;
}

function simple(kind: Kind, id: number, offset: number): Argument {
  return new Argument(kind, id, offset, Base.Zero, NONE, 0, Stepping.Never, '', undefined);
}

/** Most arguments are among the first few operands, registers and numbers, so those are made once. */
const SHARED = 72;
const OPERANDS = Array.from({ length: SHARED }, (_, position) => simple(Kind.Operand, position, 0));
const REGISTERS = Array.from({ length: SHARED }, (_, id) => simple(Kind.Register, id, 0));
const IMMEDIATES = Array.from({ length: SHARED }, (_, value) => simple(Kind.Immediate, NONE, value));

/** Stands for the operand at this position of the Problem's instruction, until allocation gives it a place. */
export function operand(position: number): Argument {
  return position < SHARED ? OPERANDS[position] : simple(Kind.Operand, position, 0);
}

/** An argument that names a real register, as a prologue's lines do. A selector names values instead. */
export function register(id: RegisterId): Argument {
  return id < SHARED ? REGISTERS[id] : simple(Kind.Register, id, 0);
}

/** An argument that is a constant of up to 64 bits. */
export function immediate(value: number | bigint): Argument {
  const rounded = Number(value);
  if (rounded >= 0 && rounded < SHARED) return IMMEDIATES[rounded | 0];
  if ((rounded | 0) === rounded) return simple(Kind.Immediate, NONE, rounded | 0);
  const wide = BigInt(value);
  const low = Number(BigInt.asIntN(32, wide)) | 0;
  return new Argument(Kind.Immediate, NONE, low, Base.Zero, NONE, 0, Stepping.Never, '', wide);
}

/** An argument that is a symbol plus bytes. `mode` is the target's own number for a relocation. */
export function symbol(name: string, offset = 0, mode = 0): Argument {
  return new Argument(Kind.Symbol, NONE, unboxed(offset), Base.Symbol, NONE, mode, Stepping.Never, name, undefined);
}

/**
 * An argument that names a label of the function: before allocation, an edge of the line's block by its index there.
 */
export function label(number: number): Argument {
  return simple(Kind.Label, number, 0);
}

/** Stands in a selected branch until the blocks are in order. */
export const DESTINATION = label(NONE);

/** Memory at any kind of base. `memoryAtValue`, `memoryInFrame` and `memoryAtRegister` are the usual cases. */
export function memory(base: Base, id: number, offset: number, index: number = NONE, mode = 0, name = ''): Argument {
  return new Argument(Kind.Memory, id, unboxed(offset), base, index, unboxed(mode), Stepping.Never, name, undefined);
}

/** Memory at the address that a value holds, for a selector. The base and the index become uses. */
export function memoryAtValue(value: ValueId, offset = 0, index: ValueId = NONE, mode = 0): Argument {
  return memory(Base.Value, value, offset, index, mode);
}

/** Memory within a frame object, for a selector. Finalising turns it into an offset from the frame's base. */
export function memoryInFrame(object: FrameObjectId, offset = 0, index: ValueId = NONE, mode = 0): Argument {
  return memory(Base.FrameObject, object, offset, index, mode);
}

/** Memory at the address that a real register holds, for code that is made after allocation. */
export function memoryAtRegister(id: RegisterId, offset = 0, stepping = Stepping.Never): Argument {
  return new Argument(Kind.Memory, id, unboxed(offset), Base.Register, NONE, 0, stepping, '', undefined);
}

/** The same memory, this many bytes further on. */
export function displaced({ base, id, offset, index, mode, symbol: name }: Argument, by: number): Argument {
  return memory(base, id, offset + by, index, mode, name);
}
