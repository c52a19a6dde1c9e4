import type { BlockId, EdgeId, OperandId, Problem, ValueId } from '@placement/contracts';
import { NONE, ValueTrait } from '@placement/contracts';
import { mix, Random } from '../random.js';

/** What a run has observed. Runs of a Problem and of its Allocation with one seed take one path. */
export interface Trace {
  /** Each use, in the order of reading. In a Problem that has parts, it stands once for each byte that it reads. */
  readonly operands: OperandId[];
  /** What each of them has read: a hash, 0 for garbage, or -1 for what `undefined` gives, which may be anything. */
  readonly contents: number[];
  /** The first rule that the run has broken, if any. It stops there. */
  fault?: string;
}

export const GARBAGE = 0;
export const ANYTHING = -1;

const LONGEST_PATH = 64;

export interface Visit {
  readonly block: BlockId;
  /** The edge by which the run leaves, or `NONE` at its end. */
  readonly edge: EdgeId;
}

/** A walk from the entry that prefers edges that it hasn't taken. It is cut off if it doesn't end. */
export function randomPath(problem: Problem, seed: number): Visit[] {
  const random = new Random(seed, 'path');
  const taken = new Uint8Array(problem.edgeCount);
  const path: Visit[] = [];
  for (let block = 0; ;) {
    const first = problem.firstEdge(block);
    const count = problem.endEdge(block) - first;
    if (count === 0 || path.length >= Math.max(LONGEST_PATH, 2 * problem.blockCount))
      return [...path, { block, edge: NONE }];
    let edge = first + random.below(count);
    if (taken[edge] === 1) edge = first + random.below(count);
    taken[edge] = 1;
    path.push({ block, edge });
    block = problem.targetOf(edge);
  }
}

function contentOf(first: number, second: number): number {
  return (mix(first, second) >>> 2) + 1;
}

/** Each execution of a def gives new contents, so that no stale copy passes. A rematerialisable one is a constant. */
export function definedContent(problem: Problem, value: ValueId, step: number): number {
  return contentOf(value, problem.valueIs(value, ValueTrait.Rematerialisable) ? NONE : step);
}

/** A reference, after a collector has moved its object. */
export function relocated(content: number, step: number): number {
  return content === GARBAGE || content === ANYTHING ? content : contentOf(content, step);
}

/** Ends a run that has broken a rule. */
export class Violation extends Error {}

export function traceOf(run: (trace: Trace) => void): Trace {
  const trace: Trace = { operands: [], contents: [] };
  try {
    run(trace);
  } catch (error) {
    if (!(error instanceof Violation)) throw error;
    trace.fault = error.message;
  }
  return trace;
}
