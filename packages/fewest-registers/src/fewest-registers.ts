/**
 * Uses as few registers of each class as it can, from the start of its order, and then as few moves. It tries up to four
 * colourings, each of which may cost more moves than the last, and stops at the first that needs no more registers than
 * there are values live at once.
 */
import { type Allocator, type AllocatorInput, instructionAt, NONE, type Placement } from '@placement/contracts';
import { PlacementBuilder, STACK, type ValueId } from '@placement/contracts';
import { colourBundles } from './colour-bundles.js';
import { placeConstants } from './constants.js';
import { isColoured } from './equal-values.js';
import { countMoves, findPieces, type Pieces } from './pieces.js';
import { recolourPieces, recolourValues, recolourWebs } from './recolour.js';
import { type Colouring, prepareTask, type Task } from './task.js';

/** Pieces grow with the blocks times the values that are live, so these limits keep the time linear. */
const PIECES_FOR_EACH_INSTRUCTION = 32;
const PIECES_FOR_ANY_FUNCTION = 100_000;
/** The last register is not worth code that is mostly moves. */
const MOVES_FOR_EACH_INSTRUCTION = 1 / 8;
const MOVES_FOR_ANY_FUNCTION = 16;

/**
 * An allocator that uses as few registers of each class as it can, from the start of its order, and then as few moves.
 */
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
  // Where the Machine is too small for both, cutting values would only add spills.
  const better = (one: Colouring, other: Colouring): Colouring =>
    excessOf(other) < excessOf(one) && !other.registers.includes(NONE) ? other : one;
  const plan = colourBundles(task);
  if (excessOf(plan) === 0) return plan;
  const whole = better(plan, recolourValues(task, plan));
  if (excessOf(whole) === 0) return whole;
  const pieces = findPieces(task, PIECES_FOR_ANY_FUNCTION + PIECES_FOR_EACH_INSTRUCTION * problem.instructionCount);
  if (pieces === undefined) {
    noteFallback?.('too many values live in too many blocks, so each keeps one register throughout');
    return whole;
  }
  const webs = recolourWebs(task, pieces);
  const best = better(whole, webs);
  // Nothing can move on a sealed edge.
  const hasSealedEdge = problem.columns.edgeTarget.some((_, edge) => problem.flow.isSealed(edge));
  if (excessOf(best) === 0 || hasSealedEdge) return best;
  const cut = recolourPieces(task, pieces, inPieces(best, pieces));
  const mostMoves = MOVES_FOR_ANY_FUNCTION + MOVES_FOR_EACH_INSTRUCTION * problem.instructionCount;
  if (better(best, cut) === best) return best;
  if (countMoves(pieces, cut.registers) <= mostMoves) return cut;
  noteFallback?.('fewer registers would take too many moves');
  return best;
}

function inPieces({ lives, registers }: Colouring, pieces: Pieces): Colouring {
  const registerOf = (value: ValueId, piece: number): number =>
    registers[lives.rangeAt(value, pieces.lives.from(piece))];
  return { lives: pieces.lives, registers: pieces.owners.map(registerOf) };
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
