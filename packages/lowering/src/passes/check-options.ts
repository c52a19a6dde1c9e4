import { INTRINSICS } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';
import type { LoweringOptions } from './lowered-function.js';

const OPTIONS: Fields<LoweringOptions> = {
  optimise: ['boolean'],
  debugInfo: optional('boolean'),
  variablesInMemory: optional('boolean'),
  checks: optional('boolean'),
  nativeIntrinsics: ['object'],
  featureIntrinsics: optional('object'),
  nativeAtomics: ['array'],
  nativeUnsignedConversions: ['boolean'],
  inlineBytes: ['object'],
  joinsAccesses: optional('boolean'),
  pairsAccesses: optional('function'),
  longDouble: optional('string'),
  selectsVector: optional('function'),
  targetIntrinsic: optional('function'),
  interleavedAccess: optional('function'),
  // It is asked only about a struct that goes by value.
  classifyStruct: optional('function'),
};
const INLINE_BYTES: Fields<LoweringOptions['inlineBytes']> = {
  memcpy: ['integer'],
  memmove: ['integer'],
  memset: ['integer'],
};
const NATIVE_INTRINSICS = Object.fromEntries(Object.keys(INTRINSICS).map((name) => [name, optional('array')]));

export function checkLoweringOptions(options: LoweringOptions): void {
  checkFields('the options of lowering', options, OPTIONS);
  checkFields('`inlineBytes`', options.inlineBytes, INLINE_BYTES);
  checkFields('`nativeIntrinsics`', options.nativeIntrinsics, NATIVE_INTRINSICS);
  options.featureIntrinsics?.forEach((added) => checkFields('`featureIntrinsics`', added, NATIVE_INTRINSICS));
}
