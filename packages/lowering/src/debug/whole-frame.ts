import type { MachineInstruction } from '../selection/code-buffer.js';
import type { Selection } from '../selection/selection.js';
import { frameAddressesOf } from './frame-addresses.js';

/** Asks for each frame object, used or not, in the source's order, and for the prologue that debuggers know best. */
export function keepWholeFrame(selection: Selection<MachineInstruction>): void {
  selection.frame.needsFramePointer = true;
  for (const address of frameAddressesOf(selection.lowered.ssa)) selection.frameObjectOf(address);
}
