/** Instructions that join all the lanes of a register. */
import { NONE } from '@placement/contracts';
import type { SsaOperand, StepId } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { half, whole } from '../../opcodes/vector/lanes.js';
import { ACROSS, BINARY } from '../../opcodes/vector/table.js';
import { emitExtract } from './lanes.js';
import { computed, constantBits, madeBy, registerFor } from './operands.js';

// Two lanes have no instruction across them, but the one that works on pairs serves.
// prettier-ignore
export const REDUCTIONS = {
  reduce_add: ['addv', 'addp'],
  reduce_smin: ['sminv', 'sminp'], reduce_smax: ['smaxv', 'smaxp'],
  reduce_umin: ['uminv', 'uminp'], reduce_umax: ['umaxv', 'umaxp'],
  reduce_fmin: ['fminnmv', 'fminnmp'], reduce_fmax: ['fmaxnmv', 'fmaxnmp'],
  reduce_fminimum: ['fminv', 'fminp'], reduce_fmaximum: ['fmaxv', 'fmaxp'],
} as const;
export type NativeReduction = keyof typeof REDUCTIONS;

/** Lowering fills up a short vector with lanes that change nothing: zeros for a sum, and else its own again. */
function shortVectorIn(selection: Selection, operand: SsaOperand, isSum: boolean): SsaOperand | undefined {
  const { ssa } = selection;
  const shuffle = madeBy(selection, operand, 'shuffle', 64);
  if (shuffle === NONE) return undefined;
  const [low, high] = ssa.formOf(shuffle).lanes;
  const isIdle = isSum ? high >= 2 && constantBits(ssa, ssa.operand(shuffle, 1)) === 0n : high === 0;
  return low === 0 && isIdle ? ssa.operand(shuffle, 0) : undefined;
}

export function selectReduction(selection: Selection, step: StepId, reduction: NativeReduction, bits: number): void {
  const { ssa } = selection;
  const [across, pairwise] = REDUCTIONS[reduction];
  const short = bits < 32 ? shortVectorIn(selection, ssa.operand(step, 0), reduction === 'reduce_add') : undefined;
  const input = registerFor(selection, short ?? ssa.operand(step, 0));
  const register =
    bits === 64
      ? computed(selection, BINARY(pairwise, whole(bits)), input, input)
      : computed(selection, ACROSS(across, half(bits, short === undefined)), input);
  emitExtract(selection, ssa.result(step), { register, lane: immediate(0) }, bits);
}
