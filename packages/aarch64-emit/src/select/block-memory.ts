/** `memcpy`, `memmove` and `memset` of a small constant size. */
import { NONE } from '@placement/contracts';
import { type Argument, displaced, immediate } from '@placement/machine-ir';
import { chunksOf, type Selection, VECTOR } from '@placement/select';
import { V16, viewOfSize, X, ZR } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { emitStore } from './memory.js';
import { integerValue } from './values.js';

export const INLINE_BYTES = 128;

/** Where the two may overlap, all is loaded before anything is stored; else two chunks at a time, which then pair. */
export function copyBytes(selection: Selection, to: Argument, from: Argument, total: number, mayOverlap = false): void {
  const { code } = selection;
  const chunks = chunksOf(total);
  while (chunks.length > 0) {
    const batch = chunks.splice(0, mayOverlap ? chunks.length : 2);
    const values = batch.map(({ offset, width }) => {
      const value = width === 16 ? selection.addValue(VECTOR) : selection.temporary('i64');
      code.emit(rows.LDR(viewOfSize(width), width), value, displaced(from, offset));
      return value;
    });
    batch.forEach(({ offset, width }, at) =>
      emitStore(code, viewOfSize(width), width, displaced(to, offset), values[at]),
    );
  }
}

export function fillBytes(selection: Selection, to: Argument, byte: bigint, total: number): void {
  const chunks = chunksOf(total, total >= 32 ? 16 : 8);
  const needsWord = byte !== 0n && chunks.some(({ width }) => width < 16);
  const word = needsWord ? integerValue(selection, byte * 0x0101010101010101n, X) : ZR;
  const vector = total >= 32 ? selection.addValue(VECTOR) : NONE;
  if (vector !== NONE) selection.code.emit(rows.MOVI(V16), vector, immediate(byte));
  for (const { offset, width } of chunks) {
    emitStore(selection.code, viewOfSize(width), width, displaced(to, offset), width === 16 ? vector : word);
  }
}
