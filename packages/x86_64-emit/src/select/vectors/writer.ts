import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { type Arrangement, bitsOf, bitsOfLanes, isFloat, isLocal, lanesOfBits, laneTypeOf } from '@placement/ir';
import { type LocalId, Op, splatOf, type SsaOperand, type StepId, StepTrait, VECTOR_REGISTER } from '@placement/ir';
import { FLOAT_PREDICATES, INTEGER_PREDICATES, type Predicate, type VectorOperation } from '@placement/ir';
import { immediate, type Opcode } from '@placement/machine-ir';
import { type Input, type Selection, VECTOR } from '@placement/select';
import {
  BINARY,
  type Binary,
  type Permutation,
  PERMUTE,
  type Shift,
  SHUFPS,
  UNARY,
  type Unary,
} from '../../opcodes/sse.js';
import { KEPT_APART, WITHOUT_SLOTS } from '../../opcodes/sse.js';
import { memoryAt } from '../addresses.js';
import { pooled, registerOf } from '../constants.js';
import { widthOf } from '../forms.js';
import { foldablePointerOf, isFoldable } from '../sources.js';

export type LaneBits = 8 | 16 | 32 | 64;
const PREDICATES: readonly string[] = [...INTEGER_PREDICATES, ...FLOAT_PREDICATES];
export const LETTERS = { 8: 'b', 16: 'w', 32: 'd', 64: 'q' } as const;

/** An operand of the IR, which nothing has asked for yet, or else the value of an instruction that has been emitted. */
export interface Vector {
  readonly operand: SsaOperand;
  readonly value: ValueId;
}

/** An `Op.Vector`. A scalar among its inputs is there by its `operand`. */
export interface VectorStep {
  readonly operation: VectorOperation;
  readonly bits: LaneBits;
  readonly isOfFloats: boolean;
  readonly lanes: readonly number[];
  readonly inputs: readonly Vector[];
}

export type SelectVector = (writer: VectorWriter, step: VectorStep) => Vector;
export type VectorSelectors = Partial<Record<VectorOperation, SelectVector>>;

export function laneBitsOf(type: Arrangement): LaneBits {
  return bitsOf(laneTypeOf(type)) as LaneBits;
}

export function isPredicate(operation: string): operation is Predicate {
  return PREDICATES.includes(operation);
}

export function vectorOf(operand: SsaOperand): Vector {
  return { operand, value: NONE };
}

/** These do the same, but a result reaches an instruction of its own kind a cycle sooner. */
const FOR_FLOATS: Partial<Record<Binary, Binary>> = {
  pand: 'andps',
  pandn: 'andnps',
  por: 'orps',
  pxor: 'xorps',
  punpckldq: 'unpcklps',
  punpckhdq: 'unpckhps',
  punpcklqdq: 'unpcklpd',
  punpckhqdq: 'unpckhpd',
};

/** Emits the instructions for one step as an expression, and decides which of their inputs may be memory. */
export class VectorWriter {
  /** Floats that stand for vectors whose other lanes are undefined. Their slots are too small to be read as vectors. */
  private readonly scalars: ValueId[] = [];

  constructor(
    readonly selection: Selection,
    private readonly isOfFloats = false,
  ) {}

  // What the IR says.

  stepAt(step: StepId): VectorStep {
    const { ssa } = this.selection;
    const { operation, type, lanes } = ssa.formOf(step);
    const inputs = ssa.argumentsOf(step).map(vectorOf);
    return { operation, bits: laneBitsOf(type), isOfFloats: isFloat(laneTypeOf(type)), lanes, inputs };
  }

  definitionOf({ operand }: Vector): VectorStep | undefined {
    const step = this.selection.definitionAs(Op.Vector, operand);
    return step === NONE ? undefined : this.stepAt(step);
  }

  /** A def that is spared if the step in hand does its work. */
  soleDefinitionOf({ operand }: Vector): VectorStep | undefined {
    const step = this.selection.soleDefinitionAs(Op.Vector, operand);
    return step === NONE ? undefined : this.stepAt(step);
  }

  /** The inputs of such a def, if it is this operation. */
  match(vector: Vector, operation: VectorOperation, bits: number): readonly Vector[] | undefined {
    const step = this.soleDefinitionOf(vector);
    return step?.operation === operation && step.bits === bits ? step.inputs : undefined;
  }

  isUndefined({ operand }: Vector): boolean {
    return operand !== NONE && this.selection.ssa.isUndefined(operand);
  }

  bitsOf({ operand }: Vector): bigint | undefined {
    const constant = operand === NONE || isLocal(operand) ? undefined : this.selection.ssa.constantOf(operand);
    return constant?.kind === 'float' ? constant.bits : constant?.kind === 'integer' ? constant.value : undefined;
  }

  lanesOf(vector: Vector, laneBits: number): bigint[] | undefined {
    const bits = this.bitsOf(vector);
    return bits === undefined ? undefined : lanesOfBits(bits, laneBits);
  }

  /** Whether it is a constant that has this number in each lane. */
  isSplat(vector: Vector, lane: number | bigint, laneBits: number): boolean {
    const bits = this.bitsOf(vector);
    return bits !== undefined && splatOf(bits, laneBits) === BigInt.asUintN(laneBits, BigInt(lane));
  }

  // Constants.

  constant(lanes: readonly bigint[], laneBits: number): Vector {
    return vectorOf(this.selection.ssa.ofBits(VECTOR_REGISTER, bitsOfLanes(lanes, laneBits)));
  }

