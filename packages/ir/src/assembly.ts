/** Inline assembly, in no instruction set's terms: a target says what each code, modifier and register's name means. */

/** An operand of inline assembly, in no instruction set's terms: the target says what each code means. */
export interface AssemblyOperand {
  readonly direction: 'in' | 'out';
  /**
   * Where it may be, as the C compilers spell it, one code an entry: `r`, `m`, `i`, `Upl`, a register as `{rax}`, or a
   * condition of the flags as `{@ccz}`. Any of them will do. A tied input has none.
   */
  readonly codes: readonly string[];
  /** An output that is written before the last input is read, so it shares a place with none but one tied to it. */
  readonly early?: boolean;
  /** An input that arrives in the place of the direct output at this index of `operands`. Their types may differ. */
  readonly tie?: number;
  /** The operand is the memory that its argument, a `ptr`, points to. */
  readonly indirect?: boolean;
}

/** A piece of an assembly template: text, or a hole. A modifier is empty, or says how to spell it, as `w` does. */
export type AssemblyPiece =
  | string
  /** An index into `operands`. */
  | { readonly kind: 'operand'; readonly index: number; readonly modifier: string }
  /** An index into the terminator's `targets`. */
  | { readonly kind: 'label'; readonly index: number; readonly modifier: string }
  /** A number that is this statement's alone in the module. */
  | { readonly kind: 'unique' };

/**
 * A statement of inline assembly. Each direct output takes the statement's next result, and each other operand its next
 * argument.
 */
export interface AssemblyCode {
  /** Joined, they go to the assembler as they are. */
  readonly pieces: readonly AssemblyPiece[];
  readonly operands: readonly AssemblyOperand[];
  /** What else it changes: `memory`, `cc`, or a register's name, with no braces. */
  readonly clobbers: readonly string[];
  /** It runs even if its results are unused, and keeps its order among other effects. */
  readonly volatile: boolean;
  /** The name of a syntax other than the target's usual one: `intel`. */
  readonly dialect?: string;
  /** It may make a call or push, so it needs the stack that a call does: aligned, and with no red zone. */
  readonly alignStack?: boolean;
}

/** Whether the operand is a direct output. Each other one takes an argument. */
export function takesResult({ direction, indirect }: AssemblyOperand): boolean {
  return direction === 'out' && indirect !== true;
}

/** Whether it only computes its results from its arguments. */
export function isPureAssembly({ volatile, clobbers, operands }: AssemblyCode): boolean {
  return (
    !volatile &&
    !clobbers.includes('memory') &&
    operands.some(takesResult) &&
    !operands.some((operand) => operand.indirect)
  );
}
