import { type Allocation, EditKind, type Gap, type InstructionId, NONE, type Problem } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { editedValues } from '../edited-values.js';
import type { Locations } from './location.js';
import type { AllocatedCode } from './result.js';

/** For each block, a line for each instruction with its operands' locations, and one for each edit. */
export function annotate(
  problem: Problem,
  allocation: Allocation,
  locations: Locations,
  code: Pick<AllocatedCode<unknown, unknown>, 'operandLocations'>,
): string[][] {
  const edited = editedValues(problem, allocation);
  const editsIn = (gap: Gap, prefix = ''): string[] =>
    between(allocation.firstEdit(gap), allocation.endEdit(gap)).map((edit) => {
      const kind = allocation.kindOf(edit);
      const from = kind === EditKind.Remat ? '' : ` from ${locations.of(allocation.from(edit)).name}`;
      const value = edited[edit] === NONE ? '' : ` ${problem.describeValue(edited[edit])}`;
      return `${prefix}${EditKind[kind].toLowerCase()}${value}${from} to ${locations.of(allocation.to(edit)).name}`;
    });
  const describe = (at: InstructionId): string => {
    const operands = code.operandLocations[at].map(({ name }, position) => {
      const operand = problem.firstOperand(at) + position;
      return `${problem.isDef(operand) ? 'def' : 'use'} ${problem.describeValue(problem.valueOf(operand))} in ${name}`;
    });
    return `${problem.describeInstruction(at)}${operands.length > 0 ? ': ' : ''}${operands.join(', ')}`;
  };
  return between(0, problem.blockCount).map((block) => [
    ...between(problem.firstInstruction(block), problem.endInstruction(block)).flatMap((at) => [
      ...editsIn(allocation.gapBefore(at)),
      describe(at),
      ...editsIn(allocation.gapAfter(at)),
    ]),
    ...between(problem.firstEdge(block), problem.endEdge(block)).flatMap((edge) =>
      editsIn(allocation.gapOn(edge), `on the edge to ${problem.describeBlock(problem.targetOf(edge))}: `),
    ),
  ]);
}
