/** What lies between a function's text and its Problem, and lets an Allocation be written back. */
import { InstructionTrait, NONE, type OperandId, type Problem, type ValueId } from '@placement/contracts';
import type { FunctionText } from '../mir/function-text.js';
import type { Instruction, RegisterOperand } from '../mir/instruction.js';
import type { Bank, Fold, FunctionTraits } from '../targets/facts.js';
import type { Register, VirtualClass } from '../targets/register-file.js';
import type { FunctionMachine } from './function-machine.js';
import type { Stretch } from './stretches.js';

export interface Value {
  readonly name: string;
  readonly bank: Bank;
  size: number;
  defCount: number;
  /** The step that can be repeated to make it, if that is its only def. */
  maker: Step | undefined;
  readonly isMemoryBound?: boolean;
}

/** All that one step does with one register, virtual or physical. It makes up to two operands of the Problem. */
export interface Access {
  readonly operands: RegisterOperand[];
  /** One of these two is there, unless the step stands for no instruction. */
  readonly virtual: VirtualClass | undefined;
  readonly physical: Register | undefined;
  /** Each may be `NONE`. For a virtual register they are otherwise the same, and tied. */
  read: ValueId;
  written: ValueId;
  isEarly: boolean;
  fold: Fold | undefined;
  use: OperandId;
  def: OperandId;
}

/**
 * - `entry` defines the registers in which parameters arrive.
 * - `copy` and `undefined` are the contracts' own.
 * - `resize` is a copy between values of different sizes: a tie that needs no code.
 */
export type StepKind = 'entry' | 'plain' | 'copy' | 'resize' | 'undefined' | 'terminator';

/** One instruction of the Problem. */
export interface Step {
  kind: StepKind;
  readonly instructions: readonly Instruction[];
  /** The debug instructions that stand before it. */
  readonly debug: readonly Instruction[];
  readonly accesses: Access[];
  readonly clobbers: Register[];
  traits: InstructionTrait;
  /** The register mask, if it has one. */
  mask: string;
}

export interface Plan {
  readonly text: FunctionText;
  readonly traits: FunctionTraits;
  readonly registers: FunctionMachine;
  readonly stretches: readonly Stretch[];
  /** By instruction of the Problem. */
  readonly steps: readonly Step[];
  readonly values: readonly Value[];
  /** By binding of the Problem. */
  readonly bindings: readonly Instruction[];
  readonly problem: Problem;
}

export function newAccess(read: ValueId, written: ValueId, virtual?: VirtualClass, physical?: Register): Access {
  return { operands: [], virtual, physical, read, written, isEarly: false, fold: undefined, use: NONE, def: NONE };
}

export function newStep(
  kind: StepKind,
  accesses: Access[],
  instructions: readonly Instruction[] = [],
  debug: readonly Instruction[] = [],
): Step {
  return { kind, instructions, debug, accesses, clobbers: [], traits: InstructionTrait.None, mask: '' };
}
