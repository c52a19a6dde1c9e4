/** The instructions that act on a condition: conditional selects and branches. */
import { bitsOf, type Compare, isFloat, type Operand, type Select } from '@placement/ir';
import { integerOf } from '@placement/lowering';
import { type Argument, viewOf, zeroRegister } from '../code.js';
import { exponentOf } from '../immediates.js';
import { chainOf, foldableCompare, negatedBy, opposite, testCondition } from './conditions.js';
import { isZeroExtended } from './extension.js';
import { isZero, register, registerOrZero, unsignedOf } from './values.js';
import type { Writer } from './writer.js';

export function selectSelect(writer: Writer, { result: local, condition, whenTrue, whenFalse }: Select): void {
  const result = writer.result(local);
  if (isFloat(writer.typeOf(local))) {
    const first = register(writer, whenTrue);
    return writer.emit('fcsel', result, first, register(writer, whenFalse), testCondition(writer, condition));
  }
  const isSwapped = variantOf(writer, whenFalse) === undefined && variantOf(writer, whenTrue) !== undefined;
  const other = isSwapped ? whenTrue : whenFalse;
  const { mnemonic, source } = variantOf(writer, other) ?? { mnemonic: 'csel', source: other };
  const first = registerOrZero(writer, isSwapped ? whenFalse : whenTrue, result.view);
  const second = source === undefined ? zeroRegister(result.view) : registerOrZero(writer, source, result.view);
  const holds = testCondition(writer, condition);
  writer.emit(mnemonic, result, first, second, isSwapped ? opposite(holds) : holds);
}

/** The select that makes this value of its second input, which is zero where there is no source. */
function variantOf(writer: Writer, operand: Operand): { mnemonic: string; source: Operand | undefined } | undefined {
  if (unsignedOf(operand) === 1n) return { mnemonic: 'csinc', source: undefined };
  if (integerOf(operand) === -1n) return { mnemonic: 'csinv', source: undefined };
  const step = writer.soleDefinitionOf(operand);
  if (step?.kind !== 'binary') return undefined;
  if (step.operator === 'add' && integerOf(step.right) === 1n) return { mnemonic: 'csinc', source: step.left };
  if (step.operator === 'xor' && integerOf(step.right) === -1n) return { mnemonic: 'csinv', source: step.left };
  return step.operator === 'sub' && isZero(step.left) ? { mnemonic: 'csneg', source: step.right } : undefined;
}

export function selectBranch(writer: Writer, condition: Operand): void {
  const compare = foldableCompare(writer, condition);
  if (compare !== undefined && branchWithoutFlags(writer, compare)) return;
  if (compare === undefined && chainOf(writer, condition) === undefined && negatedBy(writer, condition) === undefined) {
    return branchOnBit(writer, condition, 0, true);
  }
  const holds = testCondition(writer, condition);
  emitBranch(writer, `b.${holds}`, `b.${opposite(holds)}`, []);
}

function branchWithoutFlags(writer: Writer, { predicate, left, right }: Compare): boolean {
  const constant = integerOf(right);
  const bits = bitsOf(writer.typeOf(left));
  if ((predicate === 'slt' && constant === 0n) || (predicate === 'sgt' && constant === -1n)) {
    branchOnBit(writer, left, bits - 1, predicate === 'slt');
    return true;
  }
  if (constant !== 0n || (predicate !== 'eq' && predicate !== 'ne')) return false;
  const step = writer.soleDefinitionOf(left);
  if (step?.kind === 'binary' && step.operator === 'and') {
    const bit = exponentOf(unsignedOf(step.right) ?? 0n);
    if (bit >= 0) branchOnBit(writer, step.left, bit, predicate === 'ne');
    return bit >= 0;
  }
  if (bits < 32 && !isZeroExtended(writer, left)) return false;
  const whenZero = predicate === 'eq';
  emitBranch(writer, whenZero ? 'cbz' : 'cbnz', whenZero ? 'cbnz' : 'cbz', [register(writer, left)]);
  return true;
}

function branchOnBit(writer: Writer, operand: Operand, bit: number, whenSet: boolean): void {
  const tested = [register(writer, operand, viewOf(bit < 32 ? 'i32' : 'i64')), `#${bit}`];
  emitBranch(writer, whenSet ? 'tbnz' : 'tbz', whenSet ? 'tbz' : 'tbnz', tested);
}

function emitBranch(writer: Writer, mnemonic: string, other: string, operands: Argument[]): void {
  writer.write({ kind: 'branch', mnemonic, opposite: other, arguments: operands }, operands);
}
