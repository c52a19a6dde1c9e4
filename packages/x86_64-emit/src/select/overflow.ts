import { NONE } from '@placement/contracts';
import { type IntrinsicName, Op, type SsaOperand } from '@placement/ir';
import type { Selection } from '@placement/select';
import type { Condition } from '../conditions.js';
import type { Sized } from '../opcodes/forms.js';
import { ADD, IMUL, SET, SUB, WIDE_MUL } from '../opcodes/table.js';
import { registerOf } from './constants.js';
import { emitWideMultiply } from './division.js';
import { type Intrinsic, registerWidthOf } from './forms.js';
import { placeOf, sourceOf } from './sources.js';

/** `umul_overflow` has no two-address form. */
const TWO_ADDRESS: Readonly<Partial<Record<IntrinsicName, Sized>>> = {
  sadd_overflow: ADD.inRegister,
  uadd_overflow: ADD.inRegister,
  ssub_overflow: SUB.inRegister,
  usub_overflow: SUB.inRegister,
  smul_overflow: IMUL,
};

function overflowConditionOf(name: IntrinsicName): Condition {
  return name === 'uadd_overflow' || name === 'usub_overflow' ? 'b' : 'o';
}

export function selectWithOverflow(selection: Selection, { name, results, inputs }: Intrinsic): void {
  const { code } = selection;
  const rows = TWO_ADDRESS[name];
  const width = registerWidthOf(selection, results[0]);
  const result = selection.valueOf(results[0]);
  if (rows === undefined) {
    emitWideMultiply(selection, WIDE_MUL, result, selection.temporary('i64'), inputs);
  } else {
    const left = registerOf(selection, inputs[0]);
    code.emit(rows(width), result, left, (rows === IMUL ? placeOf : sourceOf)(selection, inputs[1], width));
  }
  if (selection.isNeeded(results[1])) code.emit(SET(overflowConditionOf(name)), selection.valueOf(results[1]));
}

/** The condition for a branch on the overflow of the instruction just before it, which is still in the flags. */
export function pendingOverflowOf(selection: Selection, condition: SsaOperand): Condition | undefined {
  const { ssa } = selection;
  const step = selection.definitionAs(Op.Intrinsic, condition);
  if (step === NONE || step !== ssa.previous(selection.step) || ssa.result(step) === condition) return undefined;
  // Nothing asks for the bit, so the instruction must be wanted for its other result.
  selection.valueOf(ssa.result(step));
  return overflowConditionOf(ssa.intrinsicOf(step));
}