  splat(lane: number | bigint, laneBits: number): Vector {
    return this.constant(new Array<bigint>(128 / laneBits).fill(BigInt(lane)), laneBits);
  }

  get zero(): Vector {
    return this.constant([0n], 128);
  }

  // Instructions.

  binary(mnemonic: Binary, left: Vector, right: Vector): Vector {
    const row = BINARY((this.isOfFloats ? FOR_FLOATS[mnemonic] : undefined) ?? mnemonic);
    const swaps = row.commuted !== undefined && this.isInMemory(left) && !this.isInMemory(right);
    const first = this.register(swaps ? right : left);
    const second = swaps ? left : right;
    const takesMemory = row.parameters[2].constraint === Constraint.Any && left !== right;
    return this.emit(row, first, takesMemory ? this.place(second) : this.register(second));
  }

  unary(mnemonic: Unary, input: Vector): Vector {
    const row = UNARY(mnemonic);
    const half = row.parameters[1].view.size === 8 ? this.memoryOfScalar(this.scalarIn(input), 8) : undefined;
    return this.emit(row, half ?? this.place(input));
  }

  shift(mnemonic: Shift, input: Vector, count: number): Vector {
    return count === 0 ? input : this.emit(BINARY(mnemonic), this.register(input), immediate(count));
  }

  permute(mnemonic: Permutation, input: Vector, control: number): Vector {
    return this.emit(PERMUTE(mnemonic), this.place(input), immediate(control));
  }

  /** Two lanes of 32 bits from the first, and then two from the second. */
  pick(low: Vector, high: Vector, control: number): Vector {
    return this.emit(SHUFPS, this.register(low), this.place(high), immediate(control));
  }

  emit(row: Opcode, ...inputs: Input[]): Vector {
    const value = this.selection.addValue(VECTOR);
    this.emitInto(value, row, ...inputs);
    return { operand: NONE, value };
  }

  /** A slot of 16 bytes is aligned as the frame is. */
  emitInto(result: ValueId, row: Opcode, ...inputs: Input[]): void {
    const { code, frame } = this.selection;
    const allowsSlots = frame.baseAlign >= 16 && !this.scalars.some((scalar) => inputs.includes(scalar));
    const isOrdered = row.parameters[0].constraint === Constraint.Tied && row.commuted === undefined;
    const chosen = isOrdered && typeof inputs[1] === 'number' && inputs[1] !== inputs[0] ? KEPT_APART(row) : row;
    code.emit(allowsSlots ? chosen : WITHOUT_SLOTS(chosen), result, ...inputs);
  }

  // Inputs and results.

  register(vector: Vector): ValueId {
    if (vector.value !== NONE) return vector.value;
    const scalar = this.scalarIn(vector);
    if (scalar !== NONE && isFloat(this.selection.ssa.typeOf(scalar))) return this.asVector(scalar).value;
    return registerOf(this.selection, vector.operand);
  }

  /** The float's own register. */
  asVector(float: SsaOperand): Vector {
    const value = registerOf(this.selection, float);
    this.scalars.push(value);
    return { operand: NONE, value };
  }

  /** A value, or memory that is aligned to 16. */
  place(vector: Vector): Input {
    if (!this.isInMemory(vector)) return this.register(vector);
    const { selection } = this;
    const bits = this.bitsOf(vector);
    if (bits !== undefined) return pooled(selection, bits, 16);
    return memoryAt(selection, foldablePointerOf(selection, vector.operand));
  }

  /** Where a scalar of just this width would be loaded from, if the instruction in hand may read that in its stead. */
  memoryOfScalar(scalar: SsaOperand, width: number): Input | undefined {
    const { selection } = this;
    if (scalar === NONE || widthOf(selection, scalar) !== width || !isFoldable(selection, scalar, width))
      return undefined;
    return memoryAt(selection, foldablePointerOf(selection, scalar));
  }

  /** What is in the first lane of a vector that has nothing else, or `NONE`. */
  scalarIn({ operand }: Vector): SsaOperand {
    const { selection } = this;
    const { ssa } = selection;
    const step = selection.definitionAs(Op.Vector, operand);
    if (step === NONE) return NONE;
    const { operation, lanes } = ssa.formOf(step);
    return operation === 'insert' && lanes[0] === 0 && ssa.isUndefined(ssa.leftOf(step)) ? ssa.rightOf(step) : NONE;
  }

  /** Defines a vector, or a float as the first lane. */
  define(result: LocalId, vector: Vector): void {
    const { selection } = this;
    const value = this.register(vector);
    const isWhole = !this.scalars.includes(value);
    // A copy, as a phi makes, needs two values of one size.
    const mayBeCopied = !selection.lowered.isOptimised || selection.uses.phiFedBy(result) !== NONE;
    if (isWhole && (selection.ssa.typeOf(result) === VECTOR_REGISTER || !mayBeCopied)) selection.alias(result, value);
    else selection.code.begin('first_lane').def(selection.valueOf(result), Constraint.Tied, 1).use(value);
  }

  private isInMemory(vector: Vector): boolean {
    const { selection } = this;
    if (!isLocal(vector.operand)) return (this.bitsOf(vector) ?? 0n) !== 0n;
    if (!isFoldable(selection, vector.operand, 16)) return false;
    return selection.ssa.hasTrait(selection.foldableLoad(vector.operand), StepTrait.Aligned);
  }
}
