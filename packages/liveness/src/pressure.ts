import { earlyPoint, type Liveness, newIntegers, type Problem, type ValueId } from '@placement/contracts';

/** By block: the most that is live at one of its points. Each value counts for its `demandOf`, a whole number. */
export function peakPressure(problem: Problem, liveness: Liveness, demandOf: (value: ValueId) => number): Int32Array {
  const changes = newIntegers(earlyPoint(problem.instructionCount) + 1);
  for (let value = 0; value < problem.valueCount; value++) {
    const demand = demandOf(value);
    for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
      changes[liveness.from(range)] += demand;
      changes[liveness.to(range)] -= demand;
    }
  }
  const peaks = new Int32Array(problem.blockCount);
  for (let block = 0, point = 0, pressure = 0; block < problem.blockCount; block++) {
    for (const end = earlyPoint(problem.endInstruction(block)); point < end; point++) {
      peaks[block] = Math.max(peaks[block], (pressure += changes[point]));
    }
  }
  return peaks;
}
