/** The few instructions beyond SSE2 that spare a library call, for a function that says its processor has them. */
import { Constraint } from '@placement/contracts';
import type { Intrinsic, IntrinsicName, Type } from '@placement/ir';
import { RAX, RBX, RCX, RDX } from '../machine.js';
import { Flags } from '../operations.js';
import { registerOf } from './constants.js';
import { type Context, sequence } from './forms.js';
import { selectLoadPair } from './memory.js';

type Select = (context: Context, intrinsic: Intrinsic) => void;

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

function rounding(immediate: number): Select {
  return (context, { results: [result], arguments: [input] }) => {
    const mnemonic = context.typeOf(result) === 'f32' ? 'roundss' : 'roundsd';
    const code = sequence(mnemonic, (names) => [`${mnemonic} $${immediate},${names.at(0)},${names.at(0)}`], Flags.Kept);
    const value = registerOf(context, input);
    context.code.emit(code).def(context.valueOf(result), Constraint.Tied, 1).use(value);
  };
}

function selectFusedMultiplyAdd(context: Context, { results: [result], arguments: inputs }: Intrinsic): void {
  const mnemonic = context.typeOf(result) === 'f32' ? 'vfmadd231ss' : 'vfmadd231sd';
  const code = sequence(mnemonic, (names) => [`${mnemonic} ${names.at(3)},${names.at(2)},${names.at(0)}`], Flags.Kept);
  const [left, right, addend] = inputs.map((input) => registerOf(context, input));
  context.code.emit(code).def(context.valueOf(result), Constraint.Tied, 1).use(addend).use(left).use(right);
}

function selectCompareExchangePair(context: Context, { results, arguments: inputs }: Intrinsic): void {
  const [address, ...halves] = inputs.map((input) => registerOf(context, input));
  const registers = [RAX, RDX, RBX, RCX];
  const code = context.code.emit(sequence('lock cmpxchg16b', (names) => [`lock cmpxchg16b (${names.at(2)})`]));
  results.forEach((half, index) => code.def(context.valueOf(half), Constraint.Fixed, registers[index]));
  code.use(address);
  halves.forEach((half, index) => code.use(half, Constraint.Fixed, registers[index]));
}
