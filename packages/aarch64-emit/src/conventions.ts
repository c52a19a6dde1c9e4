/** AAPCS64 and its variants: where arguments travel, and what a callee keeps. Results travel alike under all. */
import type { RegisterId } from '@placement/contracts';
import { type Convention as Variant, isFloat, type Passed, type Signature } from '@placement/ir';
import { type ArgumentPlan, type Convention, planArguments } from '@placement/select';
import { vs, xs } from './registers.js';

export const STACK_ALIGN = 16;

export const AAPCS64: Convention = { integer: xs(0, 7), float: vs(0, 7), resultAddress: 8, strictGroups: true };

/** The registers that a plain call keeps come first, so that arguments outlive such calls where they arrive. */
const PRESERVE_NONE: Convention = {
  integer: [...xs(20, 28), ...xs(0, 7), ...xs(10, 14), 9, 15],
  float: AAPCS64.float,
  strictGroups: true,
};

export function planSignature({ parameters, convention, variadic }: Signature): ArgumentPlan {
  if (convention !== 'preserve_none' || variadic) return planArguments(parameters, AAPCS64);
  // Here each integer takes the next register, whatever it is a part of.
  const apart = ({ type, passing }: Passed): Passed =>
    passing.kind === 'group' && !isFloat(type) ? { type, passing: { kind: 'direct' } } : { type, passing };
  return planArguments(parameters.map(apart), PRESERVE_NONE);
}

export interface Kept {
  readonly integer: readonly RegisterId[];
  readonly float: readonly RegisterId[];
  /** How many low bytes of each float register. */
  readonly floatSize: 8 | 16;
}

export function hasConvention(variant: Variant | undefined): boolean {
  return variant !== 'preserve_every';
}

export function keptUnder(variant: Variant | undefined): Kept {
  const plain: Kept = { integer: xs(19, 28), float: vs(8, 15), floatSize: 8 };
  const most = [...xs(9, 15), ...plain.integer];
  if (variant === 'preserve_none') return { integer: [], float: [], floatSize: 8 };
  if (variant === 'preserve_most') return { ...plain, integer: most };
  if (variant === 'preserve_all') return { integer: most, float: vs(8, 31), floatSize: 16 };
  return variant === 'win64' ? { ...plain, integer: xs(18, 28) } : plain;
}
