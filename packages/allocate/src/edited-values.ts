import { type Allocation, type BlockId, earlyPoint, type EdgeId, EditKind, type Gap } from '@placement/contracts';
import { type InstructionId, InstructionTrait, latePoint, type Liveness, type Location } from '@placement/contracts';
import { NONE, type Point, type Problem, type ValueId } from '@placement/contracts';
import { computeLiveness } from '@placement/liveness';

/**
 * By edit: the value that it really moves, for people to read, or `NONE` if its source holds no live one. An Allocation's own
 * `valueOf` only gives the size: an edit that saves a borrowed register names the widest value of the class.
 *
 * A verified Allocation is right on every path, so one path to each block tells what each location holds.
 */
export function editedValues(problem: Problem, allocation: Allocation): Int32Array {
  return new Tracer(problem, allocation).run();
}

/** What one def made. `holders` lists the values that were given it, the latest first. */
interface Contents {
  holders: Holder | undefined;
}

interface Holder {
  readonly value: ValueId;
  readonly earlier: Holder | undefined;
}

type Copies = readonly (readonly [to: ValueId, from: ValueId])[];

class Tracer {
  private readonly values: Int32Array;
  private readonly liveness: Liveness;
  private readonly inLocation = new Map<Location, Contents | undefined>();
  private readonly inValue = new Map<ValueId, Contents | undefined>();
  /** Undoes the changes, so that the walk can go back to a branch without a copy of the state for each. */
  private readonly undoLog: (() => void)[] = [];

  constructor(
    private readonly problem: Problem,
    private readonly allocation: Allocation,
  ) {
    this.values = allocation.columns.editValue.slice();
    this.liveness = computeLiveness(problem);
  }

  run(): Int32Array {
    const { problem, undoLog } = this;
    const visited = new Set<BlockId>();
    const pending: { edge: EdgeId; logLength: number }[] = [];
    const visit = (block: BlockId): void => {
      if (visited.size === visited.add(block).size) return;
      for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) this.execute(at);
      for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
        pending.push({ edge, logLength: undoLog.length });
      }
    };
    visit(0);
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      while (undoLog.length > next.logLength) undoLog.pop()?.();
      this.follow(next.edge);
      visit(problem.targetOf(next.edge));
    }
    return this.values;
  }

  private execute(at: InstructionId): void {
    const { problem, allocation } = this;
    const isCopy = problem.instructionIs(at, InstructionTrait.Copy);
    const defs: number[] = [];
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.isDef(operand)) defs.push(operand);
    }
    const copies: Copies = isCopy ? defs.map((def) => [problem.valueOf(def), problem.valueOf(def + 1)]) : [];
    this.runGap(allocation.gapBefore(at), earlyPoint(at), copies);
    for (const def of isCopy ? [] : defs) {
      const contents = { holders: undefined };
      this.give(problem.valueOf(def), contents);
      this.set(this.inLocation, allocation.locationOf(def), contents);
    }
    this.runGap(allocation.gapAfter(at), latePoint(at), []);
  }

  private follow(edge: EdgeId): void {
    const { problem } = this;
    const target = problem.targetOf(edge);
    const terminator = problem.terminatorOf(problem.flow.sourceOf(edge));
    // Defs for different edges may share a location.
    for (let def = problem.firstOperand(terminator); def < problem.endOperand(terminator); def++) {
      if (problem.edgeOf(def) !== edge) continue;
      this.set(this.inLocation, this.allocation.locationOf(def), this.inValue.get(problem.valueOf(def)));
    }
    const copies: Copies = Array.from({ length: problem.parameterCount(target) }, (_, index) => [
      problem.parameterOf(target, index),
      problem.argumentOf(edge, index),
    ]);
    this.runGap(this.allocation.gapOn(edge), latePoint(terminator), copies);
  }

  /** The edits, and then the copies that they carry out. An edit may go by the name of either end of its copy. */
  private runGap(gap: Gap, point: Point, copies: Copies): void {
    const { allocation, inLocation, inValue } = this;
    const arriving = new Map(copies.map(([to, from]) => [to, inValue.get(from)]));
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++) {
      const stated = allocation.valueOf(edit);
      const isRemat = allocation.kindOf(edit) === EditKind.Remat;
      const contents = isRemat ? inValue.get(stated) : inLocation.get(allocation.from(edit));
      if (!isRemat && (contents === undefined || arriving.get(stated) !== contents)) {
        this.values[edit] = this.holderOf(contents, stated, point);
      }
      this.set(inLocation, allocation.to(edit), contents);
    }
    for (const [to, contents] of arriving) this.give(to, contents);
  }

  /** A live value that has these contents: the stated one, if it will do. */
  private holderOf(contents: Contents | undefined, stated: ValueId, point: Point): ValueId {
    if (contents === undefined) return NONE;
    for (
      let holder: Holder | undefined = { value: stated, earlier: contents.holders };
      holder;
      holder = holder.earlier
    ) {
      if (this.inValue.get(holder.value) === contents && this.liveness.covers(holder.value, point)) return holder.value;
    }
    return NONE;
  }

  private give(value: ValueId, contents: Contents | undefined): void {
    this.set(this.inValue, value, contents);
    if (contents === undefined) return;
    const earlier = contents.holders;
    contents.holders = { value, earlier };
    this.undoLog.push(() => (contents.holders = earlier));
  }

  private set<Key>(state: Map<Key, Contents | undefined>, key: Key, contents: Contents | undefined): void {
    const earlier = state.get(key);
    state.set(key, contents);
    this.undoLog.push(() => state.set(key, earlier));
  }
}
