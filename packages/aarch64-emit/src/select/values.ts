/** Puts operands in values. A narrow constant is built with zeros above it, which `significantBits` relies on. */
import { type FrameObjectId, NONE, type ValueId } from '@placement/contracts';
import { type FloatConstant, floatValue, isLocal, type SsaFunction, type SsaOperand } from '@placement/ir';
import type { SymbolAddress } from '@placement/ir';
import { type Argument, Base, immediate, type Line, memory, memoryAtValue, memoryInFrame } from '@placement/machine-ir';
import { operand as operandAt, symbol, type View } from '@placement/machine-ir';
import type { CodeWriter, Input, Selection } from '@placement/select';
import { isFloatImmediate, moveWide } from '../immediates.js';
import { SCRATCH } from '../registers.js';
import { D, Q, Relocation, V16, viewOf, viewOfSize, W, X, X16, ZR } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { buildVector } from './vector/constants.js';

/** A larger offset could take a symbol's page out of `adrp`'s reach. */
export const LARGEST_SYMBOL_OFFSET = 2 ** 20;
/** The one operand of a constant's def. */
const TARGET = operandAt(0);

export function isZero(ssa: SsaFunction, operand: SsaOperand): boolean {
  if (isLocal(operand)) return false;
  const constant = ssa.constantOf(operand);
  return constant.kind === 'float' ? constant.bits === 0n : ssa.numberOf(operand) === 0;
}

export function valueFor(selection: Selection, operand: SsaOperand): ValueId {
  if (!isLocal(operand)) return valueForConstant(selection, operand);
  const object = selection.frameObjectOf(operand);
  return object === NONE ? selection.valueOf(operand) : frameAddressValue(selection, object, 0);
}

function valueForConstant(selection: Selection, given: SsaOperand): ValueId {
  const { ssa } = selection;
  // One step of the source may read an undefined operand several times, as a remainder does, and must see the same bits.
  const constant = ssa.isUndefined(given) ? ssa.ofBits(ssa.typeOf(given), 0n) : given;
  // Integers with the same bits share a value, whatever their types. The operand itself is a negative number.
  const bits = ssa.unsignedOf(constant);
  const key = bits === undefined ? constant : bits <= 0xffffffffn ? Number(bits) : `${bits}`;
  return selection.sharedConstant(key, ssa.typeOf(constant), (value) => defineConstant(selection, value, constant));
}

export function frameAddressValue(selection: Selection, object: FrameObjectId, offset: number): ValueId {
  return selection.sharedConstant(`frame ${object} ${offset}`, 'ptr', (value) =>
    selection.code.emit(rows.ADDRESS, value, memoryInFrame(object, offset)),
  );
}

/** For an integer, in a position where register 31 reads as zero and is not the stack pointer. */
export function valueOrZero(selection: Selection, operand: SsaOperand): Input {
  return isZero(selection.ssa, operand) || selection.ssa.isUndefined(operand) ? ZR : valueFor(selection, operand);
}

export function integerValue(selection: Selection, integer: bigint | number, view: View): ValueId {
  return valueFor(selection, selection.ssa.integer(view === X ? 'i64' : 'i32', integer));
}

/** Memory at the address alone, with no offset. */
export function pointedAt(selection: Selection, address: SsaOperand): Argument {
  return memoryAtValue(valueFor(selection, address));
}

/** Emits one instruction of the Problem, whose only operand is the value. The constant must not be `undefined`. */
export function defineConstant(selection: Selection, value: ValueId, operand: SsaOperand): void {
  const { ssa, code, assembly } = selection;
  const constant = ssa.constantOf(operand);
  if (constant.kind === 'float') return defineFloat(selection, value, constant);
  if (constant.kind === 'symbol') return defineSymbol(selection, value, constant);
  if (constant.kind === 'blockAddress') return defineLabel(code, value, assembly.expressionOf(constant));
  const bits = ssa.unsignedOf(operand) ?? 0n;
  if (bits < 0x10000n) code.emit(rows.MOV(W), value, immediate(bits));
  else addLines(code.begin('mov').def(value), moveWide(TARGET, bits, bits > 0xffffffffn ? X : W));
}

function addLines(code: CodeWriter, lines: readonly Line[]): CodeWriter {
  for (let index = 0; index < lines.length; index++) code.line(lines[index].opcode, ...lines[index].args);
  return code;
}

export function defineLabel(code: CodeWriter, value: ValueId, label: string, offset = 0): void {
  code.emit(rows.ADRP, value, symbol(label, offset));
  code.line(rows.ADD_SYMBOL, TARGET, TARGET, symbol(label, offset, Relocation.Low));
}

/** Adds two lines, which read from a table or the pool through x16. */
export function addLoad(code: CodeWriter, to: Argument, view: View, label: string, page: Relocation): CodeWriter {
  // Each relocation for a page is followed by that for the low bits.
  const place = memory(Base.Register, SCRATCH, 0, NONE, page + 1, label);
  return code.line(rows.ADRP, X16, symbol(label, 0, page)).line(rows.LDR(view, view.size), to, place);
}

function defineSymbol({ assembly, code }: Selection, value: ValueId, { symbol: name, offset }: SymbolAddress): void {
  if (assembly.isIndirect(name))
    addLoad(code.begin('adrp').def(value), TARGET, X, assembly.labelOf(name), Relocation.Got);
  else if (Math.abs(offset) >= LARGEST_SYMBOL_OFFSET) defineLabel(code, value, assembly.labelOf(name));
  else return defineLabel(code, value, assembly.localLabelOf(name), offset);
  if (offset === 0) return;
  const isShort = offset > 0 && offset < 0x1000;
  if (!isShort) addLines(code, moveWide(X16, BigInt.asUintN(64, BigInt(offset)), X));
  code.line(rows.ADD(X), TARGET, TARGET, isShort ? immediate(offset) : X16);
}

function defineFloat({ assembly, code }: Selection, value: ValueId, constant: FloatConstant): void {
  const view = viewOf(constant.type);
  if (constant.bits === 0n) return void code.emit(rows.MOVI(view === Q ? V16 : D), value, immediate(0));
  if (view === Q) {
    const lines = buildVector(TARGET, constant.bits);
    if (lines !== undefined) return void addLines(code.begin('movi').def(value), lines);
    const size = constant.bits >> 64n === 0n ? 8 : 16;
    const label = assembly.poolLabelOf(constant.bits, size);
    return void addLoad(code.begin('ldr').def(value), TARGET, size === 8 ? D : Q, label, Relocation.None);
  }
  if (isFloatImmediate(constant)) return void code.emit(rows.FMOV_VALUE(view, floatValue(constant)), value);
  const built = moveWide(X16, constant.bits, viewOfSize(view.size));
  code.begin('fmov').def(value);
  if (built.length === 1) addLines(code, built).line(rows.FMOV(view, viewOfSize(view.size)), TARGET, X16);
  else addLoad(code, TARGET, view, assembly.poolLabelOf(constant.bits, view === D ? 8 : 4), Relocation.None);
}
