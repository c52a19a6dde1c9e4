import { newBytes, newIntegers, newReals, NONE } from '@placement/contracts';
import { Exit, type MachineFunction } from '@placement/machine-ir';
import type { Piece, Pieces } from './pieces.js';

/**
 * Blocks keep the order that lowering gave them. A piece on an edge goes before its target if falling into that saves
 * more jumps than it costs, else after its source if nothing follows from there, and else at the function's end.
 */
export function orderPieces(selected: MachineFunction, pieces: Pieces): Piece[] {
  const fixed: Piece[] = [];
  const floating: Piece[] = [];
  for (let piece = 0; piece < pieces.count; piece++) {
    if (!pieces.isKept(piece)) continue;
    if (pieces.edgeOf(piece) !== NONE || selected.isEdgeBlock[piece]) floating.push(piece);
    else fixed.push(piece);
  }
  if (floating.length === 0) return fixed;

  const leaders = chooseLeaders(selected, pieces, fixed, floating);
  const isWaiting = newBytes(pieces.count);
  for (let index = 0; index < floating.length; index++) {
    if (leaders[pieces.successorOf(floating[index], 0)] !== floating[index]) isWaiting[floating[index]] = 1;
  }
  const order: Piece[] = [];
  for (let index = 0; index < fixed.length; index++) {
    const block = fixed[index];
    const first = leaders[block] === NONE ? block : leaders[block];
    const follower = index === 0 ? NONE : followerOf(pieces, fixed[index - 1], first, isWaiting);
    if (follower !== NONE) {
      order.push(follower);
      isWaiting[follower] = 0;
    }
    if (first !== block) order.push(first);
    order.push(block);
  }
  for (let index = 0; index < floating.length; index++)
    if (isWaiting[floating[index]] === 1) order.push(floating[index]);
  return order;
}

/** A waiting piece that a branch can fall into, if it can't fall into `next`. Else `NONE`. */
function followerOf(pieces: Pieces, block: Piece, next: Piece, isWaiting: Uint8Array): Piece {
  if (pieces.exitOf(block) !== Exit.Branch) return NONE;
  const one = pieces.successorOf(block, 0);
  const other = pieces.successorOf(block, 1);
  if (one === next || other === next) return NONE;
  return isWaiting[one] === 1 ? one : isWaiting[other] === 1 ? other : NONE;
}

/** For each block, the floating piece that stands before it, or `NONE`. */
function chooseLeaders(selected: MachineFunction, pieces: Pieces, fixed: Piece[], floating: Piece[]): Int32Array {
  const previous = newIntegers(pieces.count).fill(NONE);
  for (let index = 1; index < fixed.length; index++) previous[fixed[index]] = fixed[index - 1];
  const leaders = newIntegers(pieces.count).fill(NONE);
  const gains = newReals(pieces.count);
  for (let index = 0; index < floating.length; index++) {
    const piece = floating[index];
    const target = pieces.successorOf(piece, 0);
    if (previous[target] === NONE) continue;
    const from = previous[target];
    const jumpsAdded = jumpsFrom(selected, pieces, from, piece) - jumpsFrom(selected, pieces, from, target);
    const gain = pieces.frequencyOf(piece) - jumpsAdded;
    if (gain <= gains[target]) continue;
    gains[target] = gain;
    leaders[target] = piece;
  }
  return leaders;
}

/** How often the block ends in a plain jump, if `next` follows it. */
function jumpsFrom(selected: MachineFunction, pieces: Pieces, block: Piece, next: Piece): number {
  const exit = pieces.exitOf(block);
  if (exit === Exit.Away || pieces.successorOf(block, 0) === next) return 0;
  if (exit !== Exit.Branch) return pieces.frequencyOf(block);
  if (pieces.successorOf(block, 1) === next) return 0;
  const edge = selected.problem.firstEdge(block);
  return Math.min(selected.edgeFrequencies[edge], selected.edgeFrequencies[edge + 1]);
}
