import type { AssemblyCode } from './assembly.js';
import type { IntrinsicName } from './intrinsics.js';
import type { BlockId, LocalId, Operand } from './operands.js';
import type { Predicate } from './predicates.js';
import type { Signature } from './signature.js';
import type { Position } from './source.js';
import type { VectorForm } from './vector-forms.js';

export const INTEGER_OPERATORS = [
  ...(['add', 'sub', 'mul', 'sdiv', 'udiv', 'srem', 'urem'] as const),
  ...(['and', 'or', 'xor', 'shl', 'lshr', 'ashr'] as const),
] as const;
export const FLOAT_OPERATORS = ['fadd', 'fsub', 'fmul', 'fdiv', 'frem'] as const;
/** The operators of a `Binary`. Those that start with `f` take floats. */
export const OPERATORS = [...INTEGER_OPERATORS, ...FLOAT_OPERATORS] as const;
/** An operation on two integers or two floats, named as in LLVM. */
export type BinaryOperator = (typeof OPERATORS)[number];

/** Just the float operators and predicates start with an `f`. */
export function isForFloats(operation: string): boolean {
  return operation[0] === 'f';
}

/** The ways to change a value's type. `bitcast` joins any two types of one width, `ptr` and `i64` among them. */
export const CONVERSIONS = [
  ...(['trunc', 'zext', 'sext', 'bitcast'] as const),
  ...(['fptrunc', 'fpext', 'fptosi', 'fptoui', 'sitofp', 'uitofp'] as const),
] as const;
/** What a `Convert` does, named as in LLVM. */
export type Conversion = (typeof CONVERSIONS)[number];

/** The memory orders of C11, but for `consume`. */
export const ORDERINGS = ['relaxed', 'acquire', 'release', 'acq_rel', 'seq_cst'] as const;
/** How an atomic access is ordered among other accesses, as in C11. */
export type Ordering = (typeof ORDERINGS)[number];
/** A `plain` access may be merged, narrowed or dropped. The others happen exactly as written. */
export type Access = 'plain' | 'volatile' | Ordering;

/** Whether it has an ordering, and so is neither `plain` nor `volatile`. */
export function isAtomicAccess(access: Access): access is Ordering {
  return access !== 'plain' && access !== 'volatile';
}

/** The operators of an `AtomicUpdate`. */
export const ATOMIC_OPERATORS = [
  ...(['xchg', 'add', 'sub', 'and', 'nand', 'or', 'xor'] as const),
  ...(['smin', 'smax', 'umin', 'umax', 'fadd', 'fsub'] as const),
  ...(['fmin', 'fmax', 'fminimum', 'fmaximum', 'uinc_wrap', 'udec_wrap', 'usub_cond', 'usub_sat'] as const),
] as const;
/** What an atomic update does to memory, named for the operations of LLVM's `atomicrmw`. */
export type AtomicOperator = (typeof ATOMIC_OPERATORS)[number];

/** What each instruction has: where in the module's source it comes from. */
export interface Positioned {
  position: Position;
}

/** An instruction that defines exactly one local. */
export interface WithResult extends Positioned {
  result: LocalId;
}

/** An instruction that accesses memory. */
export interface Addressed {
  address: Operand;
  /** An atomic access needs an address that is a multiple of its size, unless it says this. It then calls libatomic. */
  unaligned?: boolean;
}

/** Gives a local the operand's value. It is how a mutable local is assigned. */
export interface Copy extends WithResult {
  kind: 'copy';
  value: Operand;
}

/**
 * Arithmetic or logic on two operands. Both inputs have the result's type. Integers wrap; a shift by the width or more
 * gives any value. On vectors this and the next three work lane by lane.
 */
export interface Binary extends WithResult {
  kind: 'binary';
  operator: BinaryOperator;
  left: Operand;
  right: Operand;
}

/** Tests two operands of one type. Gives an `i1` for each lane. The integer predicates compare pointers too. */
export interface Compare extends WithResult {
  kind: 'compare';
  predicate: Predicate;
  left: Operand;
  right: Operand;
}

/** Gives one of two operands, with no branch. The condition is one `i1`, or a vector that has one for each lane. */
export interface Select extends WithResult {
  kind: 'select';
  condition: Operand;
  whenTrue: Operand;
  whenFalse: Operand;
}

