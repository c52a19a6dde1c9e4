import type { FloatType } from '@placement/ir';
import { byCondition, type Condition, OPPOSITE } from './conditions.js';

/** In bytes. It picks an integer register's name, and means nothing for a float register. */
export type Width = 1 | 2 | 4 | 8;

export enum Flags {
  Kept,
  Written,
  Read,
}

/** An instruction of the form `mnemonic source, target`, either of which may be absent. */
export interface Operation {
  readonly mnemonic: string;
  /** How its line starts. */
  readonly head: string;
  readonly sourceWidth: Width;
  readonly targetWidth: Width;
  readonly flags: Flags;
  /** Whether the source may be memory, and so a slot. */
  readonly readsMemory: boolean;
  /** If its inputs may change places: what it is called when they have. */
  readonly commuted: string | undefined;
}

export type Sized = Readonly<Record<Width, Operation>>;
export type Scalar = Readonly<Record<FloatType, Operation>>;

export const SUFFIXES: Readonly<Record<Width, string>> = { 1: 'b', 2: 'w', 4: 'l', 8: 'q' };

interface Traits {
  readonly flags?: Flags;
  readonly readsMemory?: boolean;
  readonly sourceWidth?: Width;
  readonly commuted?: string;
}

function operation(mnemonic: string, targetWidth: Width, traits: Traits = {}): Operation {
  const { flags = Flags.Kept, readsMemory = true, sourceWidth = targetWidth, commuted } = traits;
  return { mnemonic, head: `\t${mnemonic} `, sourceWidth, targetWidth, flags, readsMemory, commuted };
}

function byWidth(make: (width: Width) => Operation): Sized {
  return { 1: make(1), 2: make(2), 4: make(4), 8: make(8) };
}

function sized(stem: string, { flags = Flags.Written, readsMemory, sourceWidth, commuted }: Traits = {}): Sized {
  return byWidth((width) => {
    const suffix = SUFFIXES[width];
    return operation(stem + suffix, width, {
      flags,
      readsMemory,
      sourceWidth,
      commuted: commuted && commuted + suffix,
    });
  });
}

const commuting = (stem: string): Sized => sized(stem, { commuted: stem });
const shift = (stem: string): Sized => sized(stem, { sourceWidth: 1 });

export const MOV = sized('mov', { flags: Flags.Kept });
export const LEA = sized('lea', { flags: Flags.Kept });
export const ADD = commuting('add');
export const SUB = sized('sub');
export const AND = commuting('and');
export const OR = commuting('or');
export const XOR = commuting('xor');
export const IMUL = commuting('imul');
export const NEG = sized('neg');
export const NOT = sized('not', { flags: Flags.Kept });
export const SHL = shift('shl');
export const SHR = shift('shr');
export const SAR = shift('sar');
export const ROL = shift('rol');
export const ROR = shift('ror');
export const CMP = sized('cmp');
export const TEST = sized('test');
// With a register for its index, the memory form of `bt` reaches beyond its operand.
export const BT = sized('bt', { readsMemory: false });
export const BSR = sized('bsr');
/** Processors that have `tzcnt` run this as that. The two agree on all but zero. */
export const BSF = sized('rep bsf');
export const BSWAP = sized('bswap', { flags: Flags.Kept });
export const XCHG = sized('xchg', { flags: Flags.Kept });
export const LOCK_XADD = sized('lock xadd');
export const LOCK_ADD = sized('lock add');
export const LOCK_SUB = sized('lock sub');
export const SET = byCondition((condition) => operation(`set${condition}`, 1, { flags: Flags.Read }));

/** There are many and few are used, so they have no table. */
export function conditionalMove(condition: Condition, width: Width): Operation {
  const suffix = SUFFIXES[width];
  return operation(`cmov${condition}${suffix}`, width, {
    flags: Flags.Read,
    commuted: `cmov${OPPOSITE[condition]}${suffix}`,
  });
}

/** By the source's width. Each clears all of the register above that. */
export const ZERO_EXTEND = byWidth((width) =>
  width >= 4 ? MOV[width] : operation(`movz${SUFFIXES[width]}l`, 4, { sourceWidth: width }),
);
const signExtendTo = (to: Width): Sized =>
  byWidth((from) =>
    from >= to ? MOV[to] : operation(`movs${SUFFIXES[from]}${SUFFIXES[to]}`, to, { sourceWidth: from }),
  );
/** By the target's width, and then the source's. */
export const SIGN_EXTEND = { 4: signExtendTo(4), 8: signExtendTo(8) } as const;

function scalar(stem: string, { flags, commuted }: Pick<Traits, 'flags' | 'commuted'> = {}): Scalar {
  const make = (suffix: string): Operation =>
    operation(stem + suffix, 8, { flags, commuted: commuted && commuted + suffix });
  return { f32: make('ss'), f64: make('sd') };
}

export const FLOAT_MOV = scalar('mov');
export const FLOAT_ADD = scalar('add', { commuted: 'add' });
export const FLOAT_SUB = scalar('sub');
export const FLOAT_MUL = scalar('mul', { commuted: 'mul' });
export const FLOAT_DIV = scalar('div');
export const FLOAT_MIN = scalar('min');
export const FLOAT_MAX = scalar('max');
export const FLOAT_SQRT = scalar('sqrt');
export const FLOAT_COMPARE = scalar('ucomi', { flags: Flags.Written });
export const FLOAT_SIGNALLING_COMPARE = scalar('comi', { flags: Flags.Written });
export const FLOAT_EQUAL_MASK = scalar('cmpeq', { commuted: 'cmpeq' });
export const FLOAT_UNEQUAL_MASK = scalar('cmpneq', { commuted: 'cmpneq' });
/** By the result's type. */
export const FLOAT_RESIZE: Scalar = { f32: operation('cvtsd2ss', 8), f64: operation('cvtss2sd', 8) };
export const INTEGER_TO_FLOAT = {
  f32: sized('cvtsi2ss', { flags: Flags.Kept }),
  f64: sized('cvtsi2sd', { flags: Flags.Kept }),
};
export const FLOAT_TO_INTEGER = {
  f32: byWidth((width) => operation('cvttss2si', width)),
  f64: byWidth((width) => operation('cvttsd2si', width)),
};
export const FLOAT_TO_ROUNDED_INTEGER: Scalar = { f32: operation('cvtss2si', 8), f64: operation('cvtsd2si', 8) };
/** Moves bits between the two classes, in either direction. */
export const TRANSFER: Scalar = {
  f32: operation('movd', 4, { readsMemory: false }),
  f64: operation('movq', 8, { readsMemory: false }),
};

// These read 16 bytes, more than a scalar's slot holds.
export const VECTOR_XOR = operation('xorps', 8, { readsMemory: false });
export const VECTOR_AND = operation('andps', 8, { readsMemory: false });
export const VECTOR_MOV = operation('movups', 8, { readsMemory: false });
export const ALIGNED_VECTOR_MOV = operation('movaps', 8, { readsMemory: false });
// These have no form that reads memory.
export const HIGH_TO_LOW = operation('movhlps', 8, { readsMemory: false });
export const LOW_TO_HIGH = operation('movlhps', 8, { readsMemory: false });
