/** Half of a sum, which C works out in wider lanes so that it can't overflow. */
import { NONE, type ValueId } from '@placement/contracts';
import type { SsaOperand, StepId } from '@placement/ir';
import type { Selection } from '@placement/select';
import { whole } from '../../opcodes/vector/lanes.js';
import { BINARY } from '../../opcodes/vector/table.js';
import { constantSplat, registersFor, solelyBy, soleShiftIn } from './operands.js';
import { type ExtendedPair, extendedPair } from './widening.js';

function termsOf(selection: Selection, operand: SsaOperand, bits: number, depth: number): SsaOperand[] {
  const sum = depth === 0 ? NONE : solelyBy(selection, operand, 'add', bits);
  if (sum === NONE) return [operand];
  return selection.ssa.argumentsOf(sum).flatMap((term) => termsOf(selection, term, bits, depth - 1));
}

function averageIn(
  selection: Selection,
  operand: SsaOperand,
  bits: number,
): (ExtendedPair & { rounds: boolean }) | undefined {
  const shift = soleShiftIn(selection, operand, 'lshr_all', bits) ?? soleShiftIn(selection, operand, 'ashr_all', bits);
  if (shift?.count !== 1) return undefined;
  const terms = termsOf(selection, shift.source, bits, 2);
  const others = terms.filter((term) => constantSplat(selection.ssa, term, bits) !== 1n);
  const pair =
    others.length === 2 && terms.length <= 3 ? extendedPair(selection, others[0], others[1], bits) : undefined;
  return pair && { ...pair, rounds: terms.length === 3 };
}

/** Emits one instruction for a truncation of both halves of an average, or else emits nothing and gives false. */
export function selectAverage(selection: Selection, result: ValueId, truncation: StepId, bits: number): boolean {
  const { ssa, code } = selection;
  const operands = ssa.argumentsOf(truncation);
  const [low, high] = operands.map((operand) => averageIn(selection, operand, bits));
  if (low === undefined || low.isHigh) return false;
  const matches = high?.isHigh === true && high.sign === low.sign && high.rounds === low.rounds;
  if (!ssa.isUndefined(operands[1]) && !(matches && high.sources.join() === low.sources.join())) return false;
  const row = BINARY(`${low.sign}${low.rounds ? 'r' : ''}hadd`, whole(bits / 2));
  code.emit(row, result, ...registersFor(selection, ...low.sources));
  return true;
}