/** Gives the value in the result's type. */
export interface Convert extends WithResult {
  kind: 'convert';
  conversion: Conversion;
  value: Operand;
}

/** In a shuffle, a lane that may hold anything. */
export const ANY_LANE = -1;

/** A vector of the lanes that `lanes` names. Those of `right` are counted on from those of `left`. */
export interface Shuffle extends WithResult {
  kind: 'shuffle';
  left: Operand;
  right: Operand;
  lanes: readonly number[];
}

/** An operation on whole vector registers. Only lowering makes it. */
export interface RegisterVector extends WithResult {
  kind: 'vector';
  form: VectorForm;
  arguments: Operand[];
}

/** The pointer `base + index * scale + offset`. The index is an `i64`; `scale` and `offset` are safe integers. */
export interface Address extends WithResult {
  kind: 'address';
  base: Operand;
  index: Operand | undefined;
  scale: number;
  offset: number;
}

/** Reads a value of the result's type from memory. */
export interface Load extends WithResult, Addressed {
  kind: 'load';
  access: Access;
  /** The address is a multiple of 16, which some instructions on vectors need. */
  aligned?: boolean;
}

/** Writes the value's bytes to memory. */
export interface Store extends Positioned, Addressed {
  kind: 'store';
  value: Operand;
  access: Access;
}

/** The `nearCanary` of the canary, which lies between the saved registers and all the frame's other objects. */
export const CANARY = 4;

/** The address of bytes in the frame. They are set aside once for each call, however often this runs. */
export interface Reserve extends WithResult {
  kind: 'reserve';
  size: number;
  align: number;
  /**
   * Under `stackProtector`, objects lie nearer to the canary the higher this is: 3 suits a large array, 2 a small one,
   * and 1 another object whose address is taken. Lowering gives the canary itself `CANARY`.
   */
  nearCanary?: number;
}

/** Takes `size` fresh bytes, an `i64`, from the stack, until the function returns or `stack_restore` frees them. */
export interface Alloca extends WithResult {
  kind: 'alloca';
  size: Operand;
  align: number;
}

/** What a `Call` and an `Invoke` share. */
export interface Calling extends Positioned {
  /** One for each result of the signature. */
  results: LocalId[];
  callee: Operand;
  arguments: Operand[];
  signature: Signature;
  /** A collector may run during the call, and move what the caller's references point to. */
  safepoint?: boolean;
  /** Under `markBranchTargets`, a call through a pointer that may land where there is no mark. */
  untracked?: boolean;
}

/** Calls a function or a pointer. An exception passes through it, and on to the function's caller. */
export interface Call extends Calling {
  kind: 'call';
  /** The callee reads nothing in the caller's frame, so the call may become a jump where a return follows it. */
  tail: boolean;
  /** With `tail`: the call is a jump under each profile, or the function is refused. */
  mustTail?: boolean;
  /** As `setjmp` does. */
  returnsTwice: boolean;
}

/** An operation that each target has, by an instruction, an expansion or a library call. `INTRINSICS` lists them. */
export interface Intrinsic extends Positioned {
  kind: 'intrinsic';
  name: IntrinsicName;
  results: LocalId[];
  arguments: Operand[];
}

/** An intrinsic of one target, by LLVM's name less its `llvm.`. A target refuses one that it lacks. */
export interface TargetIntrinsic extends Positioned {
  kind: 'targetIntrinsic';
  name: string;
  results: LocalId[];
  arguments: Operand[];
}

/** Applies the operator to memory in one step, and gives the old contents. */
export interface AtomicUpdate extends WithResult, Addressed {
  kind: 'atomicUpdate';
  operator: AtomicOperator;
  value: Operand;
  ordering: Ordering;
}

/** Stores `replacement` if memory holds `expected`, and gives the old contents. It never fails spuriously. */
export interface CompareExchange extends WithResult, Addressed {
  kind: 'compareExchange';
  expected: Operand;
  replacement: Operand;
  ordering: Ordering;
}

/** Orders the accesses before it and after it, and makes none. */
export interface Fence extends Positioned {
  kind: 'fence';
  ordering: Ordering;
}

