import { NONE } from '@placement/contracts';
import type { Access, AtomicOperator, Ordering, Predicate } from '../instructions.js';
import type { IntrinsicName } from '../intrinsics.js';
import type { BlockId, LocalId, SsaOperand } from '../operands.js';
import type { Signature } from '../signature.js';
import type { Position } from '../source.js';
import { Op, StepTrait } from './ops.js';
import type { SsaFunction } from './ssa-function.js';
import type { StepId } from './step-table.js';

/** Writes steps one after another at a place in a function. It folds nothing, checks nothing and keeps no array. */
export class StepWriter {
  block: BlockId = 0;
  /** The step that new ones go before, or `NONE` at the block's end. */
  following: StepId = NONE;
  /** What new steps get. */
  position: Position = -1;

  constructor(readonly ssa: SsaFunction) {}

  atEnd(block: BlockId): this {
    this.block = block;
    this.following = NONE;
    return this;
  }

  /** It also takes that step's position, as the next two do. */
  before(step: StepId): this {
    this.block = this.ssa.blockOf(step);
    this.following = step;
    this.position = this.ssa.positionOf(step);
    return this;
  }

  after(step: StepId): this {
    this.before(step).following = this.ssa.next(step);
    return this;
  }

  /** Removes the step, which can still be read, and stands in its place. A walk from it skips what is written. */
  replacing(step: StepId): this {
    this.after(step).ssa.remove(step);
    return this;
  }

  /** Puts a step here that is in no block. */
  put(step: StepId): void {
    this.ssa.insert(step, this.block, this.following);
  }

  /** A step of any op. The caller sets its operands, targets, further results and details. */
  blank(op: Op, result: LocalId, operands: number, targets = 0, moreResults = 0): StepId {
    const step = this.ssa.addStep(op, this.position, result, operands, targets, moreResults);
    this.ssa.insert(step, this.block, this.following);
    return step;
  }

  copy(result: LocalId, value: SsaOperand): StepId {
    return this.convert(Op.Copy, result, value);
  }

  convert(op: Op, result: LocalId, value: SsaOperand): StepId {
    const step = this.blank(op, result, 1);
    this.ssa.setOperand(step, 0, value);
    return step;
  }

  binary(op: Op, result: LocalId, left: SsaOperand, right: SsaOperand): StepId {
    const step = this.blank(op, result, 2);
    this.ssa.setOperand(step, 0, left);
    this.ssa.setOperand(step, 1, right);
    return step;
  }

  compare(predicate: Predicate, result: LocalId, left: SsaOperand, right: SsaOperand): StepId {
    const step = this.binary(Op.Compare, result, left, right);
    this.ssa.setPredicate(step, predicate);
    return step;
  }

  select(result: LocalId, condition: SsaOperand, whenTrue: SsaOperand, whenFalse: SsaOperand): StepId {
    return this.ternary(Op.Select, result, condition, whenTrue, whenFalse);
  }

  /** `index` may be `NONE`. */
  address(result: LocalId, base: SsaOperand, index: SsaOperand, scale: number, offset: number): StepId {
    const step = this.blank(Op.Address, result, 2);
    this.ssa.setAddress(step, base, index, scale, offset);
    return step;
  }

  load(result: LocalId, address: SsaOperand, access: Access): StepId {
    const step = this.convert(Op.Load, result, address);
    this.ssa.setAccess(step, access);
    return step;
  }

  store(address: SsaOperand, value: SsaOperand, access: Access): StepId {
    const step = this.binary(Op.Store, NONE, address, value);
    this.ssa.setAccess(step, access);
    return step;
  }

  atomicUpdate(
    operator: AtomicOperator,
    result: LocalId,
    address: SsaOperand,
    value: SsaOperand,
    ordering: Ordering,
  ): StepId {
    const step = this.binary(Op.AtomicUpdate, result, address, value);
    this.ssa.setAccess(step, ordering);
    this.ssa.setAtomicOperator(step, operator);
    return step;
  }

  compareExchange(
    result: LocalId,
    address: SsaOperand,
    expected: SsaOperand,
    replacement: SsaOperand,
    ordering: Ordering,
  ): StepId {
    const step = this.ternary(Op.CompareExchange, result, address, expected, replacement);
    this.ssa.setAccess(step, ordering);
    return step;
  }

