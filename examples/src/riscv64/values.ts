/** Brings operands into registers. The bits above a narrow value are unspecified, until `extended` sets them. */
import type { ValueId } from '@placement/contracts';
import { bitsOf, isFloat, isLocal, type SsaOperand, type Type } from '@placement/ir';
import { immediate, type Opcode, symbol } from '@placement/machine-ir';
import type { Input, Selection } from '@placement/select';
import { ADD, LA, LI, LLA, SHIFT } from './opcodes.js';

export function refuse(selection: Selection, what: string): never {
  throw selection.refusal(`the riscv64 example does not support ${what}`);
}

export function requireInteger(selection: Selection, type: Type): void {
  if (isFloat(type)) refuse(selection, `the type ${type}`);
}

/** Emits one instruction, and gives its result. */
export function computed(selection: Selection, row: Opcode, ...inputs: Input[]): ValueId {
  const result = selection.temporary('i64');
  selection.code.emit(row, result, ...inputs);
  return result;
}

export function integerValue(selection: Selection, number: number | bigint): ValueId {
  return selection.sharedConstant(String(number), 'i64', (value) => selection.code.emit(LI, value, immediate(number)));
}

export function valueFor(selection: Selection, operand: SsaOperand): ValueId {
  const { ssa, assembly } = selection;
  requireInteger(selection, ssa.typeOf(operand));
  if (isLocal(operand)) return selection.valueOf(operand);
  if (ssa.isUndefined(operand)) return integerValue(selection, 0);
  const constant = ssa.constantOf(operand);
  if (constant.kind === 'integer') return integerValue(selection, constant.value);
  if (constant.kind !== 'symbol') return refuse(selection, "a block's address");
  const row = assembly.isIndirect(constant.symbol) ? LA : LLA;
  const address = computed(selection, row, symbol(assembly.labelOf(constant.symbol)));
  return constant.offset === 0 ? address : computed(selection, ADD, address, integerValue(selection, constant.offset));
}

/** The operand, widened to 64 bits. */
export function extended(selection: Selection, operand: SsaOperand, isSigned: boolean): ValueId {
  const spare = 64 - bitsOf(selection.ssa.typeOf(operand));
  const value = valueFor(selection, operand);
  if (spare === 0) return value;
  const raised = computed(selection, SHIFT('slli'), value, immediate(spare));
  return computed(selection, SHIFT(isSigned ? 'srai' : 'srli'), raised, immediate(spare));
}
