import { shapeOf } from '@placement/select';
import { defineTarget, type Target } from '@placement/target';
import { X86Finisher } from './finish/finisher.js';
import { machineFor } from './machine.js';
import { LOWERING_OPTIONS, X86Selector } from './select/selector.js';
import { INSTRUCTION_SET } from './syntax.js';

/** Position-independent x86-64 with SSE2, under the System V ABI, as GNU assembly for ELF. */
export const x86_64: Target = defineTarget({
  name: 'x86_64',
  lowering: LOWERING_OPTIONS,
  shapeOf,
  selectorFor: (selection) => new X86Selector(selection),
  machineFor({ frame }, { framePointer }) {
    if (framePointer === 'always' || (framePointer === 'calls' && frame.makesCalls)) frame.needsFramePointer = true;
    // A function that stays out of the chain of frames must not break it either.
    return machineFor(frame.needsFramePointer || framePointer !== undefined);
  },
  finisherFor: (allocated) => new X86Finisher(allocated),
  instructionSet: INSTRUCTION_SET,
  // Then a switch is one jump through memory.
  tableForm: 'addresses',
  fixedDistances: true,
  threadOffsetSuffix: '@dtpoff',
});
