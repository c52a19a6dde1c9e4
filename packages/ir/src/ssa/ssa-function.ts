/**
 * A function in columns, which is how the back end reads and edits one. Steps, blocks and operands are integers, so a
 * walk makes no garbage and meets one shape:
 *
 *     for (let step = ssa.firstStep(block); step !== NONE; step = ssa.next(step)) {
 *       if (ssa.opOf(step) === Op.Load && isLocal(ssa.addressOf(step))) ssa.remove(step);
 *     }
 *
 * It holds all that a `FunctionDefinition` does, mutable locals too. `LAYOUTS` lists each step's operands, `OperandTable`
 * has the locals and constants, `StepTable` what all steps share, and a `StepWriter` makes steps.
 */
import { newIntegers, NONE } from '@placement/contracts';
import type { Graph } from '@placement/flow';
import { type AssemblyCode, isPureAssembly } from '../assembly.js';
import type { FunctionDebugInfo } from '../debug/debug-info.js';
import type { Access, AtomicOperator, Clause, Ordering } from '../instructions.js';
import type { Predicate } from '../predicates.js';
import { type IntrinsicName, INTRINSICS } from '../intrinsics.js';
import type { FunctionHeader } from '../module.js';
import type { BlockId, IntegerConstant, LocalId, SsaOperand } from '../operands.js';
import type { Signature } from '../signature.js';
import type { VectorForm } from '../vector-forms.js';
import { Effect, isCall, Op, StepTrait } from './ops.js';
import { type StepId, StepTable } from './step-table.js';

/** A reserve has no traits, so its `nearCanary` lies above their bits. */
const NEAR_CANARY_SHIFT = 16;

/** A function in typed-array columns, as lowering edits it and selectors read it. A `StepWriter` adds steps. */
export class SsaFunction extends StepTable {
  /** At first the header's. Lowering changes it with the parameters. */
  signature: Signature;
  parameters: LocalId[] = [];
  /** It speaks of the function as it was made, with `Constant`s for operands. */
  debug: FunctionDebugInfo | undefined = undefined;

  constructor(
    readonly header: FunctionHeader,
    expectedSteps = 32,
  ) {
    super(expectedSteps);
    this.signature = header.signature;
  }

  /** The first step that is no phi. */
  afterPhis(block: BlockId): StepId {
    let step = this.firstStep(block);
    while (step !== NONE && this.opOf(step) === Op.Phi) step = this.next(step);
    return step;
  }

  hasPhis(block: BlockId): boolean {
    return this.opOf(this.firstStep(block)) === Op.Phi;
  }

  /** Each block's last target comes first, so that a search leaves the first one earliest in reverse postorder. */
  edges(): Graph {
    const { blockCount } = this;
    const starts = newIntegers(blockCount + 1);
    for (let block = 0; block < blockCount; block++) {
      starts[block + 1] = starts[block] + this.targetCount(this.terminatorOf(block));
    }
    const ends = newIntegers(starts[blockCount]);
    for (let block = 0, edge = 0; block < blockCount; block++) {
      const terminator = this.terminatorOf(block);
      for (let way = starts[block + 1] - edge - 1; way >= 0; way--) ends[edge++] = this.target(terminator, way);
    }
    return { starts, ends };
  }

  effectOf(step: StepId): Effect {
    const op = this.opOf(step);
    if (op <= Op.Address) return Effect.None;
    if (op <= Op.Alloca) return Effect.Pinned;
    if (op === Op.Load && this.accessOf(step) === 'plain') return Effect.ReadsMemory;
    if (op === Op.Assembly && isPureAssembly(this.codeOf(step))) return Effect.Pinned;
    if (op === Op.TargetIntrinsic && this.hasTrait(step, StepTrait.Pure)) return Effect.Pinned;
    return op === Op.Intrinsic && INTRINSICS[this.intrinsicOf(step)].pure ? Effect.Pinned : Effect.OrdersLoads;
  }

  leftOf(step: StepId): SsaOperand {
    return this.operand(step, 0);
  }

  rightOf(step: StepId): SsaOperand {
    return this.operand(step, 1);
  }

  /** Of a copy, a conversion, a switch, a resume or a write to a register. */
  inputOf(step: StepId): SsaOperand {
    return this.operand(step, 0);
  }

  /** Of a select or a branch. */
  conditionOf(step: StepId): SsaOperand {
    return this.operand(step, 0);
  }

  whenTrueOf(select: StepId): SsaOperand {
    return this.operand(select, 1);
  }

  whenFalseOf(select: StepId): SsaOperand {
    return this.operand(select, 2);
  }

  predicateOf(compare: StepId): Predicate {
    return this.details[compare * 2] as Predicate;
  }

  setPredicate(compare: StepId, predicate: Predicate): void {
    this.details[compare * 2] = predicate;
  }

  lanesOf(shuffle: StepId): readonly number[] {
    return this.details[shuffle * 2] as readonly number[];
  }

  formOf(vector: StepId): VectorForm {
    return this.details[vector * 2] as VectorForm;
  }

  baseOf(address: StepId): SsaOperand {
    return this.operand(address, 0);
  }

  /** `NONE` if it has none. */
  indexOf(address: StepId): SsaOperand {
    return this.operandCount(address) === 2 ? this.operand(address, 1) : NONE;
  }

  scaleOf(address: StepId): number {
    return this.details[address * 2] as number;
  }

