import { directive, GIVEN } from './opcode.js';

/** The least multiple of `align` that is no less than `size`. */
export function alignUp(size: number, align: number): number {
  return Math.ceil(size / align) * align;
}

/**
 * Pads with instructions that do nothing, to a multiple of 2 to the power of its first argument. If that would take more
 * bytes than its second, it adds none.
 */
export const ALIGN = directive('.p2align {0},,{1}', [GIVEN, GIVEN]);
