import { type BinaryOperator, type Conversion, CONVERSIONS, OPERATORS } from '../instructions.js';

/** What a step does. `instructions.ts` gives each its meaning, and `layouts.ts` its operands, targets and details. */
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

export function isBinary(op: Op): boolean {
  return op <= Op.Frem;
}

export function isFloatBinary(op: Op): boolean {
  return op >= Op.Fadd && op <= Op.Frem;
}

export function isConversion(op: Op): boolean {
  return op >= Op.Trunc && op <= Op.Uitofp;
}

export function isTerminator(op: Op): boolean {
  return op >= Op.Jump;
}

export function isCall(op: Op): boolean {
  return op === Op.Call || op === Op.Invoke;
}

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

/** Bits. Most mean what the field of that name does in `instructions.ts`. */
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

export function operatorOf(binary: Op): BinaryOperator {
  return NAMES[binary] as BinaryOperator;
}

export function conversionOf(conversion: Op): Conversion {
  return NAMES[conversion] as Conversion;
}
