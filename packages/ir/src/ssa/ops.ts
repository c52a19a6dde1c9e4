import type { BinaryOperator, Conversion } from '../instructions.js';

/**
 * What a step does. The meanings are those of `instructions.ts`.
 *
 * | op                 | operands                       | targets                   | details                        |
 * | ------------------ | ------------------------------ | ------------------------- | ------------------------------ |
 * | `Add` ... `Frem`   | left, right                    |                           |                                |
 * | `Trunc` ... `Copy` | value                          |                           |                                |
 * | `Compare`          | left, right                    |                           | predicate                      |
 * | `Select`           | condition, if true, if false   |                           |                                |
 * | `Address`          | base, and perhaps index        |                           | scale, offset                  |
 * | `Load`             | address                        |                           | access, traits                 |
 * | `Store`            | address, value                 |                           | access, traits                 |
 * | `AtomicUpdate`     | address, value                 |                           | ordering, operator, traits     |
 * | `CompareExchange`  | address, expected, replacement |                           | ordering, traits               |
 * | `Fence`            |                                |                           | ordering                       |
 * | `Reserve`          |                                |                           | size, align                    |
 * | `Alloca`           | size                           |                           | align                          |
 * | `Call`             | the arguments, then the callee |                           | signature, traits              |
 * | `Intrinsic`        | the arguments                  |                           | intrinsic                      |
 * | `Phi`              | operand `i` comes from ...     | ... target `i`            |                                |
 * | `Jump`             |                                | target                    |                                |
 * | `Branch`           | condition                      | if true, if false         | probability                    |
 * | `Switch`           | value, then constant `i` ...   | otherwise, ... target `i` |                                |
 * | `IndirectJump`     | address                        | each that it may reach    |                                |
 * | `Return`           | the values                     |                           |                                |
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

  Jump,
  Branch,
  Switch,
  IndirectJump,
  Return,
  Unreachable,
}

export const OP_COUNT = 48;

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

/** Bits. Each means what the field of that name does in `instructions.ts`. */
export enum StepTrait {
  None = 0,
  Unaligned = 1,
  Tail = 2,
  MustTail = 4,
  ReturnsTwice = 8,
  Safepoint = 16,
}

/** The op of each binary operator and conversion. */
export const OP_NAMED: Readonly<Record<BinaryOperator | Conversion, Op>> = {
  add: Op.Add,
  sub: Op.Sub,
  mul: Op.Mul,
  sdiv: Op.Sdiv,
  udiv: Op.Udiv,
  srem: Op.Srem,
  urem: Op.Urem,
  and: Op.And,
  or: Op.Or,
  xor: Op.Xor,
  shl: Op.Shl,
  lshr: Op.Lshr,
  ashr: Op.Ashr,
  fadd: Op.Fadd,
  fsub: Op.Fsub,
  fmul: Op.Fmul,
  fdiv: Op.Fdiv,
  frem: Op.Frem,
  trunc: Op.Trunc,
  zext: Op.Zext,
  sext: Op.Sext,
  bitcast: Op.Bitcast,
  fptrunc: Op.Fptrunc,
  fpext: Op.Fpext,
  fptosi: Op.Fptosi,
  fptoui: Op.Fptoui,
  sitofp: Op.Sitofp,
  uitofp: Op.Uitofp,
};

const NAMES = Object.keys(OP_NAMED);

export function operatorOf(binary: Op): BinaryOperator {
  return NAMES[binary] as BinaryOperator;
}

export function conversionOf(conversion: Op): Conversion {
  return NAMES[conversion] as Conversion;
}
