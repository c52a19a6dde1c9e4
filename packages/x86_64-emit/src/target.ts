import { NONE } from '@placement/contracts';
import type { InstructionSet } from '@placement/machine-ir';
import { PROBE_INTERVAL, shapeOf } from '@placement/select';
import { defineTarget, type Target } from '@placement/target';
import { keptAcrossCallOf, keptBy } from './conventions.js';
import { ENCODER } from './encode/encoder.js';
import { X86Finisher } from './finish/finisher.js';
import { machineFor, reservedBy } from './machine.js';
import { OBJECT_FORMAT } from './object-format.js';
import { END_BRANCH } from './opcodes/table.js';
import { RAX, RBP, RDX, RSP } from './registers.js';
import { ASSEMBLY_RULES } from './select/assembly/rules.js';
import { LOWERING_OPTIONS, X86Selector } from './select/selector.js';
import { RED_ZONE, spellMemory, spellSymbol } from './syntax.js';

export const INSTRUCTION_SET: InstructionSet = {
  stackPointer: RSP,
  link: NONE,
  alsoPreserved: [RBP],
  zero: NONE,
  redZone: RED_ZONE,
  guardSize: PROBE_INTERVAL,
  // A jump through a table is `notrack`.
  landingMark: { row: END_BRANCH, inTables: false },
  plainIndexMode: 1,
  immediatePrefix: '$',
  encoder: ENCODER,
  spellSymbol,
  spellMemory,
};

/** The psABI's GNU_PROPERTY_X86_FEATURE_1_AND, and its bits. */
const FEATURES = { type: 0xc0000002, branchTracking: 1, shadowStack: 2 } as const;

/** Position-independent x86-64 with SSE2, under the System V ABI, for ELF. */
export const x86_64: Target = defineTarget({
  name: 'x86_64',
  lowering: LOWERING_OPTIONS,
  shapeOf,
  selectorFor: (selection) => new X86Selector(selection),
  inlineAssembly: ASSEMBLY_RULES,
  honours: ['reservedRegisters', 'realignStack'],
  exceptionRegisters: [RAX, RDX],
  machineFor({ frame, signature }, header) {
    const { framePointer } = header;
    if (framePointer === 'always' || (framePointer === 'calls' && frame.makesCalls)) frame.needsFramePointer = true;
    // A function that stays out of the chain of frames must not break it either.
    return machineFor(frame.needsFramePointer || framePointer !== undefined, keptBy(signature), reservedBy(header));
  },
  calleeMachineFor: (signature) => machineFor(false, keptAcrossCallOf(signature)),
  finisherFor: (allocated) => new X86Finisher(allocated),
  instructionSet: INSTRUCTION_SET,
  objectFormat: OBJECT_FORMAT,
  propertiesOf({ markBranchTargets, shadowStack }) {
    const bits = (markBranchTargets ? FEATURES.branchTracking : 0) | (shadowStack ? FEATURES.shadowStack : 0);
    return [{ type: FEATURES.type, bits }];
  },
  // Then a switch is one jump through memory.
  tableForm: 'addresses',
  fixedDistances: true,
  threadOffsetSuffix: '@dtpoff',
});
