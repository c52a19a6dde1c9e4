import { isFloat, isLocal, type LocalId, type SsaOperand, type StepId } from '@placement/ir';
import { type Argument, immediate } from '@placement/machine-ir';
import { type Selection, VECTOR } from '@placement/select';
import { ALIGNED_VECTOR_MOV, FLOAT_MOV, HIGH_TO_LOW, LOW_TO_HIGH, MFENCE, MOV, TRANSFER } from '../opcodes/table.js';
import { VECTOR_MOV, XCHG, ZERO_EXTEND } from '../opcodes/table.js';
import { FLD, FSTP } from '../opcodes/x87.js';
import { memoryAt } from './addresses.js';
import { registerOf } from './constants.js';
import { type Intrinsic, widthOf } from './forms.js';
import { directSourceOf } from './sources.js';
import { selectUpdate } from './updates.js';
import { F80_SIZE, X87Instruction } from './x87.js';

/** Each load on x86 acquires. */
export function emitLoad(selection: Selection, result: LocalId, memory: Argument): void {
  const type = selection.ssa.typeOf(result);
  if (type === 'f80') return new X87Instruction(selection).add(FLD(F80_SIZE), memory).popInto(result).emit('x87_load');
  const row = type === 'f128' ? VECTOR_MOV : (isFloat(type) ? FLOAT_MOV : ZERO_EXTEND)(widthOf(selection, result));
  selection.code.emit(row, selection.valueOf(result), memory);
}

export function emitStore(selection: Selection, value: SsaOperand, memory: Argument): void {
  const { ssa, code } = selection;
  const width = widthOf(selection, value);
  if (width > 8) return emitWideStore(selection, value, memory);
  const constant = isLocal(value) ? undefined : ssa.constantOf(value);
  const bits = constant?.kind === 'float' ? immediate(BigInt.asIntN(width * 8, constant.bits)) : undefined;
  if (bits !== undefined && bits.wide === undefined) code.emit(MOV(width), memory, bits);
  else code.emit((isFloat(ssa.typeOf(value)) ? FLOAT_MOV : MOV)(width), memory, directSourceOf(selection, value));
}

function emitWideStore(selection: Selection, value: SsaOperand, memory: Argument): void {
  if (selection.ssa.typeOf(value) === 'f128') selection.code.emit(VECTOR_MOV, memory, registerOf(selection, value));
  else new X87Instruction(selection).push(value).add(FSTP(F80_SIZE), memory).emit('x87_store');
}

export function selectStore(selection: Selection, store: StepId): void {
  const { ssa, code } = selection;
  const access = ssa.accessOf(store);
  const address = ssa.addressOf(store);
  const value = ssa.storedOf(store);
  if (access === 'plain' && selectUpdate(selection, store)) return;
  if (access === 'seq_cst' && !isFloat(ssa.typeOf(value))) {
    const old = selection.temporary('i64');
    code.emit(XCHG(widthOf(selection, value)), old, registerOf(selection, value), memoryAt(selection, address));
    return;
  }
  emitStore(selection, value, memoryAt(selection, address));
  if (access === 'seq_cst') code.emit(MFENCE);
}

/** With AVX, the aligned move is atomic. */
export function selectLoadPair(selection: Selection, { name, results, inputs: [address] }: Intrinsic): void {
  const [low, high] = results.map((half) => selection.valueOf(half));
  const [whole, upper] = [selection.addValue(VECTOR), selection.temporary('f64')];
  const move = name === 'atomic_load_pair' ? ALIGNED_VECTOR_MOV : VECTOR_MOV;
  selection.code.emit(move, whole, memoryAt(selection, address)).emit(TRANSFER(8), low, whole);
  selection.code.emit(HIGH_TO_LOW, upper, whole).emit(TRANSFER(8), high, upper);
}

export function selectStorePair(selection: Selection, { inputs: [address, ...halves] }: Intrinsic): void {
  const { code } = selection;
  const [low, high, whole] = [0, 1, 2].map(() => selection.addValue(VECTOR));
  code.emit(TRANSFER(8), low, registerOf(selection, halves[0]));
  code.emit(TRANSFER(8), high, registerOf(selection, halves[1])).emit(LOW_TO_HIGH, whole, low, high);
  code.emit(VECTOR_MOV, memoryAt(selection, address), whole);
}
