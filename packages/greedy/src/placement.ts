import {
  instructionAt,
  NONE,
  type Placement,
  type PlacementBuilder,
  placeOutsideRegisters,
} from '@placement/contracts';
import { newIntegers } from '@placement/contracts';
import type { AllocatorInput, InstructionId, Problem, RegisterId, ValueId } from '@placement/contracts';
import { startingHomes } from '@placement/hints';
import type { PartGraph } from './part-graph.js';
import type { Piece } from './piece.js';

/** Each value goes where its bundle does, or, if that has parts, where each of those does. The whole bundles are the first pieces. */
export function placementOf(
  input: AllocatorInput,
  pieces: readonly Piece[],
  wholeCount: number,
  graph: PartGraph,
): Placement {
  const placement = startingHomes(input);
  for (let index = 0; index < wholeCount; index++) {
    const { bundle, register } = pieces[index];
    if (register === NONE) continue;
    for (let member = 0; member < bundle.values.length; member++) placement.setHome(bundle.values[member], register);
  }
  if (graph.partCount > 0) addSegments(placement, input.problem, pieces, graph);
  return placement.build();
}

const UNSEEN = -2;

function addSegments(placement: PlacementBuilder, problem: Problem, pieces: readonly Piece[], graph: PartGraph): void {
  const { owner, from, firstValue, lastValue } = graph;
  const latest = newIntegers(problem.valueCount).fill(UNSEEN);
  const move = (value: ValueId, at: InstructionId, register: RegisterId): void => {
    const place = register === NONE ? placeOutsideRegisters(problem, value) : register;
    placement.addSegment(value, latest[value] === UNSEEN ? 0 : at, place);
    latest[value] = register;
  };
  for (let part = 0; part < graph.partCount; part++) {
    const { register } = pieces[owner[part]];
    if (latest[firstValue[part]] !== register) move(firstValue[part], instructionAt(from[part]), register);
    if (latest[lastValue[part]] !== register) move(lastValue[part], instructionAt(from[part]), register);
  }
}
