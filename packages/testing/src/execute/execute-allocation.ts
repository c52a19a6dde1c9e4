import {
  Constraint,
  EdgeSite,
  isRegister,
  InstructionTrait,
  NONE,
  NOWHERE,
  Role,
  slotLocation,
  ValueTrait,
} from '@placement/contracts';
import type { Allocation, BlockId, EdgeId, Gap, InstructionId, Machine, Problem, ValueId } from '@placement/contracts';
import type { Location } from '@placement/contracts';
import { bytesOf, strideOf } from './bytes.js';
import { describeLocation, holderOf } from './rules.js';
import { type Cell, Storage } from './storage.js';
import { definedContent, randomPath, relocated, type Trace, traceOf, Violation } from './trace.js';

/**
 * Runs the allocated code along the path that `executeProblem` takes for this seed, on a machine as harsh as the
 * contracts allow. It knows only locations: a value's contents reach a use only if the edits really carry them there.
 */
export function executeAllocation(machine: Machine, problem: Problem, allocation: Allocation, seed: number): Trace {
  return traceOf((trace) => {
    const run = new AllocationRun(machine, problem, allocation, trace);
    for (const { block, edge } of randomPath(problem, seed)) run.visit(block, edge);
  });
}

class AllocationRun {
  private readonly storage: Storage;
  private step = 0;
  private collections = 0;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly trace: Trace,
  ) {
    this.storage = new Storage(machine, allocation);
  }

  /** An edge's edits run wherever a consumer would put them, whichever edge the run takes. */
  visit(block: BlockId, leaving: EdgeId): void {
    const { problem, allocation } = this;
    const { flow } = problem;
    const last = problem.terminatorOf(block);
    for (let index = 0; index < flow.incomingCount(block); index++) {
      this.runEdge(flow.incomingEdge(block, index), EdgeSite.StartOfTarget);
    }
    for (let at = problem.firstInstruction(block); at < last; at++) {
      this.runEdits(allocation.gapBefore(at));
      this.execute(at, NONE);
      this.runEdits(allocation.gapAfter(at));
    }
    this.runEdits(allocation.gapBefore(last));
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      this.runEdge(edge, EdgeSite.EndOfSource);
    }
    this.execute(last, leaving);
    if (leaving !== NONE) this.runEdge(leaving, EdgeSite.OwnBlock);
  }

  private runEdge(edge: EdgeId, site: EdgeSite): void {
    if (this.problem.flow.siteOf(edge) === site) this.runEdits(this.allocation.gapOn(edge));
  }

  private runEdits(gap: Gap): void {
    const { problem, allocation, storage } = this;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      const value = allocation.valueOf(edit);
      const [from, to] = [allocation.from(edit), allocation.to(edit)];
      if (from !== NOWHERE) {
        storage.move(from, to, problem.sizeOf(value));
        continue;
      }
      storage.trash(to);
      storage.write(to, this.definedCell(value));
    }
  }

  private execute(at: InstructionId, leaving: EdgeId): void {
    const { problem } = this;
    this.step++;
    if (problem.instructionIs(at, InstructionTrait.Undefined)) return;
    // The edits have done a copy's work, so each source must be where its pair reports the destination.
    if (problem.instructionIs(at, InstructionTrait.Copy)) return this.observe(at, Role.Use);
    this.define(at, Role.EarlyDef, leaving);
    this.observe(at, Role.Use);
    const isSafepoint = problem.instructionIs(at, InstructionTrait.Safepoint);
    const roots = isSafepoint ? this.collect(at) : [];
    this.clobber(at);
    // A def wins over a clobber, even an early one.
    this.define(at, Role.EarlyDef, leaving);
    this.define(at, Role.Def, leaving);
    this.observe(at, Role.LateUse);
    for (const { location, cell } of roots) this.updateRoot(at, location, cell);
  }

  private collect(at: InstructionId): { location: Location; cell: Cell }[] {
    const { allocation } = this;
    const roots = [...Array.from(allocation.stackMapOf(at), slotLocation), ...allocation.registerMapOf(at)].map(
      (location) => {
        const cell = this.storage.wholeCellIn(location);
        return cell.collection === this.collections
          ? { location, cell }
          : this.failRoot(at, location, 'holds no valid reference');
      },
    );
    this.collections++;
    return roots;
  }

  /** A def may take a mapped slot, but a mapped register must outlast the instruction. */
  private updateRoot(at: InstructionId, location: Location, cell: Cell): void {
    if (this.storage.wholeCellIn(location) === cell) {
      this.storage.write(location, {
        ...cell,
        content: relocated(cell.content, this.step),
        collection: this.collections,
      });
    } else if (isRegister(location)) {
      this.failRoot(at, location, 'does not outlast it');
    }
  }

  private failRoot(at: InstructionId, location: Location, fault: string): never {
    throw new Violation(
      `${this.problem.describeInstruction(at)}: mapped ${describeLocation(this.machine, location)} ${fault}`,
    );
  }

  private clobber(at: InstructionId): void {
    const { problem, storage } = this;
    for (let index = 0; index < problem.clobberCount(at); index++) storage.trash(problem.clobberOf(at, index));
    if (problem.instructionIs(at, InstructionTrait.Call)) storage.call();
  }

  private definedCell(value: ValueId): Cell {
    const { problem } = this;
    const collection = problem.valueIs(value, ValueTrait.Reference) ? this.collections : NONE;
    return { content: definedContent(problem, value, this.step), width: problem.sizeOf(value), collection };
  }

  /** Each def first destroys its location, on whichever edge it is for, unless it keeps the rest of its value. */
  private define(at: InstructionId, role: Role, leaving: EdgeId): void {
    const { problem, allocation, storage } = this;
    const end = problem.endOperand(at);
    for (let def = problem.firstOperand(at); def < end; def++) {
      if (problem.roleOf(def) !== role || allocation.locationOf(def) === NOWHERE) continue;
      if (!problem.hasPart(def) || problem.constraintOf(def) !== Constraint.Tied)
        storage.trash(allocation.locationOf(def));
    }
    for (let def = problem.firstOperand(at); def < end; def++) {
      if (problem.roleOf(def) !== role || allocation.locationOf(def) === NOWHERE) continue;
      if (problem.edgeOf(def) !== NONE && problem.edgeOf(def) !== leaving) continue;
      storage.write(
        allocation.locationOf(def),
        this.definedCell(problem.valueOf(def)),
        ...bytesOf(this.machine, problem, def),
      );
    }
  }

  private observe(at: InstructionId, role: Role): void {
    const { problem, allocation, trace } = this;
    const stride = strideOf(problem);
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      const value = problem.valueOf(operand);
      if (problem.roleOf(operand) !== role || problem.valueIs(value, ValueTrait.Pinned)) continue;
      const location = allocation.locationOf(holderOf(problem, allocation, at, operand));
      const [from, to] = bytesOf(this.machine, problem, operand);
      for (let byte = from; byte < to; byte += stride) {
        const isRepeated = location === NOWHERE;
        trace.contents.push(
          isRepeated ? this.definedCell(value).content : this.storage.read(location, byte, Math.min(to, byte + stride)),
        );
        trace.operands.push(operand);
      }
    }
  }
}
