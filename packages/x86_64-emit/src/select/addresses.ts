/** Folds `address` instructions, and the arithmetic on their indices, into `offset(base, index, scale)`. */
import { NONE, type ValueId } from '@placement/contracts';
import { type Address, integer, isLocal, type Operand, symbolAddress } from '@placement/ir';
import { immediate, type Memory, memoryAtBase, memoryInFrame } from '../code.js';
import { ADD, IMUL, LEA, SHL } from '../operations.js';
import { fitsImmediate, NEAR, registerOf, smallIntegerOf, staticMemoryOf } from './constants.js';
import { type Context, define, read, sequence, update } from './forms.js';

/** It leaves room for the offsets of an inline copy. */
const LARGEST_OFFSET = 2 ** 30;
/** How many `address` instructions one access looks through. */
const DEEPEST_FOLD = 6;

function isScale(scale: number): boolean {
  return scale === 1 || scale === 2 || scale === 4 || scale === 8;
}

/** What the pointer points to. */
export function memoryAt(context: Context, pointer: Operand): Memory {
  return foldAddress(context, pointer, undefined, 1, 0);
}

/** What the instruction's result points to. */
export function memoryOfAddress(context: Context, { base, index, scale, offset }: Address): Memory {
  if (Math.abs(offset) < LARGEST_OFFSET)
    return foldAddress(context, base, scale === 0 ? undefined : index, scale, offset);
  const distance = registerOf(context, integer('i64', offset));
  const moved = update(context, ADD[8], context.temporary('ptr'), registerOf(context, base), distance);
  return index === undefined ? memoryAtBase(moved, 0) : indexed(context, moved, index, scale, 0);
}

function foldAddress(
  context: Context,
  base: Operand,
  index: Operand | undefined,
  scale: number,
  offset: number,
): Memory {
  for (let depth = 0; depth < DEEPEST_FOLD; depth++) {
    const inner = context.definitionOf(base);
    if (inner?.kind !== 'address' || Math.abs(offset + inner.offset) >= LARGEST_OFFSET) break;
    if (!isWorthFolding(context, inner) || (inner.index !== undefined && index !== undefined)) break;
    base = inner.base;
    offset += inner.offset;
    if (inner.index === undefined) continue;
    index = inner.index;
    scale = inner.scale;
  }
  const fixed = staticMemoryOf(context, base, offset);
  if (fixed !== undefined && index === undefined) return fixed;
  if (fixed !== undefined && fixed.object !== NONE && index !== undefined) {
    const sum = indexed(context, NONE, index, scale, fixed.offset);
    return memoryInFrame(fixed.object, sum.offset, sum.index, sum.scale);
  }
  if (!isLocal(base) && base.kind === 'symbol' && Math.abs(base.offset) < NEAR) {
    offset += base.offset;
    base = symbolAddress(base.symbol);
  }
  const start = registerOf(context, base);
  return index === undefined ? memoryAtBase(start, offset) : indexed(context, start, index, scale, offset);
}

/** Folding saves the instruction only if each user does it, and keeps the inputs alive for longer. */
function isWorthFolding(context: Context, { result, index, scale }: Address): boolean {
  const { uses, lowered, block } = context;
  if (index === undefined) return uses.phiFedBy(result) === NONE;
  if (!uses.isOnlyAnAddress(result)) return false;
  if (uses.blockOf(result) === block) return isScale(scale) || uses.countOf(result) === 1;
  return (
    isScale(scale) &&
    uses.countOf(result) <= 2 &&
    lowered.frequencies[uses.blockOf(result)] >= lowered.frequencies[block]
  );
}

/** Moves what it can of the index's own arithmetic into the scale and the offset. */
export function indexed(context: Context, base: ValueId, index: Operand, scale: number, offset: number): Memory {
  for (let inner = context.soleDefinitionOf(index); inner?.kind === 'binary'; inner = context.soleDefinitionOf(index)) {
    const constant = smallIntegerOf(inner.right);
    if (constant === undefined) break;
    if (inner.operator === 'add' && Math.abs(offset + constant * scale) < NEAR) offset += constant * scale;
    else if (inner.operator === 'shl' && constant >= 0 && constant < 4 && isScale(scale * 2 ** constant))
      scale <<= constant;
    else break;
    index = inner.left;
  }
  const value = registerOf(context, index);
  if (isScale(scale)) return memoryAtBase(base, offset, value, scale);
  // A shift does all of a power of two where it may overwrite the index. Then a plain `add` can take a spilled base.
  const isShifted = Number.isInteger(Math.log2(scale)) && context.soleDefinitionOf(index) !== undefined;
  const last = isShifted ? 1 : ([8, 4, 2].find((factor) => scale % factor === 0) ?? 1);
  const product = context.temporary('i64');
  multiplyByConstant(context, product, value, BigInt(scale / last), 8);
  return memoryAtBase(base, offset, product, last);
}

/** One instruction for any factor that an immediate holds. */
export function multiplyByConstant(
  context: Context,
  result: ValueId,
  value: ValueId,
  factor: bigint,
  width: 4 | 8,
): void {
  const small = Number(factor);
  if (small === 2 || small === 3 || small === 5 || small === 9) {
    define(context, LEA[width], result, memoryAtBase(value, 0, value, small - 1));
  } else if (small === 4 || small === 8) {
    define(context, LEA[width], result, memoryAtBase(NONE, 0, value, small));
  } else if (factor > 0n && (factor & (factor - 1n)) === 0n) {
    update(context, SHL[width], result, value, immediate(factor.toString(2).length - 1));
  } else if (fitsImmediate(factor)) {
    multiplyByImmediate(context, result, value, small, width);
  } else {
    update(context, IMUL[width], result, value, registerOf(context, integer('i64', factor)));
  }
}

export function multiplyByImmediate(
  context: Context,
  result: ValueId,
  input: ValueId | Memory,
  factor: number,
  width: 4 | 8,
): void {
  const { mnemonic } = IMUL[width];
  const code = sequence(mnemonic, (names) => [
    `${mnemonic} $${factor},${names.argument(input, 1, width)},${names.at(0, width)}`,
  ]);
  read(context.code.emit(code).def(result), input, true);
}
