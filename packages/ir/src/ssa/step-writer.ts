import { NONE } from '@placement/contracts';
import type { AssemblyCode } from '../assembly.js';
import type { Access, AtomicOperator, Clause, Ordering } from '../instructions.js';
import type { Predicate } from '../predicates.js';
import type { IntrinsicName } from '../intrinsics.js';
import type { BlockId, LocalId, SsaOperand } from '../operands.js';
import type { Signature } from '../signature.js';
import type { Position } from '../source.js';
import { laneTypeOf, type Type, vectorType, type VectorType, withLanesOf } from '../types.js';
import type { VectorForm } from '../vector-forms.js';
import { Op, StepTrait } from './ops.js';
import type { SsaFunction } from './ssa-function.js';
import type { StepId } from './step-table.js';

const NO_TARGETS: readonly BlockId[] = [];

/** Writes steps one after another at a place in a function, and gives their values as new locals. It checks nothing. */
export class StepWriter {
  block: BlockId = 0;
  /** The step that new ones go before, or `NONE` at the block's end. */
  following: StepId = NONE;
  /** What new steps get. */
  position: Position = -1;

  constructor(readonly ssa: SsaFunction) {}

  /** The step that was made last. */
  get latest(): StepId {
    return this.ssa.stepCount - 1;
  }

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

  /** The type of an operand that is given to this writer. */
  typeOf(operand: SsaOperand): Type {
    return this.ssa.typeOf(operand);
  }

  copy(result: LocalId, value: SsaOperand): void {
    this.write(Op.Copy, result, undefined, value);
  }

  /** A copy that no pass sees through. */
  opaque(result: LocalId, value: SsaOperand): void {
    this.write(Op.Intrinsic, result, 'opaque', value);
  }

  convert(op: Op, value: SsaOperand, type: Type): SsaOperand {
    return this.write(op, this.ssa.addLocal(type), undefined, value);
  }

  binary(op: Op, left: SsaOperand, right: SsaOperand): LocalId {
    return this.write(op, this.ssa.addLocal(this.typeOf(left)), undefined, left, right);
  }

  compare(predicate: Predicate, left: SsaOperand, right: SsaOperand): LocalId {
    return this.write(Op.Compare, this.ssa.addLocal(withLanesOf(this.typeOf(left), 'i1')), predicate, left, right);
  }

  select(condition: SsaOperand, whenTrue: SsaOperand, whenFalse: SsaOperand): LocalId {
    return this.write(Op.Select, this.ssa.addLocal(this.typeOf(whenTrue)), undefined, condition, whenTrue, whenFalse);
  }

  shuffle(left: SsaOperand, right: SsaOperand, lanes: readonly number[]): LocalId {
    const type = vectorType(lanes.length, laneTypeOf(this.typeOf(left) as VectorType));
    return this.write(Op.Shuffle, this.ssa.addLocal(type), lanes, left, right);
  }

  vector(form: VectorForm, inputs: readonly SsaOperand[], resultType: Type): LocalId {
    return this.write(Op.Vector, this.ssa.addLocal(resultType), form, ...inputs);
  }

  /** `index` may be `NONE`. */
  address(base: SsaOperand, index: SsaOperand, scale: number, offset: number): SsaOperand {
    if (index === NONE && offset === 0) return base;
    const result = this.write(Op.Address, this.ssa.addLocal('ptr'), scale, base, index);
    this.ssa.setDetail(this.latest, 1, offset);
    return result;
  }

  offset(base: SsaOperand, offset: number): SsaOperand {
    return this.address(base, NONE, 1, offset);
  }

  load(type: Type, address: SsaOperand, access: Access = 'plain'): LocalId {
    return this.write(Op.Load, this.ssa.addLocal(type), access, address);
  }

  store(address: SsaOperand, value: SsaOperand, access: Access = 'plain'): void {
    this.write(Op.Store, NONE, access, address, value);
  }

  atomicUpdate(operator: AtomicOperator, address: SsaOperand, value: SsaOperand, ordering: Ordering): LocalId {
    const result = this.write(Op.AtomicUpdate, this.ssa.addLocal(this.typeOf(value)), ordering, address, value);
    this.ssa.setDetail(this.latest, 1, operator);
    return result;
  }

