/** The operands of the notation: which arguments each takes, and where in an instruction it puts them. */
import { NONE } from '@placement/contracts';
import { type Argument, Base, Kind } from '@placement/machine-ir';
import { RAX, RBX, RCX, RDX, REGISTERS, RSP, XMM0 } from '../registers.js';
import { Relocation } from '../syntax.js';
import { Elf, typeOfCallee, typeOfDistance, typeOfMemory } from './relocations.js';

export enum Field {
  /** The opcode implies it. */
  None,
  Reg,
  Rm,
  /** A register in ModRM's r/m, as the base of the `distance` that follows. */
  Base,
  /** The opcode's low three bits. */
  Opcode,
  Vvvv,
  Immediate,
  /** Symbols, in the immediate's place. */
  Callee,
  Distance,
  /** A label or a symbol that a jump may reach by its short form. */
  Target,
}

export class Operand {
  constructor(
    /** Which of the row's arguments it is. */
    readonly position: number,
    readonly field: Field,
    /** A bit for each `Kind` that it takes. */
    readonly kinds: number,
    /** The bounds of a register's id, or of an immediate that is read as signed. */
    readonly least: number,
    readonly most: number,
    /** The size at which an immediate is read, and how many of its bytes are written. */
    readonly readSize: number,
    readonly size: number,
  ) {}

  takes(argument: Argument): boolean {
    const { kind, id, offset } = argument;
    if (((this.kinds >> kind) & 1) === 0) return false;
    if (kind === Kind.Register) return id >= this.least && id <= this.most;
    if (kind === Kind.Memory) return isAddress(argument);
    if (kind === Kind.Symbol) return (offset | 0) === offset && this.takesSymbol(argument);
    if (kind === Kind.Label) return true;
    const value = signedOf(argument, this.readSize);
    return value >= this.least && value <= this.most;
  }

  private takesSymbol({ mode, offset }: Argument): boolean {
    if (this.field === Field.Target) return mode === Relocation.None;
    return (this.field === Field.Callee ? typeOfCallee(mode, offset) : typeOfDistance(mode)) !== NONE;
  }
}

/** An immediate may be given as signed or as unsigned. One that is neither at this size comes out beyond any bound. */
function signedOf({ offset, wide }: Argument, size: number): number {
  if (wide === undefined) return size < 4 && offset >> (8 * size - 1) === 1 ? offset - (1 << (8 * size)) : offset;
  const signed = BigInt.asIntN(8 * size, wide);
  return signed === wide || BigInt.asUintN(8 * size, wide) === wide ? Number(signed) : NaN;
}

function isAddress({ base, id, offset, index, mode }: Argument): boolean {
  if ((offset | 0) !== offset) return false;
  if (base === Base.Symbol) return index === NONE && typeOfMemory(mode, Elf.GotPcRel) !== NONE;
  if (base === Base.Register ? id >= XMM0 : base !== Base.Zero || index === NONE) return false;
  return index === NONE || (index < XMM0 && index !== RSP && (mode === 1 || mode === 2 || mode === 4 || mode === 8));
}

/** `size` is the instruction's operand size. It gives nothing for a name that is no operand. */
export function operandNamed(name: string, position: number, size: number): Operand | undefined {
  const [register, memory, symbol] = [1 << Kind.Register, 1 << Kind.Memory, 1 << Kind.Symbol];
  const general = (field: Field, kinds = register) => new Operand(position, field, kinds, 0, XMM0 - 1, 0, 0);
  const vector = (field: Field, kinds = register) =>
    new Operand(position, field, kinds, XMM0, REGISTERS.length - 1, 0, 0);
  const only = (id: number) => new Operand(position, Field.None, register, id, id, 0, 0);
  const immediate = (readSize: number, written: number) => {
    const half = 2 ** (8 * written - 1);
    return new Operand(position, Field.Immediate, 1 << Kind.Immediate, -half, half - 1, readSize, written);
  };
  switch (name) {
    case 'r':
      return general(Field.Reg);
    case 'r/m':
      return general(Field.Rm, register | memory);
    case 'r/':
      return general(Field.Rm);
    case 'm':
      return general(Field.Rm, memory);
    case '+r':
      return general(Field.Opcode);
    case '(r)':
      return general(Field.Base);
    case 'xmm':
      return vector(Field.Reg);
    case 'xmm/m':
      return vector(Field.Rm, register | memory);
    case 'xmm/':
      return vector(Field.Rm);
    case 'vvvv':
      return vector(Field.Vvvv);
    case 'acc':
      return only(RAX);
    case 'bl':
      return only(RBX);
    case 'cl':
      return only(RCX);
    case 'dl':
      return only(RDX);
    case 'imm8':
      return immediate(1, 1);
    case 'simm8':
      return immediate(size, 1);
    case 'imm':
      return immediate(size, Math.min(size, 4));
    case 'imm64':
      return immediate(8, 8);
    case '0':
    case '1':
      return new Operand(position, Field.None, 1 << Kind.Immediate, Number(name), Number(name), 8, 0);
    case 'callee':
      return new Operand(position, Field.Callee, symbol, 0, 0, 0, 4);
    case 'distance':
      return new Operand(position, Field.Distance, symbol, 0, 0, 0, 4);
    case 'target':
      return new Operand(position, Field.Target, symbol | (1 << Kind.Label), 0, 0, 0, 0);
    default:
      return undefined;
  }
}
