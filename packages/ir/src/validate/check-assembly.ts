import { type AssemblyCode, takesResult } from '../assembly.js';
import { Op } from '../ssa/ops.js';
import type { StepId } from '../ssa/step-table.js';
import type { Type } from '../types.js';
import { counted } from '../wording.js';
import type { FunctionChecker } from './function-checker.js';

/** What holds on each target. The selector refuses a code, a modifier or a clobber that its own doesn't know. */
export function checkAssembly(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const code = ssa.codeOf(step);
  checkOperands(checker, code);
  const labelCount = ssa.opOf(step) === Op.AssemblyJump ? ssa.targetCount(step) - 1 : 0;
  for (const piece of code.pieces) {
    if (typeof piece === 'string' || piece.kind === 'unique') continue;
    const count = piece.kind === 'label' ? labelCount : code.operands.length;
    if (piece.index >= 0 && piece.index < count) continue;
    checker.fail(`the assembly names ${piece.kind} ${piece.index}, but it has ${counted(count, piece.kind)}`);
  }

  const inputs = code.operands.filter((operand) => !takesResult(operand));
  const outputCount = code.operands.length - inputs.length;
  if (inputs.length !== ssa.operandCount(step) || outputCount !== ssa.resultCount(step)) {
    checker.fail(
      `the assembly's operands need ${counted(inputs.length, 'argument')} and ${counted(outputCount, 'result')}`,
    );
  }
  inputs.forEach(({ indirect }, index) => {
    if (indirect) checker.useAs(ssa.operand(step, index), 'ptr');
    else checkNoReference(checker, checker.use(ssa.operand(step, index)));
  });
  for (const result of ssa.resultsOf(step)) checkNoReference(checker, checker.define(result));
}

function checkOperands(checker: FunctionChecker, { operands }: AssemblyCode): void {
  const tied = new Set<number>();
  operands.forEach(({ direction, codes, early, tie, indirect }, index) => {
    const fail = (reason: string): never => checker.fail(`operand ${index} of the assembly ${reason}`);
    if (early && direction === 'in') fail('is an input, so it cannot be early');
    if (tie === undefined) {
      if (codes.length === 0) fail('needs a code, such as "r"');
      return;
    }
    if (direction === 'out' || indirect || codes.length > 0) fail('is tied, so it must be a direct input with no code');
    if (operands[tie] === undefined || !takesResult(operands[tie]))
      fail(`is tied to ${tie}, which is no direct output`);
    if (tied.has(tie)) fail(`is the second that is tied to ${tie}`);
    tied.add(tie);
  });
}

function checkNoReference(checker: FunctionChecker, type: Type): void {
  if (type === 'ref') checker.fail('assembly cannot take or give a ref; `bitcast` it to a ptr');
}

export function checkNamedRegister(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const type = ssa.opOf(step) === Op.ReadRegister ? checker.define(ssa.result(step)) : checker.use(ssa.inputOf(step));
  if (type === 'i32' || type === 'i64' || type === 'ptr') return;
  checker.fail(`a named register holds an i32, an i64 or a ptr, not ${type}`);
}
