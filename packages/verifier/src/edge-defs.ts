import { type Allocation, type EdgeId, NONE, type OperandId, type Problem, type ValueId } from '@placement/contracts';

/** The defs that terminators have for one edge alone. */
export class EdgeDefs {
  private readonly byBlock = new Map<number, OperandId[]>();
  private readonly values = new Set<ValueId>();

  /** Most Problems have none. */
  static of(problem: Problem): EdgeDefs | undefined {
    return problem.columns.operandEdge === undefined ? undefined : new EdgeDefs(problem);
  }

  private constructor(private readonly problem: Problem) {
    for (let def = 0; def < problem.operandCount; def++) {
      if (problem.edgeOf(def) === NONE) continue;
      const block = problem.flow.sourceOf(problem.edgeOf(def));
      const defs = this.byBlock.get(block) ?? [];
      defs.push(def);
      this.byBlock.set(block, defs);
      this.values.add(problem.valueOf(def));
    }
  }

  /** Those for this edge, and for the others that leave its source. */
  beside(edge: EdgeId): readonly OperandId[] {
    return this.byBlock.get(this.problem.flow.sourceOf(edge)) ?? [];
  }

  define(value: ValueId): boolean {
    return this.values.has(value);
  }
}

/** Whether all that holds at the end of the edge's source holds at the start of its target. */
export function changesNothing(allocation: Allocation, edgeDefs: EdgeDefs | undefined, edge: EdgeId): boolean {
  return !allocation.hasEdits(allocation.gapOn(edge)) && (edgeDefs === undefined || edgeDefs.beside(edge).length === 0);
}
