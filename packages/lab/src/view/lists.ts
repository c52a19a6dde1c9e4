import type { BlockId, EdgeId, Problem, Weights } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import type { Line } from './picture.js';

/** With commas between. */
export function listed(parts: Line): Line {
  return parts.flatMap((part, index) => (index > 0 ? [', ', part] : [part]));
}

/** The hottest first. */
export function incomingEdges(problem: Problem, frequencies: Weights, block: BlockId): EdgeId[] {
  return between(0, problem.flow.incomingCount(block))
    .map((index) => problem.flow.incomingEdge(block, index))
    .sort((a, b) => frequencies.edgeFrequency(problem, b) - frequencies.edgeFrequency(problem, a));
}

export function figure(value: number): string {
  return String(value < 100 ? Number(value.toPrecision(3)) : Math.round(value));
}
