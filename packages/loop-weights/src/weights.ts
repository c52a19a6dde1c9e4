import { Constraint, newIntegers, type Problem, type WeigherInput, Weights } from '@placement/contracts';
import { LoopForest } from '@placement/flow';

/** Deeper loops weigh no more, so that sums stay exact and a deep nest can't drown all else. */
const DEEPEST_WEIGHED_LOOP = 8;
const WEIGHT_BY_DEPTH = Array.from({ length: DEEPEST_WEIGHED_LOOP + 1 }, (_, depth) => 10 ** depth);

/** A value weighs its occurrences, each times ten for every loop around it. */
export function loopWeights({ problem }: Pick<WeigherInput, 'problem'>): Weights {
  return weigh(problem, loopDepths(problem));
}

/** The weights without loop information: each occurrence counts one. */
export function useCounts({ problem }: Pick<WeigherInput, 'problem'>): Weights {
  return weigh(problem, newIntegers(problem.blockCount));
}

/** Each occurrence counts by the Problem's own frequency of its block. Without those, these are the loop weights. */
export function frequencyWeights({ problem }: Pick<WeigherInput, 'problem'>): Weights {
  return weigh(problem, loopDepths(problem), true);
}

function weigh(problem: Problem, depths: Int32Array, byOwnFrequencies = false): Weights {
  const { valueCount, blockCount, flow } = problem;
  const memory = new ArrayBuffer(valueCount * 8 + blockCount * 12);
  const valueWeight = new Float64Array(memory, 0, valueCount);
  const blockFrequency = new Float64Array(memory, valueCount * 8, blockCount);
  const blockLoopDepth = new Int32Array(memory, (valueCount + blockCount) * 8, blockCount);
  for (let block = 0; block < blockCount; block++) {
    blockLoopDepth[block] = depths[block];
    if (flow.isReachable(block)) blockFrequency[block] = WEIGHT_BY_DEPTH[Math.min(depths[block], DEEPEST_WEIGHED_LOOP)];
  }
  if (byOwnFrequencies) blockFrequency.set(problem.columns.blockFrequency);
  addOperands(problem, blockFrequency, valueWeight);
  if (problem.columns.argumentValue.length > 0) addEdgeCopies(problem, blockFrequency, valueWeight);
  // Whatever the values were weighed by, the blocks have the Problem's own frequencies where it gives them.
  blockFrequency.set(problem.columns.blockFrequency);
  return new Weights({ valueWeight, blockLoopDepth, blockFrequency });
}

function addOperands(problem: Problem, blockWeight: Float64Array, valueWeight: Float64Array): void {
  const { operandValue, operandConstraint } = problem.columns;
  const { operandInstruction, instructionBlock } = problem.flow;
  for (let operand = 0; operand < operandValue.length; operand++) {
    if (operandConstraint[operand] === Constraint.State) continue;
    valueWeight[operandValue[operand]] += blockWeight[instructionBlock[operandInstruction[operand]]];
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

function loopDepths(problem: Problem): Int32Array {
  return new LoopForest(problem.flow, problem.blockCount).depths;
}
