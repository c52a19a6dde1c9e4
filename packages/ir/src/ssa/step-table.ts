import { newIntegers, NONE } from '@placement/contracts';
import type { BlockId, LocalId, SsaOperand } from '../operands.js';
import type { Position } from '../source.js';
import { emptyList, OperandTable } from './operand-table.js';
import { type Op, OP_COUNT, type StepTrait } from './ops.js';

/** A phi, an instruction or a terminator. Ids count up as steps are made, and none is used again. */
export type StepId = number & { readonly idOf?: 'step' };

/** A step's record. Its operands, its targets and its results after the first lie in the pool, from `Start`. */
enum Field {
  Op,
  Next,
  Previous,
  Block,
  Position,
  Result,
  Start,
  OperandCount,
  TargetCount,
  ResultCount,
  Traits,
  Size,
}

/** Columns start empty. V8 discards optimised code that takes a new path, so growing must not be a rare one. */
const EMPTY: Int32Array = new Int32Array(0);

function grown(column: Int32Array, least: number): Int32Array {
  const longer = newIntegers(Math.max(column.length * 2, least));
  longer.set(column);
  return longer;
}

/** The steps of a function, whatever their ops, and the doubly linked list that each block makes of them. */
export class StepTable extends OperandTable {
  /** It counts those that are removed. */
  stepCount = 0;
  private records = EMPTY;
  private pool = EMPTY;
  private poolUsed = 0;
  /** Each block's first and last step. */
  private ends = EMPTY;
  private labels = emptyList<string>();
  private readonly made = newIntegers(OP_COUNT);
  /** Two for each step. @internal */
  protected readonly details = emptyList<unknown>();

  constructor(private readonly expectedSteps: number) {
    super();
  }

  /** Makes a step that is in no block yet. The caller sets each operand, target and further result. */
  addStep(op: Op, position: Position, result: LocalId, operands: number, targets = 0, moreResults = 0): StepId {
    const step = this.stepCount++;
    const at = step * Field.Size;
    if (at === this.records.length) this.records = grown(this.records, (this.expectedSteps + 1) * Field.Size);
    const { records } = this;
    records[at + Field.Op] = op;
    records[at + Field.Block] = NONE;
    records[at + Field.Position] = position;
    records[at + Field.Result] = result;
    records[at + Field.Start] = this.take(operands + targets + moreResults);
    records[at + Field.OperandCount] = operands;
    records[at + Field.TargetCount] = targets;
    records[at + Field.ResultCount] = result === NONE ? 0 : moreResults + 1;
    this.made[op]++;
    this.details.push(undefined, undefined);
    return step;
  }

  /** How many steps have ever had this op, so that a pass for a rare one need not look. */
  countMade(op: Op): number {
    return this.made[op];
  }

  opOf(step: StepId): Op {
    return this.records[step * Field.Size + Field.Op];
  }

  setOp(step: StepId, op: Op): void {
    this.records[step * Field.Size + Field.Op] = op;
    this.made[op]++;
  }

  positionOf(step: StepId): Position {
    return this.records[step * Field.Size + Field.Position];
  }

  setPosition(step: StepId, position: Position): void {
    this.records[step * Field.Size + Field.Position] = position;
  }

  traitsOf(step: StepId): StepTrait {
    return this.records[step * Field.Size + Field.Traits];
  }

  /** Whether it has any of these. */
  hasTrait(step: StepId, traits: StepTrait): boolean {
    return (this.records[step * Field.Size + Field.Traits] & traits) !== 0;
  }

  setTraits(step: StepId, traits: StepTrait): void {
    this.records[step * Field.Size + Field.Traits] = traits;
  }

  operandCount(step: StepId): number {
    return this.records[step * Field.Size + Field.OperandCount];
  }

  operand(step: StepId, index: number): SsaOperand {
    return this.pool[this.records[step * Field.Size + Field.Start] + index];
  }

  setOperand(step: StepId, index: number, operand: SsaOperand): void {
    this.pool[this.records[step * Field.Size + Field.Start] + index] = operand;
  }

  /** A terminator has one for each edge, so a block may stand twice. A phi has one for each predecessor. */
  targetCount(step: StepId): number {
    return this.records[step * Field.Size + Field.TargetCount];
  }

  target(step: StepId, index: number): BlockId {
    const at = step * Field.Size;
    return this.pool[this.records[at + Field.Start] + this.records[at + Field.OperandCount] + index];
  }

  setTarget(step: StepId, index: number, target: BlockId): void {
    const at = step * Field.Size;
    this.pool[this.records[at + Field.Start] + this.records[at + Field.OperandCount] + index] = target;
  }

  /** `SsaFunction` has a typed reader for each. */
  detail(step: StepId, index: number): unknown {
    return this.details[step * 2 + index];
  }

  setDetail(step: StepId, index: number, detail: unknown): void {
    this.details[step * 2 + index] = detail;
  }

  /** The first result, or `NONE`. Only a call, an intrinsic, assembly or a landing pad may have more. */
  result(step: StepId): LocalId {
    return this.records[step * Field.Size + Field.Result];
  }

  resultCount(step: StepId): number {
    return this.records[step * Field.Size + Field.ResultCount];
  }

  resultAt(step: StepId, index: number): LocalId {
    const at = step * Field.Size;
    if (index === 0) return this.records[at + Field.Result];
    return this.pool[this.endOfTargets(at) + index - 1];
  }

  setResult(step: StepId, index: number, local: LocalId): void {
    const at = step * Field.Size;
    if (index === 0) this.records[at + Field.Result] = local;
    else this.pool[this.endOfTargets(at) + index - 1] = local;
  }

