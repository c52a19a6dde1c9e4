import type { StructType } from './structs.js';
import type { Type } from './types.js';

/** How the C ABI carries one parameter or result. */
export type Passing =
  /** In the next register of its class, or else on the stack. */
  | { readonly kind: 'direct' }
  /** The same, widened to 32 bits by whoever sends it. */
  | { readonly kind: 'extended'; readonly signed: boolean }
  /**
   * This parameter and the `count - 1` direct ones after it are the parts of one aggregate. They take consecutive
   * registers, or all lie packed on the stack at `align`.
   */
  | { readonly kind: 'group'; readonly count: number; readonly align: number }
  /** A pointer to `size` bytes, which the call copies into the stack arguments. The callee gets the copy's address. */
  | { readonly kind: 'stackCopy'; readonly size: number; readonly align: number }
  /** A pointer to where the callee writes its result. */
  | { readonly kind: 'resultAddress' }
  /** A pointer to a struct that travels by value, as the target's C does it. The receiver gets a pointer to a copy. */
  | { readonly kind: 'byValue'; readonly struct: StructType };

/** A parameter or a result: its type, and how the ABI carries it. */
export interface Passed {
  readonly type: Type;
  readonly passing: Passing;
}

/**
 * Other ways to call than the target's C. The callee keeps other registers under the first three, as under LLVM's
 * conventions of those names, and under `preserve_every` each one that holds no result. `win64` is Microsoft's.
 */
export const CONVENTIONS = ['preserve_none', 'preserve_most', 'preserve_all', 'preserve_every', 'win64'] as const;
/** One of `CONVENTIONS`. A signature with none follows the target's C. */
export type Convention = (typeof CONVENTIONS)[number];

/** What a caller and its callee must agree on. */
export interface Signature {
  /** At a variadic call, this lists the extra arguments too. */
  readonly parameters: readonly Passed[];
  /** Several results come back as the fields of a small C struct do: each in the next result register of its class. */
  readonly results: readonly Passed[];
  readonly variadic: boolean;
  /** A target refuses one that it lacks. */
  readonly convention?: Convention;
}

/** A parameter or a result that travels as it is, in the next register of its class or on the stack. */
export function direct(type: Type): Passed {
  return { type, passing: { kind: 'direct' } };
}

/** A parameter or a result that is this struct, by value. */
export function byValue(struct: StructType): Passed {
  return { type: 'ptr', passing: { kind: 'byValue', struct } };
}
