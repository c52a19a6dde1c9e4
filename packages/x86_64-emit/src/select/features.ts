/** The few instructions beyond SSE2 that spare a library call, for a function that says its processor has them. */
import type { IntrinsicName, Type } from '@placement/ir';
import { immediate, memoryAtValue } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { CMPXCHG_PAIR, FLOAT_ROUND, FUSED_MULTIPLY_ADD } from '../opcodes/table.js';
import { registerOf } from './constants.js';
import { type Intrinsic, widthOf } from './forms.js';
import { selectLoadPair } from './memory.js';

type Select = (selection: Selection, intrinsic: Intrinsic) => void;

const FLOATS = ['f32', 'f64'] as const;
// Bits of the immediate of `roundsd`. Its lowest two are a rounding mode.
const CURRENT_MODE = 4;
const NEVER_INEXACT = 8;

const ROUNDINGS = {
  roundeven: rounding(NEVER_INEXACT),
  floor: rounding(NEVER_INEXACT | 1),
  ceil: rounding(NEVER_INEXACT | 2),
  ftrunc: rounding(NEVER_INEXACT | 3),
  nearbyint: rounding(NEVER_INEXACT | CURRENT_MODE),
  rint: rounding(CURRENT_MODE),
};

export const FEATURE_INTRINSICS = new Map<string, Partial<Record<IntrinsicName, readonly Type[]>>>([
  ['sse4.1', Object.fromEntries(Object.keys(ROUNDINGS).map((name) => [name, FLOATS]))],
  ['fma', { fma: FLOATS }],
  ['cx16', { compare_exchange_pair: ['ptr'] }],
  ['avx', { atomic_load_pair: ['ptr'] }],
]);

export const FEATURE_SELECTORS: Partial<Record<IntrinsicName, Select>> = {
  ...ROUNDINGS,
  fma: selectFusedMultiplyAdd,
  compare_exchange_pair: selectCompareExchangePair,
  atomic_load_pair: selectLoadPair,
};

function rounding(control: number): Select {
  return (selection, { results: [result], inputs: [input] }) => {
    const opcode = FLOAT_ROUND(widthOf(selection, result));
    selection.code.emit(opcode, selection.valueOf(result), registerOf(selection, input), immediate(control));
  };
}

function selectFusedMultiplyAdd(selection: Selection, { results: [result], inputs }: Intrinsic): void {
  const [left, right, addend] = inputs.map((input) => registerOf(selection, input));
  selection.code.emit(FUSED_MULTIPLY_ADD(widthOf(selection, result)), selection.valueOf(result), addend, left, right);
}

function selectCompareExchangePair(selection: Selection, { results, inputs }: Intrinsic): void {
  const [address, ...halves] = inputs.map((input) => registerOf(selection, input));
  selection.code.emit(
    CMPXCHG_PAIR,
    ...results.map((half) => selection.valueOf(half)),
    ...halves,
    memoryAtValue(address),
  );
}
