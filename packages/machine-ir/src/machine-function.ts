import type { BlockId, EdgeId, InstructionId, Problem } from '@placement/contracts';
import type { FrameRequest } from './frame-request.js';
import type { Line } from './line.js';

/** How a block ends. */
export enum Exit {
  /** By its one edge, with no instruction of the target's. */
  Jump,
  /** By its first edge if the condition holds, and else by its second. */
  Branch,
  /** By the terminator's own doing: a return, a tail call, a trap, or a jump to a computed address. */
  Away,
  /** By its first edge once the terminator has run, unless that takes another: a call that unwinds, or assembly. */
  Onward,
}

/** What a landing pad asks of the personality routine. A type's id is its index in `Handlers.types` plus one. */
export interface LandingPad {
  /** In order: the id of a type to catch, or the ids of those that a filter lets through. */
  readonly clauses: readonly (number | readonly number[])[];
  readonly cleanup: boolean;
}

/** What a function's exception table is made from. */
export interface Handlers {
  /** Their symbols' names. `undefined` takes any exception. */
  readonly types: readonly (string | undefined)[];
  /** By each block that ends in a call, and whose second edge an exception takes. */
  readonly pads: ReadonlyMap<BlockId, LandingPad>;
}

/** A selected function: a Problem, and beside it what each instruction is to the target. The ids are the Problem's. */
export interface MachineFunction {
  readonly problem: Problem;
  /** By instruction: the first of its lines, between which no edit comes. A copy, an `undefined` and a jump have none. */
  readonly lines: readonly (Line | undefined)[];
  /** If not, nothing is repeated or joined, since a debugger may stop between any two statements. */
  readonly isOptimised: boolean;
  /** Whether each block, edge and return from a call gets a `COUNT` line. Only for a function that isn't optimised. */
  readonly marksCounts?: boolean;
  readonly frame: FrameRequest;
  readonly exits: readonly Exit[];
  /** By block: whether it was added on an edge, and so has no place of its own in the order. */
  readonly isEdgeBlock: readonly boolean[];
  /** The blocks whose jumps stay even if they lead just onwards: a `break` needs an instruction for a breakpoint. */
  readonly keptJumps: ReadonlySet<BlockId> | undefined;
  readonly edgeFrequencies: readonly number[];
  readonly jumpTables: readonly { readonly symbol: string; readonly edges: readonly EdgeId[] }[];
  /** The blocks whose addresses are taken, by their names. */
  readonly landings: ReadonlyMap<string, BlockId>;
  /** Whether each place that an indirect jump reaches must start with the target's `landingMark`. */
  readonly marksTargets: boolean;
  /** Undefined if no call unwinds to it. */
  readonly handlers: Handlers | undefined;
  /** The instructions that hold inline assembly. */
  readonly assemblies: readonly InstructionId[];
}
