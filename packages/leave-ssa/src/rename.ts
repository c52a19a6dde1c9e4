import { BindingKind, type BlockId, newIntegers, ownIntegers, type Problem } from '@placement/contracts';

/** Drops each parameter that has become one value with all of its arguments. */
export function rename(problem: Problem, mergedInto: Int32Array): Problem {
  const { columns } = problem;
  const keptIndices = newIntegers(columns.parameterValue.length);
  const keptStart = newIntegers(problem.blockCount + 1);
  const keptCount = findKeptParameters(problem, mergedInto, keptStart, keptIndices);
  let argumentCount = 0;
  for (let edge = 0; keptCount > 0 && edge < problem.edgeCount; edge++) {
    argumentCount += keptStart[problem.targetOf(edge) + 1] - keptStart[problem.targetOf(edge)];
  }
  const [operandValue, bindingTarget, blockParameterStart, parameterValue, edgeArgumentStart, argumentValue] =
    ownIntegers(
      problem.operandCount,
      columns.bindingTarget.length,
      keptStart.length,
      keptCount,
      problem.edgeCount + 1,
      argumentCount,
    );
  const givenValue = columns.operandValue;
  for (let operand = 0; operand < givenValue.length; operand++) operandValue[operand] = mergedInto[givenValue[operand]];
  for (let binding = 0; binding < bindingTarget.length; binding++) {
    const target = columns.bindingTarget[binding];
    bindingTarget[binding] = columns.bindingKind[binding] === BindingKind.Value ? mergedInto[target] : target;
  }
  blockParameterStart.set(keptStart);
  const edges = { blockParameterStart, parameterValue, edgeArgumentStart, argumentValue };
  if (keptCount > 0) renameEdges(problem, mergedInto, keptIndices, edges);
  return problem.with({
    operandValue,
    bindingTarget,
    blockParameterStart,
    parameterValue,
    edgeArgumentStart,
    argumentValue,
  });
}

/** Lists, by block, the indices of the parameters that still need a copy. Gives their number. */
function findKeptParameters(problem: Problem, mergedInto: Int32Array, start: Int32Array, indices: Int32Array): number {
  let count = 0;
  for (let block = 0; block < problem.blockCount; block++) {
    for (let index = 0, end = problem.parameterCount(block); index < end; index++) {
      if (needsCopy(problem, mergedInto, block, index)) indices[count++] = index;
    }
    start[block + 1] = count;
  }
  return count;
}

function needsCopy(problem: Problem, mergedInto: Int32Array, block: BlockId, index: number): boolean {
  const { flow } = problem;
  const parameter = mergedInto[problem.parameterOf(block, index)];
  for (let incoming = 0; incoming < flow.incomingCount(block); incoming++) {
    if (mergedInto[problem.argumentOf(flow.incomingEdge(block, incoming), index)] !== parameter) return true;
  }
  return false;
}

type EdgeColumns = Record<'blockParameterStart' | 'parameterValue' | 'edgeArgumentStart' | 'argumentValue', Int32Array>;

function renameEdges(problem: Problem, mergedInto: Int32Array, keptIndices: Int32Array, edges: EdgeColumns): void {
  const { blockParameterStart, parameterValue, edgeArgumentStart, argumentValue } = edges;
  for (let edge = 0, argument = 0; edge < problem.edgeCount; edge++) {
    const target = problem.targetOf(edge);
    for (let kept = blockParameterStart[target]; kept < blockParameterStart[target + 1]; kept++) {
      parameterValue[kept] = mergedInto[problem.parameterOf(target, keptIndices[kept])];
      argumentValue[argument++] = mergedInto[problem.argumentOf(edge, keptIndices[kept])];
    }
    edgeArgumentStart[edge + 1] = argument;
  }
}
