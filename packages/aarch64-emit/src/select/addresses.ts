/** Folds `address` instructions into addressing modes, and computes those that are needed in a register. */
import { NONE, type ValueId } from '@placement/contracts';
import { type Address, integer, isLocal, type Operand, type SymbolAddress, symbolAddress } from '@placement/ir';
import { def, type Memory, memoryAt, memoryInFrame, type Register, use } from '../code.js';
import { exponentOf, isAccessOffset } from '../immediates.js';
import { addConstant, factorsOf } from './arithmetic.js';
import { extensionName, extensionOf, LONGEST_EXTENDED_SHIFT, soleShift } from './second-operand.js';
import { frameAddressValue, LARGEST_SYMBOL_OFFSET, register } from './values.js';
import type { Writer } from './writer.js';

const DEEPEST = 4;
/** The layout leaves this much room for offsets beyond the frame. */
const LARGEST_FRAME_OFFSET = 2 ** 24;

interface Displaced {
  readonly base: Operand;
  readonly offset: number;
}

/** Looks through constant offsets, but not past a pointer that is wanted in a register anyway. */
function displace(writer: Writer, pointer: Operand, start: number): Displaced {
  let base = pointer;
  let offset = start;
  for (let depth = 0; depth < DEEPEST; depth++) {
    const step = writer.definitionOf(base);
    if (step?.kind !== 'address' || step.index !== undefined) break;
    if (Math.abs(offset + step.offset) >= LARGEST_FRAME_OFFSET) break;
    const isInFrame = frameObjectAt(writer, step.base) !== NONE;
    const isInReach = offset + step.offset >= -256 && offset + step.offset < 0x8000;
    if (!isInFrame && (!isInReach || advancesPhi(writer, step))) break;
    base = step.base;
    offset += step.offset;
  }
  return { base, offset };
}

/** To read from the old pointer after the new one is made would keep both alive, and cost a move round the loop. */
function advancesPhi(writer: Writer, { result, base }: Address): boolean {
  return writer.uses.phiFedBy(result) === base;
}

function frameObjectAt(writer: Writer, pointer: Operand): number {
  return isLocal(pointer) ? writer.frameObjectOf(pointer) : NONE;
}

/** The addressing mode for an access of this size. */
export function memoryFor(writer: Writer, pointer: Operand, size: number): Memory {
  const { base, offset } = displace(writer, pointer, 0);
  const object = frameObjectAt(writer, base);
  if (object !== NONE) return memoryInFrame(object, offset);
  if (!isAccessOffset(offset, size)) return memoryAt(register(writer, pointer), 0);
  if (!isLocal(base) && base.kind === 'symbol') return symbolMemory(writer, base, offset, size);
  const step = writer.definitionOf(base);
  const folded = step?.kind === 'address' ? indexedMemory(writer, step, offset, size) : undefined;
  return folded ?? memoryAt(register(writer, base), offset);
}

/** A mode that any offset may be added to, for a run of accesses. */
export function memoryForRun(writer: Writer, pointer: Operand): Memory {
  const { base, offset } = displace(writer, pointer, 0);
  const object = frameObjectAt(writer, base);
  if (object !== NONE) return memoryInFrame(object, offset);
  return Math.abs(offset) <= 128 ? memoryAt(register(writer, base), offset) : memoryAt(register(writer, pointer), 0);
}

function symbolMemory(writer: Writer, address: SymbolAddress, offset: number, size: number): Memory {
  const { assembly } = writer;
  const symbol = assembly.symbolNamed(address.symbol);
  const total = address.offset + offset;
  // The linker scales the low twelve bits by the size, so they must be a multiple of it.
  const isAligned = symbol?.kind === 'data' && symbol.align >= size && total % size === 0;
  if (!isAligned || assembly.isIndirect(address.symbol) || Math.abs(total) >= LARGEST_SYMBOL_OFFSET) {
    const isWhole = isAccessOffset(total, size);
    return memoryAt(register(writer, isWhole ? symbolAddress(address.symbol) : address), isWhole ? total : offset);
  }
  const label = assembly.expressionOf(symbolAddress(address.symbol, total));
  const page = writer.sharedConstant(`page ${label}`, 'ptr', (value) => writer.emit('adrp', def(value, 'x'), label));
  return { base: use(page, 'x'), object: NONE, offset: 0, index: undefined, modifier: `:lo12:${label}` };
}

