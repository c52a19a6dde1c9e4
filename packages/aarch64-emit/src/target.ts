import { defineTarget, type LoweringOptions, selectFunction, type Target } from '@placement/lowering';
import { getMachine, shapeOf } from './machine.js';
import { printFunction } from './print/printer.js';
import { NATIVE_INTRINSICS } from './select/arithmetic-intrinsics.js';
import { NATIVE_ATOMICS } from './select/atomics.js';
import { INLINE_BYTES } from './select/block-memory.js';
import { Aarch64Selector } from './select/selector.js';
import { classifyStruct } from './select/structs.js';
import { Writer } from './select/writer.js';

const lowering: LoweringOptions = {
  optimise: true,
  classifyStruct,
  nativeIntrinsics: { ...NATIVE_INTRINSICS, compare_exchange_pair: ['ptr'] },
  nativeAtomics: NATIVE_ATOMICS,
  nativeUnsignedConversions: true,
  inlineBytes: { memcpy: INLINE_BYTES, memmove: INLINE_BYTES / 2, memset: INLINE_BYTES * 2 },
};

/** Position-independent ARMv8.0-A, under AAPCS64, as GNU assembly for ELF. */
export const aarch64: Target = defineTarget('aarch64', { ...lowering, fixedDistances: true }, (assembly, lowered) => {
  const writer = new Writer(assembly, lowered, shapeOf);
  const selected = selectFunction(writer, new Aarch64Selector(writer));
  return {
    machine: getMachine(),
    problem: selected.problem,
    print: (allocation, locations) => printFunction(assembly, selected, allocation, locations),
  };
});
