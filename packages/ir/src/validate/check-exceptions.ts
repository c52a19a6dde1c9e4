import type { BlockId } from '../operands.js';
import { Op } from '../ssa/ops.js';
import type { StepId } from '../ssa/step-table.js';
import type { FunctionChecker } from './function-checker.js';

/** Just the unwind edges lead to landing pads. Each block must have a terminator whose targets exist. */
export function checkUnwindEdges(checker: FunctionChecker): void {
  const { ssa } = checker;
  const isPad = ssa.blockNames.map((_, block: BlockId) => ssa.opOf(ssa.afterPhis(block)) === Op.LandingPad);
  for (let block = 0; block < ssa.blockCount; block++) {
    const step = ssa.terminatorOf(block);
    for (let way = 0; way < ssa.targetCount(step); way++) {
      const target = ssa.target(step, way);
      if (isPad[target] === (way === 1 && ssa.opOf(step) === Op.Invoke)) continue;
      const reason = isPad[target]
        ? 'is a landing pad, so only an `invoke` that unwinds may go there'
        : 'must start with `landing_pad`, as this unwinds to it';
      checker.fail(`${checker.spellBlock(target)} ${reason}`, step);
    }
  }
}

export function checkLandingPad(checker: FunctionChecker, pad: StepId): void {
  const { ssa, symbols, block } = checker;
  if (block === 0 || ssa.afterPhis(block) !== pad) {
    checker.fail('`landing_pad` must be the first instruction of a block that an `invoke` unwinds to');
  }
  if (ssa.header.personality === undefined) checker.fail('a landing pad needs the function to have a `personality`');
  const clauses = ssa.clausesOf(pad);
  if (clauses.length === 0 && !ssa.isCleanup(pad)) checker.fail('a landing pad needs `cleanup` or a clause');
  for (const clause of clauses) {
    for (const symbol of clause.kind === 'catch' ? [clause.type] : clause.types) {
      if (symbol === undefined) continue;
      symbols.checkConstant({ kind: 'symbol', type: 'ptr', symbol, offset: 0 }, ssa.positionOf(pad));
    }
  }
  if (ssa.resultCount(pad) !== 2) checker.fail('a landing pad gives two results: the exception and a selector');
  checker.defineAs(ssa.resultAt(pad, 0), 'ptr');
  checker.defineAs(ssa.resultAt(pad, 1), 'i32');
}

export function checkTypeId(checker: FunctionChecker, step: StepId): void {
  const { ssa } = checker;
  const operand = ssa.operand(step, 0);
  const constant = operand < 0 ? ssa.constantOf(operand) : undefined;
  if (constant?.kind === 'symbol' ? constant.offset === 0 : ssa.numberOf(operand) === 0) return;
  checker.fail('`type_id` needs a symbol, or null');
}
