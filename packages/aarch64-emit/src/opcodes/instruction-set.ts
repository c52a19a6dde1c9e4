import { CallFrameLines, type InstructionSet } from '@placement/machine-ir';
import { PROBE_INTERVAL } from '@placement/select';
import { ENCODER } from '../encode/encoder.js';
import { dwarfNumberOf, FRAME_POINTER, LINK, STACK_POINTER, xs, ZERO } from '../registers.js';
import { spellMemory, spellSymbol } from './operands.js';
import { BTI_JUMP } from './table.js';

export const instructionSet: InstructionSet = {
  stackPointer: STACK_POINTER,
  link: LINK,
  alsoPreserved: [FRAME_POINTER],
  zero: ZERO,
  redZone: 0,
  functionAlign: 4,
  guardSize: PROBE_INTERVAL,
  landingMark: { row: BTI_JUMP, inTables: true },
  immediatePrefix: '#',
  encoder: ENCODER,
  spellSymbol,
  spellMemory,
};

const DWARF_NUMBERS = xs(0, STACK_POINTER).map((id) => `${dwarfNumberOf(id)}`);
export const CALL_FRAME = new CallFrameLines(DWARF_NUMBERS, ', ');
