import * as z from 'zod/mini';
import type { AllocatorInput } from './allocator.js';
import { requireFit } from './columns.js';
import type { InstructionId, ValueId } from './ids.js';
import { type Placement, STACK } from './placement.js';
import type { Problem } from './problem.js';
import { parseContract } from './schema-check.js';

/**
 * From one instruction up to another, a value belongs to a piece. Each piece gets a home of its own. What no cut covers
 * is piece 0, and where cuts overlap, the one that starts first holds.
 */
export interface Cut {
  readonly value: ValueId;
  readonly from: InstructionId;
  /** The first instruction after the stretch. */
  readonly to: InstructionId;
  /** A number from 0, or `STACK` for a piece that must stay out of the registers. */
  readonly piece: number;
}

/** What an allocator is told, and a way to try cuts out. */
export interface SplitInput extends AllocatorInput {
  /** Runs the allocator on these pieces, to see what it makes of them. */
  place(cuts: readonly Cut[]): Placement;
}

/** Decides where to cut live ranges, before the allocator places the pieces. */
export interface SplitMethod {
  readonly name: string;
  /** Is called once for each function. With no cuts, each value stays whole. */
  cut(input: SplitInput): readonly Cut[];
}

const index = z.int().check(z.gte(0));
const cutsSchema = z.array(
  z.strictObject({ value: index, from: index, to: index, piece: z.int().check(z.gte(STACK)) }),
);

/** Throws a `ContractError` unless each cut is well formed, and lies within the Problem. */
export function validateCuts(problem: Problem, cuts: readonly Cut[]): void {
  const stray = parseContract('cuts', cutsSchema, cuts).find(
    ({ value, from, to }) => value >= problem.valueCount || from > to || to > problem.instructionCount,
  );
  requireFit('cuts', stray && `${JSON.stringify(stray)} lies outside the function`);
}
