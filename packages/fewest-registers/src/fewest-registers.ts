/**
 * Uses as few registers of each class as it can, from the start of its order, and then as few moves. It tries up to three
 * colourings, each of which may cost more moves than the last, and stops at the first that needs no more registers than
 * there are values live at once.
 */
import { type Allocator, type AllocatorInput, instructionAt, NONE, type Placement } from '@placement/contracts';
import { PlacementBuilder, STACK, type ValueId } from '@placement/contracts';
import { colourBundles } from './colour-bundles.js';
import { placeConstants } from './constants.js';
import { isColoured } from './equal-values.js';
import { cutAtBlocks } from './lives.js';
import { recolourPieces, recolourValues } from './recolour.js';
import { type Colouring, prepareTask, type Task } from './task.js';

/** Pieces grow with the blocks times the values that are live, so these limits keep the time linear. */
const PIECES_FOR_EACH_INSTRUCTION = 32;
const PIECES_FOR_ANY_FUNCTION = 100_000;

export const fewestRegisters: Allocator = {
  name: 'fewest-registers',
  wantsSsa: true,
  place(input: AllocatorInput): Placement {
    const task = prepareTask(input);
    const colouring = bestColouring(task);
    const homes = new PlacementBuilder(input.problem);
    for (let value = 0; value < input.problem.valueCount; value++) {
      if (isColoured(input, value)) follow(task, colouring, value, homes);
    }
    placeConstants(task, colouring, homes);
    return homes.build();
  },
};

function bestColouring(task: Task): Colouring {
  const { problem, noteFallback } = task.input;
  const excessOf = ({ registers }: Colouring): number => task.budget.excessOf(registers);
  const better = (one: Colouring, other: Colouring): Colouring => (excessOf(other) < excessOf(one) ? other : one);
  const plan = colourBundles(task);
  if (excessOf(plan) === 0) return plan;
  const whole = better(plan, recolourValues(task, plan));
  // Nothing can move on a sealed edge.
  const hasSealedEdge = problem.columns.edgeTarget.some((_, edge) => problem.flow.isSealed(edge));
  if (excessOf(whole) === 0 || hasSealedEdge) return whole;
  const most = PIECES_FOR_ANY_FUNCTION + PIECES_FOR_EACH_INSTRUCTION * problem.instructionCount;
  const pieces = cutAtBlocks(problem, task.lives, most);
  if (pieces === undefined) {
    noteFallback?.('too many values live in too many blocks, so each keeps one register throughout');
    return whole;
  }
  const cut = recolourPieces(task, whole, pieces);
  // Where the Machine is too small for either, pieces would only add spills.
  return cut.registers.includes(NONE) ? whole : better(whole, cut);
}

/** The value goes wherever its leader is. */
function follow(
  { input, leaders }: Task,
  { lives, registers }: Colouring,
  value: ValueId,
  homes: PlacementBuilder,
): void {
  const { liveness } = input;
  const leader = leaders[value];
  let latest: number | undefined;
  for (let range = liveness.firstRange(value); range < liveness.endRange(value); range++) {
    let run = lives.rangeReaching(leader, liveness.from(range));
    for (; run < lives.endRange(leader) && lives.from(run) < liveness.to(range); run++) {
      const place = registers[run] === NONE ? STACK : registers[run];
      if (place !== latest) homes.addSegment(value, latest === undefined ? 0 : instructionAt(lives.from(run)), place);
      latest = place;
    }
  }
}
