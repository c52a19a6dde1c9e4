/** The instructions that work in `rdx:rax`. */
import { Constraint, type ValueId } from '@placement/contracts';
import { type LocalId, Op, type SsaOperand } from '@placement/ir';
import { operand, register } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import type { Sized } from '../opcodes/forms.js';
import { DIV, IDIV, SPREAD_SIGN, WIDE_IMUL, WIDE_MUL, ZERO } from '../opcodes/table.js';
import { RAX, RDX } from '../registers.js';
import { registerOf } from './constants.js';
import { type Intrinsic, registerWidthOf } from './forms.js';
import { placeOf, prefersSwap } from './sources.js';

const [LOW, HIGH] = [register(RAX), register(RDX)];

export function selectDivision(
  selection: Selection,
  op: Op,
  result: LocalId,
  left: SsaOperand,
  right: SsaOperand,
): void {
  const width = registerWidthOf(selection, result);
  const isSigned = op === Op.Sdiv || op === Op.Srem;
  const isQuotient = op === Op.Sdiv || op === Op.Udiv;
  const opcode = (isSigned ? IDIV : DIV)(width);
  const dividend = registerOf(selection, left);
  const divisor = registerOf(selection, right);
  const code = selection.code
    .begin(opcode.name)
    .def(selection.valueOf(result), Constraint.Fixed, isQuotient ? RAX : RDX)
    .use(dividend, Constraint.Fixed, RAX)
    // The extension overwrites `rdx` before the divisor is read.
    .lateUse(divisor, Constraint.Any)
    .clobber(isQuotient ? RDX : RAX);
  if (isSigned) code.line(SPREAD_SIGN(width), HIGH, operand(1));
  else code.line(ZERO, HIGH);
  code.line(opcode, isQuotient ? operand(0) : LOW, isQuotient ? HIGH : operand(0), operand(1), HIGH, operand(2));
}

export function selectWideMultiply(selection: Selection, { name, results, inputs }: Intrinsic): void {
  const [low, high] = results.map((result) => selection.valueOf(result));
  emitWideMultiply(selection, name === 'smul_wide' ? WIDE_IMUL : WIDE_MUL, low, high, inputs);
}

export function emitWideMultiply(
  selection: Selection,
  rows: Sized,
  low: ValueId,
  high: ValueId,
  [left, right]: readonly SsaOperand[],
): void {
  const width = registerWidthOf(selection, left);
  const swaps = prefersSwap(selection, left, right, width);
  const first = registerOf(selection, swaps ? right : left);
  selection.code.emit(rows(width), low, high, first, placeOf(selection, swaps ? left : right, width));
}
