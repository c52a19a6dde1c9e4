import type { AtomicOperator, StepId } from '@placement/ir';
import type { Selection } from '@placement/select';
import { CMPXCHG, LOCK_ADD, LOCK_SUB, LOCK_XADD, MFENCE, NEG, XCHG } from '../opcodes/table.js';
import { memoryAt } from './addresses.js';
import { registerOf } from './constants.js';
import { widthOf } from './forms.js';
import { directSourceOf } from './sources.js';

export const NATIVE_ATOMICS: readonly AtomicOperator[] = ['xchg', 'add', 'sub'];

export function selectAtomicUpdate(selection: Selection, update: StepId): void {
  const { ssa, code } = selection;
  const [result, address, value] = [ssa.result(update), ssa.addressOf(update), ssa.storedOf(update)];
  const operator = ssa.atomicOperatorOf(update);
  const width = widthOf(selection, result);
  if (operator !== 'xchg' && !selection.isNeeded(result)) {
    const rows = operator === 'add' ? LOCK_ADD : LOCK_SUB;
    code.emit(rows(width), directSourceOf(selection, value), memoryAt(selection, address));
    return;
  }
  let input = registerOf(selection, value);
  if (operator === 'sub') input = selection.compute(NEG(8), input);
  const rows = operator === 'xchg' ? XCHG : LOCK_XADD;
  code.emit(rows(width), selection.valueOf(result), input, memoryAt(selection, address));
}

export function selectCompareExchange(selection: Selection, exchange: StepId): void {
  const { ssa, code } = selection;
  const result = ssa.result(exchange);
  const memory = memoryAt(selection, ssa.addressOf(exchange));
  const expected = registerOf(selection, ssa.expectedOf(exchange));
  const replacement = registerOf(selection, ssa.replacementOf(exchange));
  code.emit(CMPXCHG(widthOf(selection, result)), selection.valueOf(result), expected, replacement, memory);
}

/** The processor reorders only a load with an earlier store, which no weaker fence forbids. */
export function selectFence({ ssa, code }: Selection, fence: StepId): void {
  if (ssa.orderingOf(fence) === 'seq_cst') code.emit(MFENCE);
}
