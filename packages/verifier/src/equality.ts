import { earlyPoint, instructionAt, InstructionTrait, latePoint, NONE, type Point } from '@placement/contracts';
import { type Problem, Role, type ValueId } from '@placement/contracts';
import { EventLog, History } from './history.js';

type Claim = readonly [ValueId, ValueId, Point];

/**
 * Proves two values equal by walking backwards: a copy or an edge replaces a value by its source, until on every path
 * the two are one. Any other def, or the entry, ends the proof. A claim that comes round a loop to itself holds.
 */
export class EqualityProver {
  /** The cause of a write is its operand, or the complement of a parameter's index. */
  private readonly writes: History;
  private readonly assumed = new Set<string>();

  constructor(private readonly problem: Problem) {
    const log = new EventLog(problem.valueCount, problem.valueCount);
    for (let block = 0; block < problem.blockCount; block++) {
      const first = problem.firstInstruction(block);
      for (let index = 0; index < problem.parameterCount(block); index++) {
        log.add(problem.parameterOf(block, index), earlyPoint(first), ~index);
      }
      for (let at = first; at < problem.endInstruction(block); at++) {
        for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
          const point = problem.roleOf(operand) === Role.EarlyDef ? earlyPoint(at) : latePoint(at);
          if (problem.isDef(operand)) log.add(problem.valueOf(operand), point, operand);
        }
      }
    }
    this.writes = new History(log);
  }

  /** Whether they are equal once the point's writes are done. */
  areEqual(one: ValueId, other: ValueId, point: Point): boolean {
    const claims: Claim[] = [[one, other, point]];
    for (let claim = claims.pop(); claim !== undefined; claim = claims.pop()) {
      if (claim[0] === claim[1] || this.reduce(claim, claims)) continue;
      this.assumed.clear();
      return false;
    }
    return true;
  }

  /** Replaces the claim by those that it rests on. */
  private reduce([one, other, point]: Claim, claims: Claim[]): boolean {
    const { problem, writes } = this;
    const block = problem.flow.blockOf(instructionAt(point));
    const start = earlyPoint(problem.firstInstruction(block));
    const latest = [one, other].map((value) => writes.latest(value, start, point + 1));
    const time = Math.max(...latest.map((write) => (write === NONE ? start : writes.timeOf(write))));
    const causes = latest.map((write) =>
      write !== NONE && writes.timeOf(write) === time ? writes.causeOf(write) : undefined,
    );
    const isDef = causes.some((cause) => cause !== undefined && cause >= 0);
    if (isDef ? !problem.instructionIs(instructionAt(time), InstructionTrait.Copy) : block === 0) return false;

    const key = `${Math.min(one, other)} ${Math.max(one, other)} ${time}`;
    if (this.assumed.has(key)) return true;
    this.assumed.add(key);
    const renamed = (sourceOf: (cause: number) => ValueId, at: Point): Claim => [
      causes[0] === undefined ? one : sourceOf(causes[0]),
      causes[1] === undefined ? other : sourceOf(causes[1]),
      at,
    ];
    if (isDef) {
      claims.push(renamed((def) => problem.valueOf(def + 1), time - 1));
      return true;
    }
    for (let index = 0; index < problem.flow.incomingCount(block); index++) {
      const edge = problem.flow.incomingEdge(block, index);
      const end = latePoint(problem.terminatorOf(problem.flow.sourceOf(edge)));
      claims.push(renamed((cause) => problem.argumentOf(edge, ~cause), end));
    }
    return true;
  }
}