  fence(ordering: Ordering): StepId {
    const step = this.blank(Op.Fence, NONE, 0);
    this.ssa.setAccess(step, ordering);
    return step;
  }

  reserve(result: LocalId, size: number, align: number): StepId {
    const step = this.blank(Op.Reserve, result, 0);
    this.ssa.setSize(step, size);
    this.ssa.setAlign(step, align);
    return step;
  }

  alloca(result: LocalId, size: SsaOperand, align: number): StepId {
    const step = this.convert(Op.Alloca, result, size);
    this.ssa.setAlign(step, align);
    return step;
  }

  call(
    results: readonly LocalId[],
    callee: SsaOperand,
    inputs: readonly SsaOperand[],
    signature: Signature,
    traits = StepTrait.None,
  ): StepId {
    const step = this.withLists(Op.Call, results, inputs, inputs.length + 1);
    this.ssa.setOperand(step, inputs.length, callee);
    this.ssa.setSignature(step, signature);
    this.ssa.setTraits(step, traits);
    return step;
  }

  intrinsic(name: IntrinsicName, results: readonly LocalId[], inputs: readonly SsaOperand[]): StepId {
    const step = this.withLists(Op.Intrinsic, results, inputs, inputs.length);
    this.ssa.setIntrinsic(step, name);
    return step;
  }

  /** `values[i]` arrives from `sources[i]`. The writer must stand before all but phis. */
  phi(result: LocalId, values: ArrayLike<SsaOperand>, sources: ArrayLike<BlockId>): StepId {
    const step = this.blank(Op.Phi, result, values.length, sources.length);
    for (let index = 0; index < values.length; index++) this.ssa.setOperand(step, index, values[index]);
    for (let index = 0; index < sources.length; index++) this.ssa.setTarget(step, index, sources[index]);
    return step;
  }

  jump(target: BlockId): StepId {
    const step = this.blank(Op.Jump, NONE, 0, 1);
    this.ssa.setTarget(step, 0, target);
    return step;
  }

  branch(condition: SsaOperand, whenTrue: BlockId, whenFalse: BlockId, probability?: number): StepId {
    const step = this.blank(Op.Branch, NONE, 1, 2);
    this.ssa.setOperand(step, 0, condition);
    this.ssa.setTarget(step, 0, whenTrue);
    this.ssa.setTarget(step, 1, whenFalse);
    this.ssa.setProbability(step, probability);
    return step;
  }

  /** `cases[i]` is a constant of the value's type, and leads to `targets[i]`. */
  switch(value: SsaOperand, otherwise: BlockId, cases: readonly SsaOperand[], targets: readonly BlockId[]): StepId {
    const step = this.blank(Op.Switch, NONE, cases.length + 1, cases.length + 1);
    this.ssa.setOperand(step, 0, value);
    this.ssa.setTarget(step, 0, otherwise);
    for (let index = 0; index < cases.length; index++) {
      this.ssa.setOperand(step, index + 1, cases[index]);
      this.ssa.setTarget(step, index + 1, targets[index]);
    }
    return step;
  }

  indirectJump(address: SsaOperand, targets: readonly BlockId[]): StepId {
    const step = this.blank(Op.IndirectJump, NONE, 1, targets.length);
    this.ssa.setOperand(step, 0, address);
    for (let index = 0; index < targets.length; index++) this.ssa.setTarget(step, index, targets[index]);
    return step;
  }

  return(values: readonly SsaOperand[]): StepId {
    return this.withLists(Op.Return, [], values, values.length);
  }

  unreachable(): StepId {
    return this.blank(Op.Unreachable, NONE, 0);
  }

  private ternary(op: Op, result: LocalId, first: SsaOperand, second: SsaOperand, third: SsaOperand): StepId {
    const step = this.blank(op, result, 3);
    this.ssa.setOperand(step, 0, first);
    this.ssa.setOperand(step, 1, second);
    this.ssa.setOperand(step, 2, third);
    return step;
  }

  private withLists(op: Op, results: readonly LocalId[], inputs: readonly SsaOperand[], operands: number): StepId {
    const step =
      results.length === 0
        ? this.blank(op, NONE, operands)
        : this.blank(op, results[0], operands, 0, results.length - 1);
    for (let index = 0; index < inputs.length; index++) this.ssa.setOperand(step, index, inputs[index]);
    for (let index = 1; index < results.length; index++) this.ssa.setResult(step, index, results[index]);
    return step;
  }
}
