/** Folds `address` instructions into addressing modes, and computes those that are needed in a register. */
import { type FrameObjectId, NONE, type ValueId } from '@placement/contracts';
import { isLocal, Op, type SsaOperand, type StepId, type SymbolAddress } from '@placement/ir';
import { type Argument, Base, immediate, memory, memoryAtValue, memoryInFrame, symbol } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { isAccessOffset } from '../immediates.js';
import { indexMode, Modifier, Relocation, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { addConstant, factorsOf } from './arithmetic.js';
import { emitModified, extendedBy, extensionOf, LONGEST_EXTENDED_SHIFT } from './second-operand.js';
import { type Modified, soleShift } from './second-operand.js';
import { frameAddressValue, LARGEST_SYMBOL_OFFSET, pointedAt, valueFor } from './values.js';

const DEEPEST = 4;
/** The layout leaves this much room for offsets beyond the frame. */
const LARGEST_FRAME_OFFSET = 2 ** 24;

/** Looks through constant offsets, but not past a pointer that is wanted in a register anyway. */
function displace(selection: Selection, pointer: SsaOperand): { base: SsaOperand; offset: number } {
  const { ssa, uses } = selection;
  let base = pointer;
  let offset = 0;
  for (let depth = 0; depth < DEEPEST; depth++) {
    const step = selection.definitionAs(Op.Address, base);
    if (step === NONE || ssa.indexOf(step) !== NONE) break;
    const inner = ssa.baseOf(step);
    const total = offset + ssa.offsetOf(step);
    if (Math.abs(total) >= LARGEST_FRAME_OFFSET) break;
    // To read from a phi after its next value is made would keep both alive, and cost a move round the loop.
    const isWorthIt = total >= -256 && uses.phiFedBy(ssa.result(step)) !== inner;
    if (frameObjectAt(selection, inner) === NONE && !isWorthIt) break;
    base = inner;
    offset = total;
  }
  return { base, offset };
}

function frameObjectAt(selection: Selection, pointer: SsaOperand): FrameObjectId {
  return isLocal(pointer) ? selection.frameObjectOf(pointer) : NONE;
}

/** The addressing mode for an access of this size. */
export function memoryFor(selection: Selection, pointer: SsaOperand, size: number): Argument {
  const { base, offset } = displace(selection, pointer);
  const object = frameObjectAt(selection, base);
  if (object !== NONE) return memoryInFrame(object, offset);
  if (!isAccessOffset(offset, size))
    return farMemory(selection, base, offset, size) ?? lastStepOf(selection, pointer, size);
  const constant = isLocal(base) ? undefined : selection.ssa.constantOf(base);
  if (constant?.kind === 'symbol') return symbolMemory(selection, constant, offset, size);
  const step = selection.definitionAs(Op.Address, base);
  const folded = step === NONE ? undefined : indexedMemory(selection, step, offset, size);
  return folded ?? memoryAtValue(valueFor(selection, base), offset);
}

/** A field deep in a large struct takes one addition here, which is cheaper than to keep its address for each use. */
function farMemory(selection: Selection, base: SsaOperand, offset: number, size: number): Argument | undefined {
  const low = offset % 0x1000;
  if (offset === low || !isLocal(base) || !isAccessOffset(low, size)) return undefined;
  return memoryAtValue(selection.compute(rows.ADD(X), valueFor(selection, base), immediate(offset - low)), low);
}

/** Where the whole offset is out of reach, the last part of it may not be. */
function lastStepOf(selection: Selection, pointer: SsaOperand, size: number): Argument {
  const { ssa } = selection;
  const step = selection.definitionAs(Op.Address, pointer);
  const isNear = step !== NONE && ssa.indexOf(step) === NONE && isAccessOffset(ssa.offsetOf(step), size);
  return isNear
    ? memoryAtValue(valueFor(selection, ssa.baseOf(step)), ssa.offsetOf(step))
    : pointedAt(selection, pointer);
}

/** A mode that any offset may be added to, for a run of accesses. */
export function memoryForRun(selection: Selection, pointer: SsaOperand): Argument {
  const { base, offset } = displace(selection, pointer);
  const object = frameObjectAt(selection, base);
  if (object !== NONE) return memoryInFrame(object, offset);
  return Math.abs(offset) <= 128 ? memoryAtValue(valueFor(selection, base), offset) : pointedAt(selection, pointer);
}

function symbolMemory(selection: Selection, address: SymbolAddress, offset: number, size: number): Argument {
  const { assembly, ssa, code } = selection;
  const named = assembly.symbolNamed(address.symbol);
  const total = address.offset + offset;
  // The linker scales the low twelve bits by the size, so they must be a multiple of it.
  const isAligned = named?.kind === 'data' && named.align >= size && total % size === 0;
  if (!isAligned || assembly.isIndirect(address.symbol) || Math.abs(total) >= LARGEST_SYMBOL_OFFSET) {
    const rest = isAccessOffset(total, size) ? total : offset;
    return memoryAtValue(valueFor(selection, ssa.symbol(address.symbol, total - rest)), rest);
  }
  const label = assembly.localLabelOf(address.symbol);
  const page = selection.sharedConstant(`page ${total} ${label}`, 'ptr', (value) =>
    code.emit(rows.ADRP, value, symbol(label, total)),
  );
  return memory(Base.Value, page, total, NONE, Relocation.Low, label);
}

function indexedMemory(selection: Selection, step: StepId, offset: number, size: number): Argument | undefined {
  const { ssa } = selection;
  if (ssa.indexOf(step) === NONE || !selection.uses.isOnlyAnAddress(ssa.result(step))) return undefined;
  const total = offset + ssa.offsetOf(step);
  const { index, scale } = scaledIndex(selection, step);
  // A sum that another address starts from is in a register anyway, and accesses at that can pair.
  if (total === 0 && (scale === 1 || scale === size) && !selection.uses.isBaseOfAddress(ssa.result(step))) {
    const base = valueFor(selection, ssa.baseOf(step));
    const { value, modifier, count } = indexOperand(selection, index, 31 - Math.clz32(scale), true);
    return memoryAtValue(base, 0, value, indexMode(modifier, count));
  }
  const isSole = selection.soleDefinitionOf(ssa.result(step)) !== NONE;
  if (ssa.offsetOf(step) === 0 || !isSole || !isAccessOffset(total, size)) return undefined;
  const sum = selection.temporary('ptr');
  addIndex(selection, sum, valueFor(selection, ssa.baseOf(step)), step);
  return memoryAtValue(sum, total);
}

/** Takes a shift of the index into the scale. */
function scaledIndex(selection: Selection, address: StepId): { index: SsaOperand; scale: number } {
  const index = selection.ssa.indexOf(address);
  const scale = selection.ssa.scaleOf(address);
  const shift = soleShift(selection, index);
  const isFolded = shift?.op === Op.Shl && Number.isSafeInteger(scale * 2 ** shift.count);
  return isFolded ? { index: shift.source, scale: scale * 2 ** shift.count } : { index, scale };
}

function indexOperand(selection: Selection, index: SsaOperand, count: number, inMemory: boolean): Modified {
  const extension = count <= LONGEST_EXTENDED_SHIFT ? extensionOf(selection, index) : undefined;
  if (extension !== undefined && (!inMemory || extension.bits === 32)) return extendedBy(selection, extension, count);
  return { value: valueFor(selection, index), modifier: count === 0 ? Modifier.None : Modifier.Lsl, count };
}

function addIndex(selection: Selection, sum: ValueId, base: ValueId, address: StepId): void {
  const { index, scale } = scaledIndex(selection, address);
  const count = Math.log2(Math.abs(scale)) | 0;
  if (2 ** count === Math.abs(scale)) {
    const last = indexOperand(selection, index, count, false);
    return emitModified(selection, scale < 0 ? rows.SUB : rows.ADD, X, [sum, base], last);
  }
  const { kind, one, other } = factorsOf(selection, X, index, selection.ssa.integer('i64', scale));
  selection.code.emit(rows.MADD(X, kind), sum, one, other, base);
}

export function selectAddress(selection: Selection, step: StepId): void {
  const { ssa, code } = selection;
  const result = selection.valueOf(ssa.result(step));
  const base = ssa.baseOf(step);
  const offset = ssa.offsetOf(step);
  const object = Math.abs(offset) < LARGEST_FRAME_OFFSET ? frameObjectAt(selection, base) : NONE;
  if (ssa.indexOf(step) === NONE) {
    if (object !== NONE) code.emit(rows.ADDRESS, result, memoryInFrame(object, offset));
    else if (offset === 0) code.emit(rows.ADDRESS, result, pointedAt(selection, base));
    else addConstant(selection, X, result, valueFor(selection, base), offset);
  } else if (object !== NONE) {
    addIndex(selection, result, frameAddressValue(selection, object, offset), step);
  } else {
    const sum = offset === 0 ? result : selection.temporary('ptr');
    addIndex(selection, sum, valueFor(selection, base), step);
    if (offset !== 0) addConstant(selection, X, result, sum, offset);
  }
}