function indexedMemory(writer: Writer, step: Address, offset: number, size: number): Memory | undefined {
  if (step.index === undefined || !writer.uses.isOnlyAnAddress(step.result)) return undefined;
  const total = offset + step.offset;
  const { index, scale } = scaledIndex(writer, step.index, step.scale);
  if (total === 0 && (scale === 1 || scale === size)) {
    const base = register(writer, step.base);
    const { source, modifier } = indexOperand(writer, index, Math.log2(scale), true);
    return { base, object: NONE, offset: 0, index: source, modifier };
  }
  if (step.offset === 0 || writer.soleDefinitionOf(step.result) === undefined || !isAccessOffset(total, size))
    return undefined;
  const sum = writer.temporary('ptr');
  addIndex(writer, sum, register(writer, step.base), step.index, step.scale);
  return memoryAt(use(sum, 'x'), total);
}

/** Takes a shift of the index into the scale. */
function scaledIndex(writer: Writer, index: Operand, scale: number): { index: Operand; scale: number } {
  const shift = soleShift(writer, index);
  const isFolded = shift?.operator === 'shl' && Number.isSafeInteger(scale * 2 ** shift.count);
  return isFolded ? { index: shift.source, scale: scale * 2 ** shift.count } : { index, scale };
}

function indexOperand(
  writer: Writer,
  index: Operand,
  count: number,
  inMemory: boolean,
): { source: Register; modifier: string } {
  const extension = count <= LONGEST_EXTENDED_SHIFT ? extensionOf(writer, index) : undefined;
  if (extension === undefined || (inMemory && extension.bits !== 32)) {
    return { source: register(writer, index), modifier: count === 0 ? '' : `lsl #${count}` };
  }
  const modifier = count === 0 ? extensionName(extension) : `${extensionName(extension)} #${count}`;
  return { source: register(writer, extension.source, 'w'), modifier };
}

function addIndex(writer: Writer, sum: ValueId, base: Register, unscaled: Operand, givenScale: number): void {
  const { index, scale } = scaledIndex(writer, unscaled, givenScale);
  const count = exponentOf(BigInt(Math.abs(scale)));
  if (count < 0) {
    const { sign, inputs } = factorsOf(writer, index, integer('i64', scale), 'x');
    return writer.emit(sign === '' ? 'madd' : `${sign}maddl`, def(sum, 'x'), ...inputs, base);
  }
  const { source, modifier } = indexOperand(writer, index, count, false);
  writer.emit(scale < 0 ? 'sub' : 'add', def(sum, 'x'), base, source, ...(modifier === '' ? [] : [modifier]));
}

export function selectAddress(writer: Writer, { result: local, base, index, scale, offset }: Address): void {
  const result = writer.result(local);
  const object = Math.abs(offset) < LARGEST_FRAME_OFFSET ? frameObjectAt(writer, base) : NONE;
  if (object !== NONE) {
    if (index === undefined) return writer.frameAddress(result.value, object, offset);
    return addIndex(writer, result.value, use(frameAddressValue(writer, object, offset), 'x'), index, scale);
  }
  if (index === undefined && Math.abs(offset) < 256) {
    writer.write({ kind: 'step', mnemonic: 'add', amount: offset }, [result, register(writer, base)]);
    return;
  }
  if (index === undefined) return addConstant(writer, result, register(writer, base), offset);
  const sum = offset === 0 ? result.value : writer.temporary('ptr');
  addIndex(writer, sum, register(writer, base), index, scale);
  if (offset !== 0) addConstant(writer, result, use(sum, 'x'), offset);
}
