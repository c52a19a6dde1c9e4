import { type BlockId, type EdgeId, type InstructionId, type Location, NONE } from '@placement/contracts';
import type { OperandId, Problem, RegisterId, ValueId } from '@placement/contracts';

/** A value that a landing may have to fetch from elsewhere than its place. */
export interface Arrival {
  readonly value: ValueId;
  /** Among the block's parameters, or `NONE`. */
  readonly index: number;
  /** Where each edge leaves it. */
  location: Location;
  /** Whether a sealed edge gives it new contents, which its slot then lacks. */
  isNew: boolean;
}

/** A block that sealed edges lead to. Its values that have no arrival are in their places. */
export interface Landing {
  readonly block: BlockId;
  readonly sealed: readonly EdgeId[];
  readonly arrivals: Map<ValueId, Arrival>;
}

/** What is settled beforehand for a terminator with sealed edges. */
export interface Departure {
  readonly isSwapped: boolean;
  /** By governing operand, for those that are not in memory. */
  readonly chosen: ReadonlyMap<OperandId, RegisterId>;
  /** For the defs in memory that a landing reads. */
  readonly defSlots: ReadonlyMap<OperandId, Location>;
  /** The chosen registers that displace a live value. */
  readonly borrowed: readonly RegisterId[];
  /** The moves that go before it, for the landings' sake. */
  readonly handOvers: { readonly value: ValueId; readonly to: Location }[];
  /** The registers that those fill. There may be thousands more to slots. */
  readonly carried: Map<RegisterId, ValueId>;
}

export function terminatorBefore(problem: Problem, edge: EdgeId): InstructionId {
  return problem.terminatorOf(problem.flow.sourceOf(edge));
}

/** The value that an edge gives to an arrival. */
export function sourceOn(problem: Problem, edge: EdgeId, { value, index }: Arrival): ValueId {
  return index === NONE ? value : problem.argumentOf(edge, index);
}

/** The terminator's def of that value, or `NONE`. */
export function defOn(problem: Problem, edge: EdgeId, arrival: Arrival): OperandId {
  return problem.defOf(terminatorBefore(problem, edge), sourceOn(problem, edge, arrival));
}
