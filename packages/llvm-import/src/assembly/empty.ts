/** Assembly with no instructions and no named register, which programs use to hide a value or to order accesses. */
import type { SsaOperand } from '@placement/ir';
import { hide, regroup } from '../function/bits.js';
import type { Emitter } from '../function/emitter.js';
import { loadValue, storeValue } from '../function/transfers.js';
import type { Value } from '../function/value.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';
import type { BoundOperand } from './operands.js';

export function namesRegister(operands: readonly BoundOperand[], clobbers: readonly string[]): boolean {
  return (
    clobbers.some((name) => name !== 'memory' && name !== 'cc') ||
    operands.some(({ codes }) => codes.some((code) => code.startsWith('{') || code === 'A'))
  );
}

/** An output that is tied to an input keeps that input's value. Any other holds whatever was there: here, zero. */
export function expandEmpty(
  emit: Emitter,
  operands: readonly BoundOperand[],
  clobbers: readonly string[],
): SsaOperand[] {
  const tied = new Map<number, Value>();
  for (const { constraint, argument, type, tie } of operands) {
    if (argument === undefined || (constraint.indirect && tie === undefined)) continue;
    const hidden = hide(emit, constraint.indirect ? loadValue(emit, type, argument.parts[0], 'plain') : argument);
    if (tie !== undefined) tied.set(tie, hidden);
  }
  const touchesMemory = clobbers.includes('memory') || operands.some(({ constraint }) => constraint.indirect);
  if (touchesMemory || operands.length + clobbers.length === 0) emit.intrinsic('barrier', []);

  return operands.flatMap(({ argument, type }, index) => {
    const input = tied.get(index);
    if (argument === undefined) return reinterpret(emit, input, type);
    if (input !== undefined) storeValue(emit, input, argument.parts[0], 'plain');
    return [];
  });
}

function reinterpret(emit: Emitter, input: Value | undefined, type: LlvmType): SsaOperand[] {
  const types = partTypesOf(type);
  if (input === undefined || input.parts.length === 0 || types.length === 0) {
    return types.map((part) => emit.zero(part));
  }
  return regroup(emit, input.parts, types[0], types.length);
}
