import type { LocalId, SsaOperand } from '@placement/ir';
import type { Selection } from '@placement/select';
import type { Sized } from '../opcodes/forms.js';
import { FLOAT_SQRT, FLOAT_TO_ROUNDED_INTEGER, VECTOR_AND, VECTOR_XOR } from '../opcodes/table.js';
import { pooled, registerOf } from './constants.js';
import { emitConversion, emitInPlace } from './conversions.js';
import { type Intrinsic, widthOf } from './forms.js';
import { placeOf, prefersSwap } from './sources.js';
import { selectX87Operation, selectX87Rounding } from './x87.js';

export function selectFloatBinary(
  selection: Selection,
  rows: Sized,
  result: LocalId,
  left: SsaOperand,
  right: SsaOperand,
): void {
  if (selection.ssa.typeOf(result) === 'f80') return selectX87Operation(selection);
  const width = widthOf(selection, result);
  const swaps = rows(width).commuted !== undefined && prefersSwap(selection, left, right, width);
  const first = registerOf(selection, swaps ? right : left);
  selection.code.emit(rows(width), selection.valueOf(result), first, placeOf(selection, swaps ? left : right, width));
}

/** `fneg` flips the sign bit, and `fabs` clears it. */
export function selectSignChange(selection: Selection, { name, results: [result], inputs: [input] }: Intrinsic): void {
  if (selection.ssa.typeOf(result) === 'f80') return selectX87Operation(selection);
  const sign = widthOf(selection, result) === 4 ? 1n << 31n : 1n << 63n;
  const mask = pooled(selection, name === 'fneg' ? sign : sign - 1n, 16);
  const opcode = name === 'fneg' ? VECTOR_XOR : VECTOR_AND;
  selection.code.emit(opcode, selection.valueOf(result), registerOf(selection, input), mask);
}

/** `sqrt` and `lrint`. */
export function selectFloatUnary(selection: Selection, { name, results: [result], inputs: [input] }: Intrinsic): void {
  if (selection.ssa.typeOf(result) === 'f80') return selectX87Operation(selection);
  if (selection.ssa.typeOf(input) === 'f80') return selectX87Rounding(selection, result, input);
  if (name === 'sqrt') emitInPlace(selection, FLOAT_SQRT, selection.valueOf(result), input);
  else emitConversion(selection, FLOAT_TO_ROUNDED_INTEGER, selection.valueOf(result), input);
}
