import { shapeOf } from '@placement/select';
import { defineTarget, type Target } from '@placement/target';
import { FEATURES } from './assembly/extensions.js';
import { inlineAssembly } from './assembly/rules.js';
import { hasConvention } from './conventions.js';
import { Aarch64Finisher } from './finish/finisher.js';
import { isPairOffset } from './immediates.js';
import { machineFor, reservedBy } from './machine.js';
import { OBJECT_FORMAT } from './object-format.js';
import { instructionSet } from './opcodes/instruction-set.js';
import { NATIVE_INTRINSICS } from './select/arithmetic-intrinsics.js';
import { NATIVE_ATOMICS } from './select/atomics.js';
import { INLINE_BYTES } from './select/block-memory.js';
import { Aarch64Selector } from './select/selector.js';
import { classifyStruct } from './select/structs.js';
import { effectOfIntrinsic, interleavedAccess } from './select/vector/intrinsic-table.js';
import { selectsVector } from './select/vector/operations.js';

/** The GNU property that says which protections an object is fit for, and its bits. */
const FEATURE_1_AND = 0xc0000000;
const [BTI, PAC, GCS] = [1, 2, 4];

/** Position-independent ARMv8.0-A, under AAPCS64, for ELF. */
export const aarch64: Target = defineTarget({
  name: 'aarch64',
  lowering: {
    optimise: true,
    classifyStruct,
    longDouble: 'f128',
    nativeIntrinsics: { ...NATIVE_INTRINSICS, compare_exchange_pair: ['ptr'], prefetch: ['ptr'] },
    // They are for inline assembly, and change none of our own code.
    featureIntrinsics: new Map(FEATURES.map((name) => [name, {}])),
    nativeAtomics: NATIVE_ATOMICS,
    nativeUnsignedConversions: true,
    selectsVector,
    targetIntrinsic: effectOfIntrinsic,
    interleavedAccess,
    joinsAccesses: true,
    pairsAccesses: (size, offset) => size >= 4 && isPairOffset(offset, size),
    inlineBytes: { memcpy: INLINE_BYTES, memmove: INLINE_BYTES / 2, memset: INLINE_BYTES * 2 },
  },
  honours: ['reservedRegisters', 'realignStack', 'signReturn'],
  shapeOf,
  selectorFor: (selection) => new Aarch64Selector(selection),
  inlineAssembly,
  exceptionRegisters: [0, 1],
  machineFor: ({ signature, problem }, header) =>
    machineFor(signature.convention, reservedBy(header), problem.groupCount > 0),
  calleeMachineFor: ({ convention }) => (hasConvention(convention) ? machineFor(convention) : undefined),
  finisherFor: (allocated) => new Aarch64Finisher(allocated),
  instructionSet,
  objectFormat: OBJECT_FORMAT,
  propertiesOf: ({ markBranchTargets, signedReturns, shadowStack }) => [
    { type: FEATURE_1_AND, bits: (markBranchTargets ? BTI : 0) | (signedReturns ? PAC : 0) | (shadowStack ? GCS : 0) },
  ],
  tableForm: 'offsets',
  fixedDistances: true,
});
