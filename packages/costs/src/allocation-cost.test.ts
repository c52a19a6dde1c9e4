import { Allocation, NOWHERE, parseProblem, slotLocation, Weights } from '@placement/contracts';
import { allocationCost } from './index.js';

test('each edit, slot operand and save is priced as often as it runs', () => {
  const { machine, problems } = parseProblem(`
    machine tiny { class int(r0, r1) saved(r1) }
    %x = load; jump -> next
    next: print %x:any; guard %x:state; return`);
  const slot = slotLocation(0);
  const allocation = new Allocation({
    operandLocation: Int32Array.of(0, slot, slot),
    instructionSwapped: new Int32Array(5),
    // A spill after the load, a reload and a remat before the print, and a move on the edge.
    gapEditStart: Int32Array.of(0, 0, 1, 1, 1, 3, 3, 3, 3, 3, 3, 4),
    editValue: new Int32Array(4),
    editFrom: Int32Array.of(0, slot, NOWHERE, 0),
    editTo: Int32Array.of(slot, 0, 0, 1),
    slotSize: Int32Array.of(8),
    slotFrameObject: Int32Array.of(-1),
    instructionMapStart: new Int32Array(6),
    mapSlot: new Int32Array(0),
    clobbered: Int32Array.of(0, 1),
  });
  const weights = new Weights({
    valueWeight: new Float64Array(1),
    blockLoopDepth: new Int32Array(2),
    blockFrequency: Float64Array.of(1, 100),
  });
  const cost = 4 + 2 + 1 + 100 * (2 + 1 + 1);
  expect(allocationCost(machine, problems[0], allocation, weights)).toEqual({ slotOperands: 1, saves: 1, cost });
});