/** What an `Assembly` and an `AssemblyJump` share. */
export interface Assembling extends Positioned {
  code: AssemblyCode;
  results: LocalId[];
  arguments: Operand[];
}

/** A statement of inline assembly that goes on at the next instruction. */
export interface Assembly extends Assembling {
  kind: 'assembly';
}

/** What the register of this name holds: the stack or frame pointer, or one of `reservedRegisters`. */
export interface ReadRegister extends WithResult {
  kind: 'readRegister';
  register: string;
}

/** Puts a value in the register of this name. */
export interface WriteRegister extends Positioned {
  kind: 'writeRegister';
  register: string;
  value: Operand;
}

/**
 * Which exceptions a landing pad takes. A type is the name of the symbol that describes it to the personality routine.
 */
export type Clause =
  /** Takes an exception of this type, or with none any exception. */
  | { readonly kind: 'catch'; readonly type: string | undefined }
  /** Takes an exception that has none of these types. */
  | { readonly kind: 'filter'; readonly types: readonly string[] };

/** The first instruction of each block that an `invoke` unwinds to. No other edge may lead there. */
export interface LandingPad extends Positioned {
  kind: 'landingPad';
  /**
   * The exception, a `ptr`, and an `i32` that tells which clause took it: the `type_id` of a catch, a negative number
   * for a filter, or 0 for none.
   */
  results: LocalId[];
  /** Tried in order. */
  clauses: readonly Clause[];
  /** The pad runs for an exception that no clause takes, too. It must have this or a clause. */
  cleanup: boolean;
}

/** What may stand in a block between its phis and its terminator. */
export type Instruction =
  | Copy
  | Binary
  | Compare
  | Select
  | Convert
  | Shuffle
  | RegisterVector
  | Address
  | Load
  | Store
  | Reserve
  | Alloca
  | Call
  | Intrinsic
  | TargetIntrinsic
  | AtomicUpdate
  | CompareExchange
  | Fence
  | Assembly
  | ReadRegister
  | WriteRegister
  | LandingPad;

/**
 * Gives the value that belongs to the edge by which control came. `values[i]` arrives from `blocks[i]`. Each
 * predecessor stands once, however many edges come from it.
 */
export interface Phi extends WithResult {
  kind: 'phi';
  blocks: BlockId[];
  values: Operand[];
}

/** Goes on at another block. */
export interface Jump extends Positioned {
  kind: 'jump';
  target: BlockId;
}

/** Goes on at one of two blocks, by an `i1`. */
export interface Branch extends Positioned {
  kind: 'branch';
  condition: Operand;
  whenTrue: BlockId;
  whenFalse: BlockId;
  /** How often the condition holds, from 0 to 1, where the front end knows. */
  probability: number | undefined;
}

/** Goes on at the target of the case that equals an integer, or else at `otherwise`. */
export interface Switch extends Positioned {
  kind: 'switch';
  value: Operand;
  /** Distinct values, signed as an integer constant's are. */
  cases: { value: bigint; target: BlockId }[];
  otherwise: BlockId;
}

/** Jumps to the address of one of `targets`. */
export interface IndirectJump extends Positioned {
  kind: 'indirectJump';
  address: Operand;
  targets: BlockId[];
}

/** Leaves the function, with a value for each result of its signature. */
export interface Return extends Positioned {
  kind: 'return';
  values: Operand[];
}

/** A promise that control never gets here. The `checked` profile stops the program if it does. */
export interface Unreachable extends Positioned {
  kind: 'unreachable';
}

/** A call that goes to `unwind` if an exception leaves the callee. Its results hold on the edge to `normal` alone. */
export interface Invoke extends Calling {
  kind: 'invoke';
  normal: BlockId;
  unwind: BlockId;
  returnsTwice?: boolean;
}

/** Assembly that may jump to one of `targets`, and else goes on at `next`. Its results hold on each edge. */
export interface AssemblyJump extends Assembling {
  kind: 'assemblyJump';
  next: BlockId;
  targets: BlockId[];
}

/** Lets the exception that a landing pad gave go on to the function's caller. */
export interface Resume extends Positioned {
  kind: 'resume';
  exception: Operand;
}

/** What ends a block. Nothing falls through. */
export type Terminator = Jump | Branch | Switch | IndirectJump | Return | Unreachable | Invoke | AssemblyJump | Resume;
