/** Where each leader needs its register: whole, or cut into a piece for each block. */
import { type AllocatorInput, Constraint, earlyPoint, instructionAt, InstructionTrait } from '@placement/contracts';
import { latePoint, Liveness, NONE, type Point, type Problem, type ValueId } from '@placement/contracts';
import { isColoured } from './equal-values.js';

type Run = readonly [from: Point, to: Point];

/** Runs that touch are joined, since a value has one place at both points of an instruction. */
export function livesOfLeaders(input: AllocatorInput, leaders: Int32Array): Liveness {
  const { problem, liveness } = input;
  const runsOf = Array.from(leaders, (): Run[] => []);
  for (let value = 0; value < problem.valueCount; value++) {
    if (!isColoured(input, value)) continue;
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      const from = liveness.from(range);
      runsOf[leaders[value]].push([startsAsCopy(input, value, from) ? from - 1 : from, liveness.to(range)]);
    }
  }
  const [starts, froms, tos]: number[][] = [[0], [], []];
  for (const runs of runsOf) {
    const first = tos.length;
    for (const [from, to] of runs.sort((a, b) => a[0] - b[0])) {
      const last = tos.length - 1;
      if (last >= first && from <= tos[last]) tos[last] = Math.max(tos[last], to);
      else froms[tos.push(to) - 1] = from;
    }
    starts.push(tos.length);
  }
  return livenessOf(starts, froms, tos);
}

/** A def that is tied to an input which lives on needs its register before the instruction, for a copy of that input. */
function startsAsCopy({ problem, liveness }: AllocatorInput, value: ValueId, from: Point): boolean {
  const at = instructionAt(from);
  const def = from === latePoint(at) ? problem.defOf(at, value) : NONE;
  if (def === NONE || problem.constraintOf(def) !== Constraint.Tied) return false;
  const use = problem.governorOf(at, def);
  const commuting = problem.instructionIs(at, InstructionTrait.Commutes)
    ? [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)]
    : [];
  return (commuting.includes(use) ? commuting : [use]).every((each) => liveness.crosses(problem.valueOf(each), at));
}

/** Gives nothing if there would be more than `most` pieces. */
export function cutAtBlocks(problem: Problem, lives: Liveness, most: number): Liveness | undefined {
  const [starts, froms, tos]: number[][] = [[0], [], []];
  for (let value = 0; value < problem.valueCount; value++) {
    for (let range = lives.firstRange(value); range < lives.endRange(value); range++) {
      for (let from = lives.from(range); from < lives.to(range);) {
        if (froms.push(from) > most) return undefined;
        const blockEnd = earlyPoint(problem.endInstruction(problem.flow.blockOf(instructionAt(from))));
        from = Math.min(lives.to(range), blockEnd);
        tos.push(from);
      }
    }
    starts.push(tos.length);
  }
  return livenessOf(starts, froms, tos);
}

function livenessOf(starts: readonly number[], froms: readonly Point[], tos: readonly Point[]): Liveness {
  return new Liveness({
    valueRangeStart: Int32Array.from(starts),
    rangeFrom: Int32Array.from(froms),
    rangeTo: Int32Array.from(tos),
  });
}
