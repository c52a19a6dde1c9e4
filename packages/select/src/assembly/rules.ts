/** All that a target says of inline assembly. `select-assembly.ts` makes one instruction of the Problem from it. */
import type { ModuleAssembly } from '@placement/assembly';
import type { ClassId, Constraint, RegisterId, ValueId } from '@placement/contracts';
import type { AssemblyCode, Constant, FunctionHeader, SsaOperand, Type } from '@placement/ir';
import type { LoweredFunction } from '@placement/lowering';
import type { Argument, Line, Opcode } from '@placement/machine-ir';

/** Where a code puts an operand. If `classId` is not that of the operand's type, its bits are moved across. */
export type AssemblyPlace =
  | { readonly kind: 'register'; readonly classId: ClassId; readonly constraint: Constraint; readonly detail: number }
  /** A register that no value gets. `move` copies the value to it before the text, or from it afterwards. */
  | { readonly kind: 'reserved'; readonly classId: ClassId; readonly register: RegisterId; readonly move: Opcode }
  | { readonly kind: 'memory' }
  /** A pointer that is spelt as the memory that it points to. */
  | { readonly kind: 'address' }
  /** The value is in a register or a slot, and `surround` carries it to or from where the text has it, as the flags. */
  | { readonly kind: 'carried'; readonly constraint: Constraint };

/** What a name in the clobber list of inline assembly stands for. */
export type AssemblyClobber =
  | { readonly kind: 'register'; readonly classId: ClassId; readonly register: RegisterId }
  /** No value gets it, but the frame may have to save it: it joins the frame's `writtenByAssembly`. */
  | { readonly kind: 'reserved'; readonly register: RegisterId }
  | { readonly kind: 'untracked' };

/** The statement of inline assembly that a rule is asked about, and what lies around it. */
export interface AssemblyContext {
  readonly assembly: ModuleAssembly;
  readonly header: FunctionHeader;
  readonly lowered: LoweredFunction;
  readonly code: AssemblyCode;
}

/** An operand as it was chosen. A tied input has the code of its output. */
export interface ChosenOperand {
  readonly code: string;
  /** Undefined for a constant. */
  readonly place: AssemblyPlace | undefined;
  /** `ptr` for memory. */
  readonly type: Type;
  /** As a line names it. Of a reserved place, it is the register. */
  readonly argument: Argument;
}

/** What a target adds on either side of a statement of inline assembly. */
export interface Surroundings {
  readonly before?: readonly Line[];
  readonly after?: readonly Line[];
  /** Text to stand right before and right after the statement's own, as to switch the assembler's syntax. */
  readonly brackets?: readonly [string, string];
  /** By operand: the text that stands for one that is carried. */
  readonly spellings?: readonly (string | undefined)[];
}

/**
 * What a target's constraint codes, modifiers and register names mean in inline assembly. `Host` is the `Selection`.
 */
export interface AssemblyRules<Host> {
  /** A constant as the text takes it under this code. Undefined if the code allows no such constant. */
  constantOf(code: string, constant: Constant, context: AssemblyContext): Argument | undefined;
  /** `constant` for a code that allows only constants. Undefined for one that is unknown, or can't hold the type. */
  placeOf(code: string, type: Type, context: AssemblyContext, operand: number): AssemblyPlace | 'constant' | undefined;
  /** It is not asked about `memory` and `cc`. Undefined for a name that is unknown. */
  clobberOf(name: string, context: AssemblyContext): AssemblyClobber | undefined;
  /** The fewest that the function's Machine may have. A target gives it if memory in the frame takes no register. */
  registerCount?(classId: ClassId, context: AssemblyContext): number;
  /** A value that holds the operand, which may be a constant. */
  valueOf(selection: Host, operand: SsaOperand): ValueId;
  /** The memory that the operand points to. By default its value is the base, and there is no offset. */
  memoryAt?(selection: Host, address: SsaOperand, code: string): Argument;
  /** Lines of the same instruction, on either side of the text. `operands` is parallel to those of the code. */
  surround?(selection: Host, code: AssemblyCode, operands: readonly ChosenOperand[]): Surroundings;
  /** A register, an immediate, a symbol or memory, once it is allocated. Undefined refuses the modifier. */
  spell(argument: Argument, modifier: string, operand: ChosenOperand, code: AssemblyCode): string | undefined;
}
