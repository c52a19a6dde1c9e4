import {
  type Allocation,
  BindingKind,
  type BlockId,
  earlyPoint,
  EdgeSite,
  type Gap,
  type InstructionId,
} from '@placement/contracts';
import {
  InstructionTrait,
  isRegister,
  isSlot,
  type Liveness,
  type Location,
  NONE,
  NOWHERE,
} from '@placement/contracts';
import { type Placement, type Problem, REMAT, Role, slotAt, slotLocation, type Step } from '@placement/contracts';
import { type ValueId, ValueTrait, VariableLocations } from '@placement/contracts';
import { BindingFlow } from './binding-flow.js';
import type { RewriteInput } from './input.js';
import { Rewriting } from './rewriting.js';
import { pinReferences } from './safepoints.js';
import { planSealedEdges, type SealedPlan } from './sealed/plan.js';
import { planStores } from './store-plan.js';
import { Transitions } from './transitions.js';

/** The Problem before `leave-ssa`. Its values say more than the merged ones: a web may live on when a member is dead. */
export interface Unmerged {
  readonly problem: Problem;
  readonly liveness: Liveness;
  readonly mergedInto: Int32Array;
}

/**
 * Finds where each bound variable is at each step. A binding starts where the Placement has its value. From there it
 * follows the edits, and lasts while any copy of the value does, or until the value is overwritten. So a variable
 * outlives its value's last use, but only to the end of the block.
 */
export function locateVariables(input: RewriteInput, allocation: Allocation, given: Unmerged): VariableLocations {
  const follower = new Follower(input, allocation, given);
  for (let block = 0; block < given.problem.blockCount; block++) {
    if (given.problem.flow.isReachable(block)) follower.followBlock(block);
  }
  return follower.result();
}

interface Followed {
  readonly binding: number;
  readonly value: ValueId;
  /** The first is the one that is reported. */
  readonly copies: Location[];
  since: Step;
}

class Follower {
  private readonly problem: Problem;
  private readonly placement: Placement;
  private readonly storesAtDefs: Uint8Array;
  private readonly flow: BindingFlow;
  private readonly sealed: SealedPlan | undefined;
  private followed: Followed[] = [];
  private step: Step = 0;
  private readonly ranges: { binding: number; from: Step; to: Step; location: Location }[] = [];

  constructor(
    private readonly input: RewriteInput,
    private readonly allocation: Allocation,
    private readonly given: Unmerged,
  ) {
    this.problem = given.problem;
    this.placement = pinReferences(input).placement;
    const pinned = { ...input, placement: this.placement };
    this.storesAtDefs = planStores(pinned, new Transitions(pinned));
    this.sealed = input.problem.columns.edgeUnsplittable && planSealedEdges(new Rewriting(pinned));
    this.flow = new BindingFlow(given.problem, given.liveness);
  }

  followBlock(block: BlockId): void {
    const { problem, allocation, flow } = this;
    const first = problem.firstInstruction(block);
    this.step = allocation.firstStepOf(first);
    for (const binding of flow.at(block)) this.follow(binding, block, first);
    for (let at = first, binding = flow.firstBinding(first); at < problem.endInstruction(block); at++) {
      for (; problem.columns.bindingInstruction[binding] === at; binding++) {
        this.end((other) => flow.overlap(other.binding, binding));
        this.follow(binding, block, at);
      }
      this.passEdits(allocation.gapBefore(at));
      if (at === problem.terminatorOf(block) && this.hasEditsBeforeJump(block)) this.end(({ value }) => value !== NONE);
      this.passInstruction(at);
      this.passEdits(allocation.gapAfter(at));
    }
    this.end(() => true);
  }

  result(): VariableLocations {
    const column = (field: 'binding' | 'from' | 'to' | 'location'): Int32Array =>
      new Int32Array(this.ranges.map((range) => range[field]));
    return new VariableLocations({
      rangeBinding: column('binding'),
      rangeFrom: column('from'),
      rangeTo: column('to'),
      rangeLocation: column('location'),
    });
  }

  /** They are no steps, so nothing says where values are among them, or at the jump. */
  private hasEditsBeforeJump(block: BlockId): boolean {
    const { problem, allocation } = this;
    const edge = problem.firstEdge(block);
    if (edge === problem.endEdge(block) || problem.flow.siteOf(edge) !== EdgeSite.EndOfSource) return false;
    return allocation.hasEdits(allocation.gapOn(edge));
  }

  private follow(binding: number, block: BlockId, at: InstructionId): void {
    if (this.problem.columns.bindingKind[binding] === BindingKind.Nothing) return;
    const value = this.flow.valueOf(binding);
    const copies = value === NONE ? [NOWHERE] : this.copiesOf(value, block, at);
    if (copies.length > 0) this.followed.push({ binding, value, copies, since: this.step });
  }

