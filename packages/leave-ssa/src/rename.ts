import { BindingKind, type BlockId, newIntegers, Problem, type ProblemColumns, toIntegers } from '@placement/contracts';

type EdgeColumns = Pick<
  ProblemColumns,
  'blockParameterStart' | 'parameterValue' | 'edgeArgumentStart' | 'argumentValue'
>;

export function rename(problem: Problem, mergedInto: Int32Array): Problem {
  const { columns } = problem;
  const operandValue = newIntegers(problem.operandCount);
  for (let operand = 0; operand < operandValue.length; operand++) {
    operandValue[operand] = mergedInto[columns.operandValue[operand]];
  }
  const bindingTarget = columns.bindingTarget.map((target, binding) =>
    columns.bindingKind[binding] === BindingKind.Value ? mergedInto[target] : target,
  );
  return new Problem({ ...columns, operandValue, bindingTarget, ...renameEdges(problem, mergedInto) }, problem.flow);
}

/** Drops each parameter that has become one value with all of its arguments. */
function renameEdges(problem: Problem, mergedInto: Int32Array): EdgeColumns {
  const blockParameterStart = newIntegers(problem.blockCount + 1);
  const parameters: number[] = [];
  const keptIndices: number[] = [];
  for (let block = 0; block < problem.blockCount; block++) {
    for (let index = 0; index < problem.parameterCount(block); index++) {
      if (!needsCopy(problem, mergedInto, block, index)) continue;
      parameters.push(mergedInto[problem.parameterOf(block, index)]);
      keptIndices.push(index);
    }
    blockParameterStart[block + 1] = parameters.length;
  }
  const edgeArgumentStart = newIntegers(problem.edgeCount + 1);
  const values: number[] = [];
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    const target = problem.targetOf(edge);
    for (let kept = blockParameterStart[target]; kept < blockParameterStart[target + 1]; kept++) {
      values.push(mergedInto[problem.argumentOf(edge, keptIndices[kept])]);
    }
    edgeArgumentStart[edge + 1] = values.length;
  }
  const parameterValue = toIntegers(parameters);
  return { blockParameterStart, parameterValue, edgeArgumentStart, argumentValue: toIntegers(values) };
}

function needsCopy(problem: Problem, mergedInto: Int32Array, block: BlockId, index: number): boolean {
  const { flow } = problem;
  const parameter = mergedInto[problem.parameterOf(block, index)];
  for (let incoming = 0; incoming < flow.incomingCount(block); incoming++) {
    if (mergedInto[problem.argumentOf(flow.incomingEdge(block, incoming), index)] !== parameter) return true;
  }
  return false;
}
