/** RV64IM for Linux: integers, memory, branches and calls. It refuses all else by name. */
import { withOffset } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import { defineTarget } from '@placement/target';
import { RiscvFinisher } from './finisher.js';
import { machine, NAMES, RA, SP, ZERO } from './machine.js';
import { selectorFor } from './selector.js';

export const riscv64 = defineTarget({
  name: 'riscv64',
  lowering: {
    optimise: true,
    nativeIntrinsics: {},
    nativeAtomics: [],
    nativeUnsignedConversions: false,
    inlineBytes: { memcpy: 0, memmove: 0, memset: 0 },
    // The selector refuses what lowering makes of this.
    classifyStruct: () => ({ kind: 'onStack' }),
  },
  shapeOf: () => ({ classId: 0, size: 8 }),
  selectorFor,
  machineFor: () => machine,
  finisherFor: (allocated) => new RiscvFinisher(allocated),
  instructionSet: {
    stackPointer: SP,
    link: RA,
    alsoPreserved: [],
    zero: ZERO,
    redZone: 0,
    guardSize: PROBE_INTERVAL,
    immediatePrefix: '',
    spellSymbol: ({ symbol, offset }) => withOffset(symbol, offset),
    spellMemory: ({ id, offset }) => `${offset}(${NAMES[id]})`,
  },
  tableForm: 'addresses',
});
