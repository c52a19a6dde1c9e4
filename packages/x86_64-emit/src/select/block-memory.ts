/** Small copies and fills, written out in the widest moves that fit. The last may overlap the one before it. */
import { Constraint, type ValueId, ValueTrait } from '@placement/contracts';
import { integerType } from '@placement/ir';
import { type Argument, displaced, memoryAtRegister, operand } from '@placement/machine-ir';
import { type Chunk, chunksOf, type Selection, VECTOR } from '@placement/select';
import { copyingBytes, LEA, MOV, VECTOR_MOV, ZERO_EXTEND, ZERO_VECTOR } from '../opcodes/table.js';
import { RCX, RDI, RSI } from '../registers.js';
import { memoryAt } from './addresses.js';
import { NOUGHT, pooled, registerOf } from './constants.js';
import { type Intrinsic } from './forms.js';
import { emitStore } from './memory.js';

/** A `memmove` holds all its bytes in registers at once. */
export const INLINE_BYTES = { memcpy: 128, memmove: 64, memset: 256 } as const;

function loadChunk(selection: Selection, from: Argument, { offset, width }: Chunk): ValueId {
  const value = width === 16 ? selection.addValue(VECTOR) : selection.temporary('i64');
  selection.code.emit(width === 16 ? VECTOR_MOV : ZERO_EXTEND(width), value, displaced(from, offset));
  return value;
}

function storeChunk({ code }: Selection, value: ValueId, to: Argument, { offset, width }: Chunk): void {
  code.emit(width === 16 ? VECTOR_MOV : MOV(width), displaced(to, offset), value);
}

/** It calls nothing at any size, so it may fill the outgoing arguments. */
export function emitCopy(selection: Selection, to: Argument, from: Argument, size: number): void {
  if (size <= INLINE_BYTES.memcpy) {
    for (const chunk of chunksOf(size)) storeChunk(selection, loadChunk(selection, from, chunk), to, chunk);
    return;
  }
  const destination = selection.compute(LEA(8), to);
  const source = selection.compute(LEA(8), from);
  const count = registerOf(selection, selection.ssa.integer('i64', size));
  const code = selection.code.begin('rep movsb');
  code.use(destination, Constraint.Fixed, RDI).use(source, Constraint.Fixed, RSI).use(count, Constraint.Fixed, RCX);
  code.line(copyingBytes(size), memoryAtRegister(RDI), memoryAtRegister(RSI), operand(0), operand(1), operand(2));
  code.clobber(RDI).clobber(RSI).clobber(RCX);
}

export function selectMemcpy(selection: Selection, { inputs: [to, from, size] }: Intrinsic): void {
  emitCopy(selection, memoryAt(selection, to), memoryAt(selection, from), Number(selection.ssa.numberOf(size)));
}

export function selectMemmove(selection: Selection, { inputs: [to, from, size] }: Intrinsic): void {
  const destination = memoryAt(selection, to);
  const source = memoryAt(selection, from);
  const chunks = chunksOf(Number(selection.ssa.numberOf(size)));
  const values = chunks.map((chunk) => loadChunk(selection, source, chunk));
  chunks.forEach((chunk, index) => storeChunk(selection, values[index], destination, chunk));
}

export function selectMemset(selection: Selection, { inputs: [to, byte, size] }: Intrinsic): void {
  const { ssa } = selection;
  const destination = memoryAt(selection, to);
  const pattern = BigInt.asUintN(8, ssa.integerOf(byte) ?? 0n) * (((1n << 128n) - 1n) / 0xffn);
  let vector: ValueId | undefined;
  for (const chunk of chunksOf(Number(ssa.numberOf(size)))) {
    if (chunk.width === 16) storeChunk(selection, (vector ??= vectorOf(selection, pattern)), destination, chunk);
    else emitStore(selection, ssa.integer(integerType(chunk.width * 8), pattern), displaced(destination, chunk.offset));
  }
}

function vectorOf(selection: Selection, bits: bigint): ValueId {
  const vector = selection.addValue(VECTOR, ValueTrait.Rematerialisable);
  if (bits === 0n) selection.code.emit(ZERO_VECTOR, vector, NOUGHT);
  else selection.code.emit(VECTOR_MOV, vector, pooled(selection, bits, 16));
  return vector;
}