  /** Where the value is before the edits that precede an instruction. */
  private copiesOf(value: ValueId, block: BlockId, at: InstructionId): Location[] {
    const { problem, placement } = this;
    const isFirst = at === problem.firstInstruction(block);
    const isThere = isFirst ? this.entersBlock(value, block) : this.outlasts(value, at - 1);
    if (!isThere) return [...(this.followed.find((other) => other.value === value)?.copies ?? [])];
    const merged = this.given.mergedInto[value];
    const arrival = isFirst ? this.sealed?.landings.get(block)?.arrivals.get(merged) : undefined;
    if (arrival !== undefined) return arrival.location === NOWHERE ? [] : [arrival.location];
    const place = placement.placeAt(merged, isFirst ? at : at - 1);
    if (place === REMAT) return [];
    const slot = slotLocation(placement.slotOf(merged));
    if (!isRegister(place)) return [slot];
    return this.storesAtDefs[merged] === 1 ? [place, slot] : [place];
  }

  private entersBlock(value: ValueId, block: BlockId): boolean {
    const first = this.problem.firstInstruction(block);
    return this.given.liveness.covers(value, earlyPoint(first)) && !this.problem.definesEarly(first, value);
  }

  private outlasts(value: ValueId, instruction: InstructionId): boolean {
    const { liveness } = this.given;
    if (this.problem.defOf(instruction, value) !== NONE) return true;
    const range = liveness.rangeAt(value, earlyPoint(instruction));
    return range !== NONE && liveness.to(range) > earlyPoint(instruction + 1);
  }

  private passEdits(gap: Gap): void {
    const { problem, allocation } = this;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      const to = allocation.to(edit);
      const moved = allocation.valueOf(edit);
      this.step++;
      for (const entry of this.followed) {
        if (entry.value === NONE) continue;
        const fits = problem.sizeOf(moved) >= problem.sizeOf(entry.value);
        if (!fits || !entry.copies.includes(allocation.from(edit))) this.lose(entry, to);
        else if (!entry.copies.includes(to)) {
          this.lose(entry, to);
          entry.copies.push(to);
        }
      }
    }
  }

  private passInstruction(at: InstructionId): void {
    const { problem, allocation } = this;
    // A copy's edits have done its writing.
    const writes = !problem.instructionIs(at, InstructionTrait.Copy);
    const mayDestroy = InstructionTrait.Call | InstructionTrait.Safepoint;
    if (problem.instructionIs(at, mayDestroy) || problem.clobberCount(at) > 0) this.passClobbers(at);
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const isEarly = problem.roleOf(operand) === Role.EarlyDef || problem.instructionIs(at, InstructionTrait.Call);
      if (problem.isDef(operand) && isEarly) this.overwrite(allocation.locationOf(operand));
    }
    this.step++;
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (!problem.isDef(operand)) continue;
      if (writes) this.overwrite(allocation.locationOf(operand));
      this.end(({ value }) => value === problem.valueOf(operand));
    }
  }

  /** These are lost before the instruction starts, since a debugger also looks in while it runs. */
  private passClobbers(at: InstructionId): void {
    const { problem, allocation } = this;
    for (let index = 0; index < problem.clobberCount(at); index++) this.overwrite(problem.clobberOf(at, index));
    const isCall = problem.instructionIs(at, InstructionTrait.Call);
    for (const entry of this.followed) {
      if (entry.value === NONE) continue;
      const isMoved =
        problem.instructionIs(at, InstructionTrait.Safepoint) && problem.valueIs(entry.value, ValueTrait.Reference);
      const isLost = (copy: Location): boolean =>
        isSlot(copy)
          ? isMoved && !allocation.stackMapOf(at).includes(slotAt(copy))
          : (isMoved && !allocation.registerMapOf(at).includes(copy)) ||
            (isCall && this.input.machine.registers[copy].savedSize < problem.sizeOf(entry.value));
      for (const copy of entry.copies.filter(isLost)) this.loseCopy(entry, copy);
    }
  }

  private overwrite(location: Location): void {
    if (location !== NOWHERE) for (const entry of this.followed) this.lose(entry, location);
  }

  private lose(entry: Followed, location: Location): void {
    const { machine } = this.input;
    if (!machine.hasOverlap || !isRegister(location)) return this.loseCopy(entry, location);
    for (const alias of machine.registers[location].aliases) this.loseCopy(entry, alias);
  }

  private loseCopy(entry: Followed, location: Location): void {
    const index = entry.copies.indexOf(location);
    if (index === 0) this.report(entry);
    if (index >= 0) entry.copies.splice(index, 1);
  }

  /** Also forgets those that have lost their last copy. */
  private end(hasEnded: (entry: Followed) => boolean): void {
    const isOver = (entry: Followed): boolean => entry.copies.length === 0 || hasEnded(entry);
    if (!this.followed.some(isOver)) return;
    for (const entry of this.followed) if (entry.copies.length > 0 && hasEnded(entry)) this.report(entry);
    this.followed = this.followed.filter((entry) => !isOver(entry));
  }

  private report(entry: Followed): void {
    const { binding, since: from, copies } = entry;
    if (from < this.step) this.ranges.push({ binding, from, to: this.step, location: copies[0] });
    entry.since = this.step;
  }
}
