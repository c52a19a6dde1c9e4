import { shapeOf } from '@placement/select';
import { defineTarget, type Target } from '@placement/target';
import { Aarch64Finisher } from './finish/finisher.js';
import { getMachine } from './machine.js';
import { instructionSet } from './opcodes/operands.js';
import { NATIVE_INTRINSICS } from './select/arithmetic-intrinsics.js';
import { NATIVE_ATOMICS } from './select/atomics.js';
import { INLINE_BYTES } from './select/block-memory.js';
import { Aarch64Selector } from './select/selector.js';
import { classifyStruct } from './select/structs.js';

/** Position-independent ARMv8.0-A, under AAPCS64, as GNU assembly for ELF. */
export const aarch64: Target = defineTarget({
  name: 'aarch64',
  lowering: {
    optimise: true,
    classifyStruct,
    nativeIntrinsics: { ...NATIVE_INTRINSICS, compare_exchange_pair: ['ptr'] },
    nativeAtomics: NATIVE_ATOMICS,
    nativeUnsignedConversions: true,
    inlineBytes: { memcpy: INLINE_BYTES, memmove: INLINE_BYTES / 2, memset: INLINE_BYTES * 2 },
  },
  shapeOf,
  selectorFor: (selection) => new Aarch64Selector(selection),
  machineFor: getMachine,
  finisherFor: (allocated) => new Aarch64Finisher(allocated),
  instructionSet,
  tableForm: 'offsets',
  fixedDistances: true,
});
