/** Folds `address` instructions, and the arithmetic on their indices, into `offset(base, index, scale)`. */
import { NONE, type ValueId } from '@placement/contracts';
import { isLocal, Op, type SsaOperand, type StepId } from '@placement/ir';
import { type Argument, Base, immediate, memory, memoryAtValue } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { ADD, AND, IMUL, IMUL_IMMEDIATE, LEA, SHL, SHR } from '../opcodes/table.js';
import type { Width } from '../syntax.js';
import { NEAR, registerOf, smallIntegerOf, staticMemoryOf } from './constants.js';
import { widthOf } from './forms.js';

/** It leaves room for the offsets of an inline copy. */
const LARGEST_OFFSET = 2 ** 30;
/** How many `address` instructions one access looks through. */
const DEEPEST_FOLD = 6;

function isScale(scale: number): boolean {
  return scale === 1 || scale === 2 || scale === 4 || scale === 8;
}

/** What the pointer points to. */
export function memoryAt(selection: Selection, pointer: SsaOperand): Argument {
  return foldAddress(selection, pointer, NONE, 1, 0);
}

/** What the step's result points to. */
export function memoryOfAddress(selection: Selection, address: StepId): Argument {
  const { ssa } = selection;
  const scale = ssa.scaleOf(address);
  const offset = ssa.offsetOf(address);
  const index = scale === 0 ? NONE : ssa.indexOf(address);
  if (Math.abs(offset) < LARGEST_OFFSET) return foldAddress(selection, ssa.baseOf(address), index, scale, offset);
  const distance = registerOf(selection, ssa.integer('i64', offset));
  const moved = selection.temporary('ptr');
  selection.code.emit(ADD.inRegister(8), moved, registerOf(selection, ssa.baseOf(address)), distance);
  return indexed(selection, Base.Value, moved, index, scale, 0);
}

function foldAddress(
  selection: Selection,
  base: SsaOperand,
  index: SsaOperand,
  scale: number,
  offset: number,
): Argument {
  const { ssa } = selection;
  for (let depth = 0; depth < DEEPEST_FOLD; depth++) {
    const inner = selection.definitionAs(Op.Address, base);
    if (inner === NONE || Math.abs(offset + ssa.offsetOf(inner)) >= LARGEST_OFFSET) break;
    const hasIndex = ssa.indexOf(inner) !== NONE;
    if ((hasIndex && index !== NONE) || !isWorthFolding(selection, inner)) break;
    base = ssa.baseOf(inner);
    offset += ssa.offsetOf(inner);
    if (!hasIndex) continue;
    index = ssa.indexOf(inner);
    scale = ssa.scaleOf(inner);
  }
  const fixed = staticMemoryOf(selection, base, offset);
  if (fixed !== undefined && index === NONE) return fixed;
  if (fixed?.base === Base.FrameObject) return indexed(selection, fixed.base, fixed.id, index, scale, fixed.offset);
  const constant = isLocal(base) ? undefined : ssa.constantOf(base);
  if (constant?.kind === 'symbol' && Math.abs(constant.offset) < NEAR) {
    offset += constant.offset;
    base = ssa.symbol(constant.symbol);
  }
  return indexed(selection, Base.Value, registerOf(selection, base), index, scale, offset);
}

/** Folding saves the instruction only if each user does it, and keeps the inputs alive for longer. */
function isWorthFolding({ ssa, uses, lowered, block }: Selection, address: StepId): boolean {
  const result = ssa.result(address);
  if (ssa.indexOf(address) === NONE) return uses.phiFedBy(result) === NONE;
  const home = ssa.blockOf(address);
  const isPlain = isScale(ssa.scaleOf(address));
  if (!uses.isOnlyAnAddress(result)) return false;
  if (home === block) return isPlain || uses.countOf(result) === 1;
  return isPlain && uses.countOf(result) <= 2 && lowered.frequencies[home] >= lowered.frequencies[block];
}

/** Moves what it can of the index's own arithmetic into the scale and the offset. The index may be `NONE`. */
export function indexed(
  selection: Selection,
  base: Base,
  id: number,
  index: SsaOperand,
  scale: number,
  offset: number,
): Argument {
  if (index === NONE) return memory(base, id, offset);
  const { ssa } = selection;
  let inner = selection.soleDefinitionOf(index);
  for (; inner !== NONE; inner = selection.soleDefinitionOf(index)) {
    const op = ssa.opOf(inner);
    const constant = op === Op.Add || op === Op.Shl ? smallIntegerOf(selection, ssa.rightOf(inner)) : undefined;
    if (constant === undefined) break;
    if (op === Op.Add && Math.abs(offset + constant * scale) < NEAR) offset += constant * scale;
    else if (op === Op.Shl && constant >= 0 && constant < 4 && isScale(scale * 2 ** constant)) scale <<= constant;
    else break;
    index = ssa.leftOf(inner);
  }
  if (isScale(scale)) return memory(base, id, offset, registerOf(selection, index), scale);
  const field = scaledFieldOf(selection, index, scale);
  if (field !== NONE) return memory(base, id, offset, field, 1);
  const value = registerOf(selection, index);
  // A shift does all of a power of two where it may overwrite the index. Then a plain `add` can take a spilled base.
  const isShifted = Number.isInteger(Math.log2(scale)) && inner !== NONE;
  const last = isShifted ? 1 : ([8, 4, 2].find((factor) => scale % factor === 0) ?? 1);
  const product = selection.temporary('i64');
  multiplyByConstant(selection, product, value, scale / last, 8);
  return memory(base, id, offset, product, last);
}

/** For an index that is a field of bits, as an interpreter's operands are: it is shifted just so far that it comes out scaled. */
function scaledFieldOf(selection: Selection, index: SsaOperand, scale: number): ValueId {
  const { ssa } = selection;
  const widening = selection.soleDefinitionAs(Op.Zext, index);
  const and = selection.soleDefinitionAs(Op.And, widening === NONE ? index : ssa.inputOf(widening));
  const shift = and === NONE ? NONE : selection.soleDefinitionAs(Op.Lshr, ssa.leftOf(and));
  if (shift === NONE) return NONE;
  const mask = (ssa.numberOf(ssa.rightOf(and)) ?? 0) * scale;
  const places = (ssa.numberOf(ssa.rightOf(shift)) ?? 0) - Math.log2(scale);
  const width = widthOf(selection, ssa.leftOf(shift));
  if (mask <= 0 || mask >= 2 ** 31 || places <= 0 || !Number.isInteger(places) || width < 4) return NONE;
  const shifted = selection.compute(SHR(width), registerOf(selection, ssa.leftOf(shift)), immediate(places));
  return selection.compute(AND.inRegister(4), shifted, immediate(mask));
}

/** One instruction for any factor that an immediate holds. */
export function multiplyByConstant(
  selection: Selection,
  result: ValueId,
  value: ValueId,
  factor: number,
  width: Width,
): void {
  const { code, ssa } = selection;
  const places = Math.round(Math.log2(factor));
  if (factor === 2 || factor === 3 || factor === 5 || factor === 9) {
    code.emit(LEA(width), result, memoryAtValue(value, 0, value, factor - 1));
  } else if (factor === 4 || factor === 8) code.emit(LEA(width), result, memory(Base.Zero, NONE, 0, value, factor));
  else if (factor > 0 && 2 ** places === factor) code.emit(SHL(width), result, value, immediate(places));
  else if ((factor | 0) === factor) code.emit(IMUL_IMMEDIATE(width), result, value, immediate(factor));
  else code.emit(IMUL(width), result, value, registerOf(selection, ssa.integer('i64', factor)));
}