  compareExchange(address: SsaOperand, expected: SsaOperand, replacement: SsaOperand, ordering: Ordering): LocalId {
    const result = this.ssa.addLocal(this.typeOf(expected));
    return this.write(Op.CompareExchange, result, ordering, address, expected, replacement);
  }

  fence(ordering: Ordering): void {
    this.write(Op.Fence, NONE, ordering);
  }

  reserve(size: number, align: number): LocalId {
    const result = this.write(Op.Reserve, this.ssa.addLocal('ptr'), align);
    this.ssa.setDetail(this.latest, 1, size);
    return result;
  }

  alloca(size: SsaOperand, align: number): LocalId {
    return this.write(Op.Alloca, this.ssa.addLocal('ptr'), align, size);
  }

  /** With two targets, the normal one and the landing pad, it is an invoke. */
  call(
    results: readonly LocalId[],
    callee: SsaOperand,
    inputs: readonly SsaOperand[],
    signature: Signature,
    traits = StepTrait.None,
    targets = NO_TARGETS,
  ): void {
    const step = this.withLists(
      targets.length === 0 ? Op.Call : Op.Invoke,
      results,
      inputs,
      inputs.length + 1,
      targets,
    );
    this.ssa.setOperand(step, inputs.length, callee);
    this.ssa.setSignature(step, signature);
    this.ssa.setTraits(step, traits);
  }

  intrinsic(name: IntrinsicName, inputs: readonly SsaOperand[], resultTypes: readonly Type[] = []): LocalId[] {
    const results = resultTypes.map((type) => this.ssa.addLocal(type));
    this.ssa.setDetail(this.withLists(Op.Intrinsic, results, inputs, inputs.length), 0, name);
    return results;
  }

  targetIntrinsic(results: readonly LocalId[], name: string, inputs: readonly SsaOperand[]): void {
    this.ssa.setDetail(this.withLists(Op.TargetIntrinsic, results, inputs, inputs.length), 0, name);
  }

  /** With targets, `next` and then its labels, it is an assembly jump. */
  assembly(results: readonly LocalId[], code: AssemblyCode, inputs: readonly SsaOperand[], targets = NO_TARGETS): void {
    const op = targets.length === 0 ? Op.Assembly : Op.AssemblyJump;
    this.ssa.setDetail(this.withLists(op, results, inputs, inputs.length, targets), 0, code);
  }

  readRegister(register: string, type: Type): LocalId {
    return this.write(Op.ReadRegister, this.ssa.addLocal(type), register);
  }

  writeRegister(register: string, value: SsaOperand): void {
    this.write(Op.WriteRegister, NONE, register, value);
  }

  landingPad(exception: LocalId, selector: LocalId, clauses: readonly Clause[], cleanup: boolean): void {
    const step = this.withLists(Op.LandingPad, [exception, selector], [], 0);
    this.ssa.setDetail(step, 0, clauses);
    this.ssa.setDetail(step, 1, cleanup);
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

  resume(exception: SsaOperand): void {
    this.write(Op.Resume, NONE, undefined, exception);
  }

  unreachable(): StepId {
    return this.blank(Op.Unreachable, NONE, 0);
  }

  /** Gives the result back. */
  private write(op: Op, result: LocalId, detail: unknown, first = NONE, second = NONE, third = NONE): LocalId {
    const step = this.blank(op, result, third !== NONE ? 3 : second !== NONE ? 2 : first !== NONE ? 1 : 0);
    if (first !== NONE) this.ssa.setOperand(step, 0, first);
    if (second !== NONE) this.ssa.setOperand(step, 1, second);
    if (third !== NONE) this.ssa.setOperand(step, 2, third);
    this.ssa.setDetail(step, 0, detail);
    return result;
  }

  private withLists(
    op: Op,
    results: readonly LocalId[],
    inputs: readonly SsaOperand[],
    operands: number,
    targets = NO_TARGETS,
  ): StepId {
    const step =
      results.length === 0
        ? this.blank(op, NONE, operands, targets.length)
        : this.blank(op, results[0], operands, targets.length, results.length - 1);
    for (let index = 0; index < targets.length; index++) this.ssa.setTarget(step, index, targets[index]);
    for (let index = 0; index < inputs.length; index++) this.ssa.setOperand(step, index, inputs[index]);
    for (let index = 1; index < results.length; index++) this.ssa.setResult(step, index, results[index]);
    return step;
  }
}
