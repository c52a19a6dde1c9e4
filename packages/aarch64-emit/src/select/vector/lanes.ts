/** Moves between a scalar and the lanes of a vector, straight from or to memory where they can. */
import { Constraint, NONE, type ValueId } from '@placement/contracts';
import { isFloat, type LocalId, Op, type SsaOperand, type StepId } from '@placement/ir';
import { type Argument, Base, immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { viewOfSize } from '../../opcodes/operands.js';
import { FMOV, LDR } from '../../opcodes/table.js';
import { whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { memoryFor } from '../addresses.js';
import { emitStore } from '../memory.js';
import { valueFor, valueOrZero } from '../values.js';
import { ANY_WIDTH, computed, constantBits, laneBitsOf, madeBy, registerFor } from './operands.js';

export interface LaneSource {
  readonly register: ValueId;
  readonly lane: Argument;
}

/** A structured access takes no other address. */
function isBare({ base, offset, index, symbol }: Argument): boolean {
  return base === Base.Value && offset === 0 && index === NONE && symbol === '';
}

function memoryBehind(selection: Selection, scalar: SsaOperand, bits: number): Argument | undefined {
  const load = selection.foldableLoad(scalar);
  return load === NONE ? undefined : memoryFor(selection, selection.ssa.addressOf(load), bits / 8);
}

/** The scalar as a lane of a vector register, unless it is in a general one. */
export function asLane(selection: Selection, scalar: SsaOperand, bits: number): LaneSource | undefined {
  const { ssa } = selection;
  const extract = madeBy(selection, scalar, 'extract', bits);
  if (extract !== NONE) {
    return { register: registerFor(selection, ssa.operand(extract, 0)), lane: immediate(ssa.formOf(extract).lanes[0]) };
  }
  const cast = selection.definitionAs(Op.Bitcast, scalar);
  const float = isFloat(ssa.typeOf(scalar)) || cast === NONE ? scalar : ssa.inputOf(cast);
  return isFloat(ssa.typeOf(float)) ? { register: valueFor(selection, float), lane: immediate(0) } : undefined;
}

function loadedLane(selection: Selection, memory: Argument, bits: number): LaneSource {
  return { register: computed(selection, LDR(whole(bits).scalar, bits / 8), memory), lane: immediate(0) };
}

export function selectSplat(selection: Selection, result: ValueId, scalar: SsaOperand, bits: number): void {
  const { code } = selection;
  const memory = memoryBehind(selection, scalar, bits);
  if (memory !== undefined && isBare(memory))
    return void code.emit(rows.LOAD_ALL_LANES(1, whole(bits)), result, memory);
  const source = memory === undefined ? asLane(selection, scalar, bits) : loadedLane(selection, memory, bits);
  if (source === undefined) code.emit(rows.DUP(whole(bits)), result, valueOrZero(selection, scalar));
  else code.emit(rows.DUP_LANE(whole(bits)), result, source.register, source.lane);
}

export function selectInsert(selection: Selection, result: ValueId, step: StepId, bits: number): void {
  const { ssa, code } = selection;
  const [vector, scalar] = ssa.argumentsOf(step);
  const [lane] = ssa.formOf(step).lanes;
  const isEmpty = ssa.isUndefined(vector);
  if (isEmpty && lane !== 0) return selectSplat(selection, result, scalar, bits);
  const memory = memoryBehind(selection, scalar, bits);
  // To write a register's scalar clears the rest of it.
  const isAlone = lane === 0 && (isEmpty || constantBits(ssa, vector) === 0n);
  if (memory !== undefined && isAlone) return void code.emit(LDR(whole(bits).scalar, bits / 8), result, memory);
  if (memory !== undefined && isBare(memory)) {
    return void code.emit(rows.LOAD_LANE(bits)(1, lane), result, registerFor(selection, vector), memory);
  }
  const source = memory === undefined ? asLane(selection, scalar, bits) : loadedLane(selection, memory, bits);
  if (source === undefined) {
    const integer = valueOrZero(selection, scalar);
    if (isAlone && (isEmpty || bits >= 32)) code.emit(fromInteger(bits), result, integer);
    else code.emit(rows.INS(bits), result, registerFor(selection, vector), immediate(lane), integer);
  } else if (isEmpty) {
    moveLaneDown(selection, result, source, bits);
  } else if (isAlone) {
    code.emit(rows.LANE_TO_FLOAT(bits), result, source.register, source.lane);
  } else {
    const kept = registerFor(selection, vector);
    code.emit(rows.INS_LANE(bits), result, kept, immediate(lane), source.register, source.lane);
  }
}

export function fromInteger(bits: number) {
  return FMOV(whole(Math.max(bits, 32)).scalar, viewOfSize(bits / 8));
}

/** The first lane needs no instruction, if the two values share a register. */
function moveLaneDown({ code }: Selection, result: ValueId, { register, lane }: LaneSource, bits: number): void {
  if (lane.offset === 0) code.begin('first_lane').def(result, Constraint.Tied, 1).use(register);
  else code.emit(rows.LANE_TO_FLOAT(bits), result, register, lane);
}

/** An integer gets zeros above it. */
export function emitExtract(selection: Selection, result: LocalId, source: LaneSource, bits: number): void {
  const value = selection.valueOf(result);
  if (isFloat(selection.ssa.typeOf(result))) moveLaneDown(selection, value, source, bits);
  else selection.code.emit(rows.UMOV(bits), value, source.register, source.lane);
}

/** Emits a plain store of a vector's lane, or else emits nothing and gives false. */
export function selectLaneStore(selection: Selection, store: StepId): boolean {
  const { ssa, code } = selection;
  const extract = madeBy(selection, ssa.storedOf(store), 'extract', ANY_WIDTH);
  if (extract === NONE || ssa.accessOf(store) !== 'plain') return false;
  const [lane] = ssa.formOf(extract).lanes;
  if (lane !== 0 && selection.uses.countOf(ssa.storedOf(store)) > 1) return false;
  const bits = laneBitsOf(ssa, extract);
  const vector = registerFor(selection, ssa.operand(extract, 0));
  const memory = memoryFor(selection, ssa.addressOf(store), bits / 8);
  if (lane !== 0 && isBare(memory)) code.emit(rows.STORE_LANE(bits)(1, lane), vector, memory);
  else {
    const stored = lane === 0 ? vector : computed(selection, rows.LANE_TO_FLOAT(bits), vector, immediate(lane));
    emitStore(code, whole(bits).scalar, bits / 8, memory, stored);
  }
  return true;
}