  offsetOf(address: StepId): number {
    return this.details[address * 2 + 1] as number;
  }

  setAddress(address: StepId, base: SsaOperand, index: SsaOperand, scale: number, offset: number): void {
    this.resize(address, index === NONE ? 1 : 2, 0);
    this.setOperand(address, 0, base);
    if (index !== NONE) this.setOperand(address, 1, index);
    this.details[address * 2] = scale;
    this.details[address * 2 + 1] = offset;
  }

  /** Of an access to memory, or an indirect jump. */
  addressOf(step: StepId): SsaOperand {
    return this.operand(step, 0);
  }

  /** Of a store or an atomic update. */
  storedOf(step: StepId): SsaOperand {
    return this.operand(step, 1);
  }

  expectedOf(compareExchange: StepId): SsaOperand {
    return this.operand(compareExchange, 1);
  }

  replacementOf(compareExchange: StepId): SsaOperand {
    return this.operand(compareExchange, 2);
  }

  /** Of a load or a store. For the other accesses and a fence, it is their ordering. */
  accessOf(step: StepId): Access {
    return this.details[step * 2] as Access;
  }

  orderingOf(step: StepId): Ordering {
    return this.details[step * 2] as Ordering;
  }

  atomicOperatorOf(update: StepId): AtomicOperator {
    return this.details[update * 2 + 1] as AtomicOperator;
  }

  /** An alloca's size is its `inputOf`. */
  sizeOf(reserve: StepId): number {
    return this.details[reserve * 2 + 1] as number;
  }

  /** 0 if it has none. */
  nearCanaryOf(reserve: StepId): number {
    return this.traitsOf(reserve) >> NEAR_CANARY_SHIFT;
  }

  setNearCanary(reserve: StepId, nearness: number): void {
    this.setTraits(reserve, nearness << NEAR_CANARY_SHIFT);
  }

  /** Of a reserve or an alloca. */
  alignOf(step: StepId): number {
    return this.details[step * 2] as number;
  }

  /** Of a call, an invoke, an intrinsic or assembly. Argument `i` is operand `i`. */
  argumentCount(step: StepId): number {
    return isCall(this.opOf(step)) ? this.operandCount(step) - 1 : this.operandCount(step);
  }

  calleeOf(call: StepId): SsaOperand {
    return this.operand(call, this.operandCount(call) - 1);
  }

  signatureOf(call: StepId): Signature {
    return this.details[call * 2] as Signature;
  }

  setSignature(call: StepId, signature: Signature): void {
    this.details[call * 2] = signature;
  }

  intrinsicOf(step: StepId): IntrinsicName {
    return this.details[step * 2] as IntrinsicName;
  }

  targetIntrinsicOf(step: StepId): string {
    return this.details[step * 2] as string;
  }

  isLifetimeMarker(step: StepId): boolean {
    if (this.opOf(step) !== Op.Intrinsic) return false;
    return this.intrinsicOf(step) === 'lifetime_start' || this.intrinsicOf(step) === 'lifetime_end';
  }

  /** Of assembly, or an assembly jump, whose target 0 is `next` and whose label `i` is target `i + 1`. */
  codeOf(step: StepId): AssemblyCode {
    return this.details[step * 2] as AssemblyCode;
  }

  /** Of a read or a write of a register. */
  registerOf(step: StepId): string {
    return this.details[step * 2] as string;
  }

  clausesOf(pad: StepId): readonly Clause[] {
    return this.details[pad * 2] as readonly Clause[];
  }

  isCleanup(pad: StepId): boolean {
    return this.details[pad * 2 + 1] as boolean;
  }

  normalOf(invoke: StepId): BlockId {
    return this.target(invoke, 0);
  }

  unwindOf(invoke: StepId): BlockId {
    return this.target(invoke, 1);
  }

  /** How often the condition holds, from 0 to 1, where that is known. */
  probabilityOf(branch: StepId): number | undefined {
    return this.details[branch * 2] as number | undefined;
  }

  setProbability(branch: StepId, probability: number | undefined): void {
    this.details[branch * 2] = probability;
  }

  /** The value that leads to a switch's target `index`, from 1. */
  caseOf(step: StepId, index: number): bigint {
    return (this.constantOf(this.operand(step, index)) as IntegerConstant).value;
  }

  // These make a new array each time, so they are for the rarer steps.

  /** Block by block: by default, of them all. */
  allSteps(blocks: Iterable<BlockId> = this.blockNames.keys()): StepId[] {
    const steps: StepId[] = [];
    for (const block of blocks) {
      for (let step = this.firstStep(block); step !== NONE; step = this.next(step)) steps.push(step);
    }
    return steps;
  }

  /** For a call, it leaves out the callee. */
  argumentsOf(step: StepId): SsaOperand[] {
    const operands: SsaOperand[] = [];
    for (let index = 0; index < this.argumentCount(step); index++) operands.push(this.operand(step, index));
    return operands;
  }

  resultsOf(step: StepId): LocalId[] {
    const results: LocalId[] = [];
    for (let index = 0; index < this.resultCount(step); index++) results.push(this.resultAt(step, index));
    return results;
  }

  targetsOf(step: StepId): BlockId[] {
    const targets: BlockId[] = [];
    for (let index = 0; index < this.targetCount(step); index++) targets.push(this.target(step, index));
    return targets;
  }
}
