import type { Machine } from '@placement/contracts';
import type { AllocateOptions } from '../options.js';
import type { Location, RegisterLocation, SlotLocation } from './location.js';

/**
 * Where an operand may be. `tied` gives the position, among the instruction's operands, of the use whose place a def
 * takes. One object may have several of `fixed`, `subset` and `tied`, and then all of them hold.
 */
export type OperandConstraint =
  | 'reg'
  | 'any'
  | 'stack'
  | 'state'
  | { readonly fixed: string }
  | { readonly subset: string }
  | { readonly tied: number };

export interface Operand<Value> {
  readonly role: 'use' | 'lateUse' | 'def' | 'earlyDef';
  readonly value: Value;
  /** By default `reg`, or `any` in a copy or an `undefined`. */
  readonly constraint?: OperandConstraint;
}

const operandOf =
  (role: Operand<unknown>['role']) =>
  <Value>(value: Value, constraint?: OperandConstraint): Operand<Value> => ({ role, value, constraint });

/** Read before the instruction writes anything. */
export const use = operandOf('use');
/** Read after the instruction's defs and clobbers, so it shares a register with none of them. */
export const lateUse = operandOf('lateUse');
/** Written after the uses are read, so it may take the register of one. */
export const def = operandOf('def');
/** Written before the uses are read, so it shares a register with none of them. */
export const earlyDef = operandOf('earlyDef');

export interface InstructionDescription<Value> {
  readonly operands?: readonly Operand<Value>[];
  readonly clobbers?: readonly string[];
  /** It destroys all but the Machine's callee-saved registers. */
  readonly call?: boolean;
  /** It loads argument registers. */
  readonly argumentPoint?: boolean;
  /** A collector may run in it. */
  readonly safepoint?: boolean;
  /** A parallel copy: its operands are pairs of a def and a use. Moves take its place, where any are needed. */
  readonly copy?: boolean;
  /** It defines values whose contents don't matter, and is left out. */
  readonly undefined?: boolean;
  /** Its first two uses may exchange their values. */
  readonly commutes?: boolean;
  /** How many operands may be in memory. By default there is no limit. */
  readonly memoryLimit?: number;
  /** What errors and annotations call it. */
  readonly name?: string;
}

export interface ValueDescription {
  /** By default the Machine's first. */
  readonly class?: string;
  /** In bytes. By default the class's. */
  readonly size?: number;
  /** A collector must find it at each safepoint. */
  readonly reference?: boolean;
  /** Its one def has no other operand, and `remat` can repeat it into any register. */
  readonly rematerialisable?: boolean;
  /** It stays in a slot of its own. */
  readonly memoryBound?: boolean;
  /** What errors and annotations call it. By default the value itself, if it is a string or a number. */
  readonly name?: string;
}

/** A block's index, with arguments if it has parameters. */
export type Successor<Value> = number | { readonly block: number; readonly arguments: readonly Value[] };

export interface Block<Instruction, Value> {
  readonly parameters?: readonly Value[];
  /** The last is the terminator. Nothing falls through. */
  readonly instructions: readonly Instruction[];
  readonly successors?: readonly Successor<Value>[];
  /** How often it runs. If any block has one, the default is 1. */
  readonly frequency?: number;
}

/** How to read and make the client's instructions. A value is anything that can be the key of a Map. */
export interface InstructionSet<Instruction, Value> {
  describe(instruction: Instruction): InstructionDescription<Value>;
  describeValue?(value: Value): ValueDescription;
  /**
   * Gives the instruction with a location for each operand, by position. Where inputs that commute have changed places,
   * so have their locations.
   */
  assign(instruction: Instruction, locations: readonly Location[]): Instruction;
  /** `size` is how many bytes must be moved. */
  move(to: RegisterLocation, from: RegisterLocation, size: number): Instruction;
  spill(to: SlotLocation, from: RegisterLocation, size: number): Instruction;
  reload(to: RegisterLocation, from: SlotLocation, size: number): Instruction;
  /** Repeats the def of a rematerialisable value. By default, `assign` is given that def again. */
  remat?(to: RegisterLocation, definition: Instruction): Instruction;
  jump(block: number): Instruction;
  /** Gives the terminator, already assigned, with its successor of this index changed to another block. */
  retarget(terminator: Instruction, successor: number, block: number): Instruction;
}

export interface AllocationRequest<Instruction, Value> extends AllocateOptions {
  readonly machine: Machine;
  /** The first is the entry. */
  readonly blocks: readonly Block<Instruction, Value>[];
  readonly instructionSet: InstructionSet<Instruction, Value>;
  /** What errors call the function. */
  readonly name?: string;
  /** The parts of the result that are made only on request. */
  readonly stackMaps?: boolean;
  readonly valueRanges?: boolean;
  readonly annotations?: boolean;
}
