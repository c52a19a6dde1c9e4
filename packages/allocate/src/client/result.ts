import type { AllocationFailure } from '@placement/contracts';
import type { Location, RegisterLocation, SlotLocation, SpillSlots } from './location.js';

/** In `origins`, marks an instruction that the allocator made. */
export const INSERTED = -1;

/** A block that holds the edits of a critical edge, and ends in a jump. */
export interface EdgeBlock {
  /** Its index, as `retarget` was told. It counts on from the original blocks. */
  readonly block: number;
  readonly start: number;
  readonly source: number;
  /** Which of the source's successors it stands before. */
  readonly successor: number;
  readonly target: number;
}

/** Where a collector finds the live references at one safepoint. */
export interface StackMap {
  /** The safepoint's index among the original instructions. */
  readonly origin: number;
  /** Each holds a live reference. Later uses read what the collector writes there. */
  readonly slots: readonly SlotLocation[];
  /** Likewise. There are none unless the instruction has `safepoint: 'registers'`. */
  readonly registers: readonly RegisterLocation[];
}

/** The value is there when each new instruction from `from` up to `to` starts. */
export interface ValueRange {
  readonly from: number;
  readonly to: number;
  readonly location: Location;
}

/**
 * The function in the client's instructions, with its moves, spills and reloads in place. An original instruction's
 * index counts through all the blocks, in their order.
 */
export interface AllocatedCode<Instruction, Value> {
  readonly ok: true;
  /** The original blocks in their order, and then the edge blocks. An unreachable block is left empty. */
  readonly instructions: readonly Instruction[];
  /** For each of `instructions`, the index of its original, or `INSERTED`. */
  readonly origins: readonly number[];
  /** For each block, edge blocks too, its start in `instructions`. */
  readonly blockStarts: readonly number[];
  readonly edgeBlocks: readonly EdgeBlock[];
  /** For each original instruction, where the value of each of its operands is. */
  readonly operandLocations: readonly (readonly Location[])[];
  /** The names of the registers that the code writes, or that overlap one, but for those that only its calls destroy. */
  readonly clobbered: readonly string[];
  readonly slots: SpillSlots;
  /** On request, one for each reachable safepoint. */
  readonly stackMaps: readonly StackMap[];
  /** For each of `stackMaps`, its safepoint's index in `instructions`. */
  readonly safepoints: readonly number[];
  /** On request. */
  readonly valueRanges: ReadonlyMap<Value, readonly ValueRange[]>;
  /** On request: for each block, lines that say what was done in it. */
  readonly annotations: readonly (readonly string[])[];
}

/** Why a function could not be allocated, and at which instruction. */
export interface FailedAllocation<Instruction> {
  readonly ok: false;
  /** `rejected` means that the allocator is at fault. */
  readonly kind: AllocationFailure;
  readonly instruction: Instruction | undefined;
  /** That instruction's index. */
  readonly origin: number | undefined;
  /** The reason alone, without the function and the instruction. */
  readonly cause: string;
  /** The function, the instruction and the cause, in one line. */
  readonly message: string;
}

/** What `allocateRegisters` gives. `ok` tells the code from a failure. */
export type AllocationResult<Instruction, Value> = AllocatedCode<Instruction, Value> | FailedAllocation<Instruction>;
