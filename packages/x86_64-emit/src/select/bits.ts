import { bitsOf, type Intrinsic } from '@placement/ir';
import { immediate } from '../code.js';
import { BSF, BSR, BSWAP, conditionalMove, NEG, ROL, XOR } from '../operations.js';
import { registerOf } from './constants.js';
import { type Context, define, registerWidthOf, update, widthOf } from './forms.js';
import { placeOf } from './sources.js';

export function selectByteSwap(context: Context, { results: [result], arguments: [input] }: Intrinsic): void {
  const width = widthOf(context.typeOf(result));
  const value = registerOf(context, input);
  if (width === 2) update(context, ROL[2], context.valueOf(result), value, immediate(8));
  else update(context, BSWAP[width], context.valueOf(result), value);
}

export function selectTrailingZeros(context: Context, { results: [result], arguments: [input] }: Intrinsic): void {
  const width = registerWidthOf(context.typeOf(result));
  define(context, BSF[width], context.valueOf(result), placeOf(context, input, width));
}

export function selectLeadingZeros(context: Context, { results: [result], arguments: [input] }: Intrinsic): void {
  const type = context.typeOf(result);
  const width = registerWidthOf(type);
  const highest = define(context, BSR[width], context.temporary(type), placeOf(context, input, width));
  update(context, XOR[4], context.valueOf(result), highest, immediate(bitsOf(type) - 1));
}

export function selectAbsolute(context: Context, { results: [result], arguments: [input] }: Intrinsic): void {
  const type = context.typeOf(result);
  const width = registerWidthOf(type);
  const value = registerOf(context, input);
  const negated = update(context, NEG[width], context.temporary(type), value);
  update(context, conditionalMove('s', width), context.valueOf(result), negated, value);
}
