import type { Binary, FloatType, Intrinsic } from '@placement/ir';
import { FLOAT_SQRT, FLOAT_TO_ROUNDED_INTEGER, type Scalar, VECTOR_AND, VECTOR_XOR } from '../operations.js';
import { pooled, registerOf } from './constants.js';
import { type Context, define, update, widthOf } from './forms.js';
import { placeOf, prefersSwap } from './sources.js';

export function selectFloatBinary(context: Context, operations: Scalar, { result, left, right }: Binary): void {
  const type = context.typeOf(result) as FloatType;
  const operation = operations[type];
  const swaps = operation.commuted !== undefined && prefersSwap(context, left, right, widthOf(type));
  const target = registerOf(context, swaps ? right : left);
  update(context, operation, context.valueOf(result), target, placeOf(context, swaps ? left : right, widthOf(type)));
}

/** `fneg` flips the sign bit, and `fabs` clears it. */
export function selectSignChange(context: Context, { name, results: [result], arguments: [input] }: Intrinsic): void {
  const sign = context.typeOf(result) === 'f32' ? 1n << 31n : 1n << 63n;
  const mask = pooled(context, name === 'fneg' ? sign : sign - 1n, 16);
  update(context, name === 'fneg' ? VECTOR_XOR : VECTOR_AND, context.valueOf(result), registerOf(context, input), mask);
}

export function selectSquareRoot(context: Context, { results: [result], arguments: [input] }: Intrinsic): void {
  const type = context.typeOf(result) as FloatType;
  define(context, FLOAT_SQRT[type], context.valueOf(result), placeOf(context, input, widthOf(type)));
}

export function selectRoundToInteger(context: Context, { results: [result], arguments: [input] }: Intrinsic): void {
  const type = context.typeOf(input) as FloatType;
  define(context, FLOAT_TO_ROUNDED_INTEGER[type], context.valueOf(result), placeOf(context, input, widthOf(type)));
}
