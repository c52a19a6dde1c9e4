import type { Machine } from '@placement/contracts';
import type { AllocateOptions } from '../options.js';
import type { Location, RegisterLocation, SlotLocation } from './location.js';

/** The register of a narrower class that starts so many bytes into a value's own. */
export interface PartOfValue {
  readonly class: string;
  readonly offset: number;
}

/** An operand's constraints, all of which hold. Unless they say otherwise, the operand is in a register. */
export interface ConstraintFields {
  /** A register. If it is reserved, the value only names it, and each of its operands must say so. */
  readonly fixed?: string;
  readonly subset?: string;
  /** The position, among the instruction's operands, of the use whose place a def takes. */
  readonly tied?: number;
  /** What a string would say, for use beside `part` or `successor`. */
  readonly where?: NamedConstraint;
  /** The operand reads or writes only this, and is given its location. `fixed` and `subset` speak of the whole value. */
  readonly part?: PartOfValue;
  /** False for a def of a part that leaves the rest undefined, as a value's first def must. */
  readonly keepsRest?: boolean;
  /** For a terminator's def: the index of the only successor for which it is defined. */
  readonly successor?: number;
  /** For a def: the value arrives on the stack at this offset, in bytes, and has its slot there. */
  readonly stackArgument?: number;
}

/** In a register; in a register or a slot; in a slot; or, for a use, wherever the value is, with no reload. */
export type NamedConstraint = 'reg' | 'any' | 'stack' | 'state';

/** Where an operand may be. */
export type OperandConstraint = NamedConstraint | ConstraintFields;

/** The class of the register that a group fills, and which of its members this is, from 0. */
export interface Membership {
  readonly class: string;
  readonly index: number;
}

/** A value that an instruction reads or writes. `use`, `lateUse`, `def` and `earlyDef` make them. */
export interface Operand<Value> {
  readonly role: 'use' | 'lateUse' | 'def' | 'earlyDef';
  readonly value: Value;
  /** By default `reg`, or `any` in a copy or an `undefined`. */
  readonly constraint?: OperandConstraint;
  /** What `group` sets. */
  readonly group?: Membership;
}

const operandOf =
  (role: Operand<unknown>['role']) =>
  <Value>(value: Value, constraint?: OperandConstraint): Operand<Value> => ({ role, value, constraint });

/** An operand that is read before the instruction writes anything. */
export const use = operandOf('use');
/** An operand that is read after the instruction's defs and clobbers, so it shares a register with none of them. */
export const lateUse = operandOf('lateUse');
/** An operand that is written after the uses are read, so it may take the register of one. */
export const def = operandOf('def');
/** An operand that is written before the uses are read, so it shares a register with none of them. */
export const earlyDef = operandOf('earlyDef');

/** Operands that must lie side by side in one register of a wider class. Spread them among the instruction's others. */
export function group<Value>(className: string, members: readonly Operand<Value>[]): Operand<Value>[] {
  return members.map((member, index) => ({ ...member, group: { class: className, index } }));
}

/** All that the allocator knows of one of the client's instructions. */
export interface InstructionDescription<Value> {
  /** `assign` is given their locations in this order. */
  readonly operands?: readonly Operand<Value>[];
  /** The names of the registers that it overwrites, beside its defs. */
  readonly clobbers?: readonly string[];
  /** It destroys all but the Machine's callee-saved registers. */
  readonly call?: boolean;
  /** It loads argument registers. */
  readonly argumentPoint?: boolean;
  /** A collector may run in it. With `'registers'`, it can update references in registers as well as in slots. */
  readonly safepoint?: boolean | 'registers';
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

/** How a value differs from an ordinary one that fills a register of the first class. */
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
export type Successor<Value> =
  | number
  | {
      readonly block: number;
      readonly arguments?: readonly Value[];
      /** No block is added on this edge, so `retarget` is never called for it. */
      readonly unsplittable?: boolean;
    };

/** A basic block of the client's own instructions. */
export interface Block<Instruction, Value> {
  /** They take the place of phis: each edge that leads here gives an argument for each. */
  readonly parameters?: readonly Value[];
  /** The last is the terminator. Nothing falls through. */
  readonly instructions: readonly Instruction[];
  readonly successors?: readonly Successor<Value>[];
  /** How often it runs. If any block has one, the default is 1. */
  readonly frequency?: number;
}

/** How to read and make the client's instructions. A value is anything that can be the key of a Map. */
export interface InstructionSet<Instruction, Value> {
  /** Says what the instruction reads, writes and destroys. */
  describe(instruction: Instruction): InstructionDescription<Value>;
  describeValue?(value: Value): ValueDescription;
  /**
   * Gives the instruction with a location for each operand, by position. Where inputs that commute have changed places,
   * so have their locations.
   */
  assign(instruction: Instruction, locations: readonly Location[]): Instruction;
  /** `size` is how many bytes must be moved. The two registers are of one class, and don't overlap. */
  move(to: RegisterLocation, from: RegisterLocation, size: number): Instruction;
  /** Makes a store of `size` bytes from a register to a slot. */
  spill(to: SlotLocation, from: RegisterLocation, size: number): Instruction;
  /** Makes a load of `size` bytes from a slot to a register. */
  reload(to: RegisterLocation, from: SlotLocation, size: number): Instruction;
  /** Repeats the def of a rematerialisable value. By default, `assign` is given that def again. */
  remat?(to: RegisterLocation, definition: Instruction): Instruction;
  /** Makes the terminator of a block that is added on an edge. */
  jump(block: number): Instruction;
  /** Gives the terminator, already assigned, with its successor of this index changed to another block. */
  retarget(terminator: Instruction, successor: number, block: number): Instruction;
}

/** One function for `allocateRegisters`, with the Machine, the allocator, and the way to read its instructions. */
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
