import { type BinaryOperator, type Conversion, CONVERSIONS, OPERATORS } from '../instructions.js';

/**
 * What a step of an `SsaFunction` does. It means what the `Instruction` or `Terminator` of that kind, operator or
 * conversion does.
 */
export enum Op {
  Add,
  Sub,
  Mul,
  Sdiv,
  Udiv,
  Srem,
  Urem,
  And,
  Or,
  Xor,
  Shl,
  Lshr,
  Ashr,
  Fadd,
  Fsub,
  Fmul,
  Fdiv,
  Frem,

  Trunc,
  Zext,
  Sext,
  Bitcast,
  Fptrunc,
  Fpext,
  Fptosi,
  Fptoui,
  Sitofp,
  Uitofp,

  Compare,
  Select,
  Shuffle,
  Vector,
  Address,

  Copy,
  Phi,
  Reserve,
  Alloca,

  Load,
  Store,
  AtomicUpdate,
  CompareExchange,
  Fence,
  Call,
  Intrinsic,
  TargetIntrinsic,
  Assembly,
  ReadRegister,
  WriteRegister,
  LandingPad,

  Jump,
  Branch,
  Switch,
  IndirectJump,
  Return,
  Unreachable,
  Resume,
  Invoke,
  AssemblyJump,
}

export const OP_COUNT = 58;

/** Whether it is one of `OPERATORS`, on integers or on floats. */
export function isBinary(op: Op): boolean {
  return op <= Op.Frem;
}

export function isFloatBinary(op: Op): boolean {
  return op >= Op.Fadd && op <= Op.Frem;
}

/** Whether it is one of `CONVERSIONS`. */
export function isConversion(op: Op): boolean {
  return op >= Op.Trunc && op <= Op.Uitofp;
}

export function isTerminator(op: Op): boolean {
  return op >= Op.Jump;
}

/** Whether it is a `Call` or an `Invoke`. An intrinsic is neither. */
export function isCall(op: Op): boolean {
  return op === Op.Call || op === Op.Invoke;
}

/** How freely a pass may move or drop a step. */
export enum Effect {
  /** It only computes its result, and may do so anywhere. */
  None,
  /** A plain load. */
  ReadsMemory,
  /** It stays where it is, but may go if its results are unused. */
  Pinned,
  /** It must run, and a plain load that stands before it must also run before it. */
  OrdersLoads,
}

/** Bits of a step. Most mean what the field of that name does in a `Load` or a `Call`. */
export enum StepTrait {
  None = 0,
  Unaligned = 1,
  Tail = 2,
  MustTail = 4,
  ReturnsTwice = 8,
  Safepoint = 16,
  Untracked = 32,
  /** The address of this load of a vector is a multiple of 16. */
  Aligned = 64,
  /** Lowering gives it to a target's intrinsic that has no effect. */
  Pure = 128,
}

/** By op. */
const NAMES = [...OPERATORS, ...CONVERSIONS];

export const OP_NAMED = Object.fromEntries(NAMES.map((name, op) => [name, op])) as Record<
  BinaryOperator | Conversion,
  Op
>;

/** The name that a `Module` has for an op of which `isBinary` holds. */
export function operatorOf(binary: Op): BinaryOperator {
  return NAMES[binary] as BinaryOperator;
}

/** The name that a `Module` has for an op of which `isConversion` holds. */
export function conversionOf(conversion: Op): Conversion {
  return NAMES[conversion] as Conversion;
}
