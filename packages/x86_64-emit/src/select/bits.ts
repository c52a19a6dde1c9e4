import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { BSF, BSR, BSWAP, CMOV, NEG, ROL, XOR } from '../opcodes/table.js';
import { registerOf } from './constants.js';
import { type Intrinsic, widthOf } from './forms.js';
import { placeOf } from './sources.js';

export function selectByteSwap(selection: Selection, { results: [result], inputs: [input] }: Intrinsic): void {
  const width = widthOf(selection, result);
  const value = registerOf(selection, input);
  if (width === 2) selection.code.emit(ROL(2), selection.valueOf(result), value, immediate(8));
  else selection.code.emit(BSWAP(width), selection.valueOf(result), value);
}

export function selectTrailingZeros(selection: Selection, { results: [result], inputs: [input] }: Intrinsic): void {
  const width = widthOf(selection, result);
  selection.code.emit(BSF(width), selection.valueOf(result), placeOf(selection, input, width));
}

export function selectLeadingZeros(selection: Selection, { results: [result], inputs: [input] }: Intrinsic): void {
  const width = widthOf(selection, result);
  const highest = selection.compute(BSR(width), placeOf(selection, input, width));
  selection.code.emit(XOR.inRegister(4), selection.valueOf(result), highest, immediate(width * 8 - 1));
}

export function selectAbsolute(selection: Selection, { results: [result], inputs: [input] }: Intrinsic): void {
  const width = widthOf(selection, result);
  const value = registerOf(selection, input);
  selection.code.emit(CMOV('s')(width), selection.valueOf(result), selection.compute(NEG(width), value), value);
}
