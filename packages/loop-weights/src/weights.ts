import { Constraint, newIntegers, newReals, type Problem, type WeigherInput, Weights } from '@placement/contracts';
import { findLoops } from './loops.js';

/** Deeper loops weigh no more, so that sums stay exact and a deep nest can't drown all else. */
const DEEPEST_WEIGHED_LOOP = 8;
const WEIGHT_BY_DEPTH = Array.from({ length: DEEPEST_WEIGHED_LOOP + 1 }, (_, depth) => 10 ** depth);

/** A value weighs its occurrences, each times ten for every loop around it. */
export function loopWeights({ problem }: Pick<WeigherInput, 'problem'>): Weights {
  return weigh(problem, findLoops(problem).depths);
}

/** The weights without loop information: each occurrence counts one. */
export function useCounts({ problem }: Pick<WeigherInput, 'problem'>): Weights {
  return weigh(problem, newIntegers(problem.blockCount));
}

function weigh(problem: Problem, blockLoopDepth: Int32Array): Weights {
  const blockWeight = newReals(problem.blockCount);
  for (const block of problem.flow.reversePostorder) {
    blockWeight[block] = WEIGHT_BY_DEPTH[Math.min(blockLoopDepth[block], DEEPEST_WEIGHED_LOOP)];
  }
  const valueWeight = newReals(problem.valueCount);
  addOperands(problem, blockWeight, valueWeight);
  addEdgeCopies(problem, blockWeight, valueWeight);
  const given = problem.columns.blockFrequency;
  return new Weights({ valueWeight, blockLoopDepth, blockFrequency: given.length > 0 ? given : blockWeight });
}

function addOperands(problem: Problem, blockWeight: Float64Array, valueWeight: Float64Array): void {
  for (let block = 0; block < problem.blockCount; block++) {
    const end = problem.endOperand(problem.terminatorOf(block));
    for (let operand = problem.firstOperand(problem.firstInstruction(block)); operand < end; operand++) {
      if (problem.constraintOf(operand) !== Constraint.State)
        valueWeight[problem.valueOf(operand)] += blockWeight[block];
    }
  }
}

/** An argument and its parameter are the operands of a copy, unless they are one value. */
function addEdgeCopies(problem: Problem, blockWeight: Float64Array, valueWeight: Float64Array): void {
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    const target = problem.targetOf(edge);
    const weight = Math.min(blockWeight[problem.flow.sourceOf(edge)], blockWeight[target]);
    for (let index = 0; index < problem.parameterCount(target); index++) {
      const parameter = problem.parameterOf(target, index);
      const argument = problem.argumentOf(edge, index);
      if (parameter === argument) continue;
      valueWeight[parameter] += weight;
      valueWeight[argument] += weight;
    }
  }
}