  /** Gives a step with at most one result new numbers of operands and targets. The caller then sets them all. */
  resize(step: StepId, operands: number, targets: number): void {
    const { records } = this;
    const at = step * Field.Size;
    if (operands + targets > records[at + Field.OperandCount] + records[at + Field.TargetCount]) {
      records[at + Field.Start] = this.take(operands + targets);
    }
    records[at + Field.OperandCount] = operands;
    records[at + Field.TargetCount] = targets;
  }

  /** The first is the entry, and nothing jumps to it. */
  get blockCount(): number {
    return this.labels.length;
  }

  get blockNames(): readonly string[] {
    return this.labels;
  }

  /** An empty block. Its name is unique in its function, or empty. */
  addBlock(name = ''): BlockId {
    const block = this.labels.push(name) - 1;
    if (block * 2 === this.ends.length) this.ends = grown(this.ends, 32);
    this.ends[block * 2] = this.ends[block * 2 + 1] = NONE;
    return block;
  }

  blockName(block: BlockId): string {
    return this.labels[block];
  }

  setBlockName(block: BlockId, name: string): void {
    this.labels[block] = name;
  }

  /** Phis come first. It is `NONE` for an empty block. */
  firstStep(block: BlockId): StepId {
    return this.ends[block * 2];
  }

  /** The block's last step. */
  terminatorOf(block: BlockId): StepId {
    return this.ends[block * 2 + 1];
  }

  /** `NONE` after the last. */
  next(step: StepId): StepId {
    return this.records[step * Field.Size + Field.Next];
  }

  /** `NONE` before the first. */
  previous(step: StepId): StepId {
    return this.records[step * Field.Size + Field.Previous];
  }

  /** `NONE` for a step that is removed. */
  blockOf(step: StepId): BlockId {
    return this.records[step * Field.Size + Field.Block];
  }

  /** Puts a step that is in no block before a step of this block, or at its end if `before` is `NONE`. */
  insert(step: StepId, block: BlockId, before: StepId): void {
    const { records, ends } = this;
    const previous = before === NONE ? ends[block * 2 + 1] : records[before * Field.Size + Field.Previous];
    const at = step * Field.Size;
    records[at + Field.Next] = before;
    records[at + Field.Previous] = previous;
    records[at + Field.Block] = block;
    if (previous === NONE) ends[block * 2] = step;
    else records[previous * Field.Size + Field.Next] = step;
    if (before === NONE) ends[block * 2 + 1] = step;
    else records[before * Field.Size + Field.Previous] = step;
  }

  /** The step keeps its `next`, its `previous` and all else, so a walk goes on from it. */
  remove(step: StepId): void {
    const { records, ends } = this;
    const at = step * Field.Size;
    const next = records[at + Field.Next];
    const previous = records[at + Field.Previous];
    const block = records[at + Field.Block];
    if (previous === NONE) ends[block * 2] = next;
    else records[previous * Field.Size + Field.Next] = next;
    if (next === NONE) ends[block * 2 + 1] = previous;
    else records[next * Field.Size + Field.Previous] = previous;
    records[at + Field.Block] = NONE;
  }

  moveBefore(step: StepId, before: StepId): void {
    this.remove(step);
    this.insert(step, this.blockOf(before), before);
  }

  /** Moves this step and all after it to the end of another block, which splits a block or joins two. */
  moveRest(first: StepId, block: BlockId): void {
    for (let step = first, next; step !== NONE; step = next) {
      next = this.next(step);
      this.remove(step);
      this.insert(step, block, NONE);
    }
  }

  /**
   * Empties a block and gives its first step, from which `next` leads on until a step is inserted again. A pass that
   * may split one block many times deals its steps out in this way, as `moveRest` would take quadratic time.
   */
  takeSteps(block: BlockId): StepId {
    const first = this.firstStep(block);
    for (let step = first; step !== NONE; step = this.next(step)) this.records[step * Field.Size + Field.Block] = NONE;
    this.ends[block * 2] = this.ends[block * 2 + 1] = NONE;
    return first;
  }

  /** Keeps just these blocks, and numbers them in this order. Gives each old block's new id, or `NONE`. */
  reorderBlocks(order: ArrayLike<BlockId>): Int32Array {
    const { records, ends, labels } = this;
    const newIds = newIntegers(labels.length).fill(NONE);
    this.ends = newIntegers(ends.length);
    this.labels = emptyList();
    for (let index = 0; index < order.length; index++) {
      const old = order[index];
      newIds[old] = this.labels.push(labels[old]) - 1;
      this.ends[index * 2] = ends[old * 2];
      this.ends[index * 2 + 1] = ends[old * 2 + 1];
    }
    for (let step = 0, at = 0; step < this.stepCount; step++, at += Field.Size) {
      if (records[at + Field.Block] === NONE) continue;
      records[at + Field.Block] = newIds[records[at + Field.Block]];
      for (let index = records[at + Field.TargetCount] - 1; index >= 0; index--) {
        this.setTarget(step, index, newIds[this.target(step, index)]);
      }
    }
    return newIds;
  }

  private endOfTargets(at: number): number {
    const { records } = this;
    return records[at + Field.Start] + records[at + Field.OperandCount] + records[at + Field.TargetCount];
  }

  private take(count: number): number {
    const start = this.poolUsed;
    this.poolUsed += count;
    if (this.poolUsed > this.pool.length) this.pool = grown(this.pool, this.poolUsed + this.expectedSteps * 3);
    return start;
  }
}
