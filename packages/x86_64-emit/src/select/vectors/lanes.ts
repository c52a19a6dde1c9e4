/** Moves between scalars and lanes. */
import { NONE, type ValueId } from '@placement/contracts';
import { isFloat, type LocalId, Op, type SsaOperand, type StepId } from '@placement/ir';
import { immediate } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { SHR, TRANSFER } from '../../opcodes/table.js';
import {
  EXTRACT_WORD,
  GATHER_SIGNS,
  INSERT_WORD,
  INTO_FIRST_LANE,
  LOAD_HALF,
  PERMUTE,
  STORE_HIGH_HALF,
} from '../../opcodes/sse.js';
import { memoryAt } from '../addresses.js';
import { registerOf } from '../constants.js';
import { registerWidthOf, widthOf } from '../forms.js';
import { liesWithin } from './ranges.js';
import { ANY, inBytes, times } from './shuffle-steps.js';
import { shuffle, UNPACKED } from './shuffles.js';
import { type LaneBits, type Vector, vectorOf, type VectorSelectors, type VectorStep, VectorWriter } from './writer.js';

export const LANE_MOVES: VectorSelectors = {
  splat: (writer, { bits, inputs: [{ operand }] }) =>
    shuffle(
      writer,
      [inFirstLane(writer, operand)],
      times(16, (at) => at % (bits / 8)),
    ),
  insert: selectInserts,
};

export function inFirstLane(writer: VectorWriter, scalar: SsaOperand): Vector {
  const { selection } = writer;
  const width = registerWidthOf(selection, scalar);
  // A load waits until here, since each scalar that waits takes a whole register.
  const memory = writer.memoryOfScalar(scalar, width);
  if (memory === undefined && isFloat(selection.ssa.typeOf(scalar))) return writer.asVector(scalar);
  return writer.emit(INTO_FIRST_LANE(width), memory ?? registerOf(selection, scalar));
}

/** A whole chain of them at once. */
function selectInserts(writer: VectorWriter, last: VectorStep): Vector {
  const { bits } = last;
  const scalars = times(128 / bits, (): SsaOperand => NONE);
  let base = last.inputs[0];
  for (let step: VectorStep | undefined = last; step?.operation === 'insert' && step.bits === bits;) {
    if (scalars[step.lanes[0]] === NONE) scalars[step.lanes[0]] = step.inputs[1].operand;
    base = step.inputs[0];
    step = writer.soleDefinitionOf(base);
  }
  const isBare = writer.isUndefined(base) || !scalars.includes(NONE);
  if (bits === 16) return insertWords(writer, isBare ? undefined : base, scalars);
  const lane = scalars.findIndex((scalar) => scalar !== NONE);
  const isAlone = scalars.every((scalar, at) => at === lane || scalar === NONE);
  if (isAlone) return insertOne(writer, base, scalars[lane], lane, bits);
  const gathered = gather(writer, scalars, bits) ?? base;
  if (isBare) return gathered;
  return shuffle(
    writer,
    [base, gathered],
    inBytes(
      scalars.map((scalar, at) => (scalar === NONE ? at : at + scalars.length)),
      bits / 8,
    ),
  );
}

function insertWords(writer: VectorWriter, base: Vector | undefined, words: readonly SsaOperand[]): Vector {
  let vector = base ?? (words[0] === NONE ? writer.zero : inFirstLane(writer, words[0]));
  words.forEach((word, lane) => {
    if (word === NONE || (lane === 0 && base === undefined)) return;
    const source = writer.memoryOfScalar(word, 2) ?? registerOf(writer.selection, word);
    vector = writer.emit(INSERT_WORD, writer.register(vector), source, immediate(lane));
  });
  return vector;
}

function insertOne(writer: VectorWriter, base: Vector, scalar: SsaOperand, lane: number, bits: LaneBits): Vector {
  const count = 128 / bits;
  if (lane === 0 && bits >= 32 && (writer.isUndefined(base) || writer.bitsOf(base) === 0n)) {
    const memory = writer.memoryOfScalar(scalar, bits / 8);
    if (memory !== undefined) return writer.emit(INTO_FIRST_LANE(bits === 32 ? 4 : 8), memory);
    if (!isFloat(writer.selection.ssa.typeOf(scalar))) return inFirstLane(writer, scalar);
  }
  const memory = bits === 64 ? writer.memoryOfScalar(scalar, 8) : undefined;
  if (memory !== undefined) return writer.emit(LOAD_HALF(lane), writer.register(base), memory);
  const extract = writer.soleDefinitionOf(vectorOf(scalar));
  const isMoved = extract?.operation === 'extract' && extract.bits === bits;
  const lanes = times(count, (at) => (at !== lane ? at : count + (isMoved ? extract.lanes[0] : 0)));
  return shuffle(writer, [base, isMoved ? extract.inputs[0] : inFirstLane(writer, scalar)], inBytes(lanes, bits / 8));
}

/** Joins neighbours, then their pairs, and so on. Undefined if there is no scalar. */
function gather(writer: VectorWriter, scalars: readonly SsaOperand[], bits: number): Vector | undefined {
  if (scalars.length === 1) return scalars[0] === NONE ? undefined : inFirstLane(writer, scalars[0]);
  const half = scalars.length / 2;
  const low = gather(writer, scalars.slice(0, half), bits);
  const memory = bits === 64 ? writer.memoryOfScalar(scalars[1], 8) : undefined;
  if (low !== undefined && memory !== undefined) return writer.emit(LOAD_HALF(1), writer.register(low), memory);
  const high = gather(writer, scalars.slice(half), bits);
  return high === undefined ? low : writer.binary(`punpckl${UNPACKED[(half * bits) as LaneBits]}`, low ?? high, high);
}

/** For lanes of 32 or 64 bits. */
function controlFor(lane: number, bits: number): number {
  return bits === 32 ? 0x55 * lane : 0xee;
}

function movedToFirstLane(writer: VectorWriter, vector: Vector, lane: number, bits: number): Vector {
  return lane === 0 ? vector : writer.permute('pshufd', vector, controlFor(lane, bits));
}

export function extract(writer: VectorWriter, result: LocalId, vector: Vector, lane: number, bits: LaneBits): void {
  const { selection } = writer;
  const { ssa, code } = selection;
  const scalar = selection.valueOf(result);
  if (isFloat(ssa.typeOf(result))) {
    if (lane === 0) writer.define(result, vector);
    else writer.emitInto(scalar, PERMUTE('pshufd'), writer.place(vector), immediate(controlFor(lane, bits)));
  } else if (bits >= 32 || lane === 0) {
    code.emit(TRANSFER(bits === 64 ? 8 : 4), scalar, writer.register(movedToFirstLane(writer, vector, lane, bits)));
  } else if (bits === 16 || lane % 2 === 0) {
    code.emit(EXTRACT_WORD, scalar, writer.register(vector), immediate((lane * bits) / 16));
  } else {
    const word = selection.compute(EXTRACT_WORD, writer.register(vector), immediate(lane >> 1));
    code.emit(SHR(4), scalar, word, immediate(8));
  }
}

/** The `extract` of a mask's lane that a condition is the truncation of, or `NONE`. */
export function maskLaneOf(selection: Selection, condition: SsaOperand): StepId {
  const { ssa } = selection;
  const truncation = selection.definitionAs(Op.Trunc, condition);
  const step = truncation === NONE ? NONE : selection.definitionAs(Op.Vector, ssa.inputOf(truncation));
  if (step === NONE || ssa.formOf(step).operation !== 'extract') return NONE;
  const writer = new VectorWriter(selection);
  const { bits, inputs } = writer.stepAt(step);
  return liesWithin(writer, inputs[0], bits, -1, 0) ? step : NONE;
}

/** A value that has that lane's bit throughout its lowest `width` bytes. */
export function spreadMaskLane(selection: Selection, extract: StepId, width: number): ValueId {
  const writer = new VectorWriter(selection);
  const { bits, lanes, inputs } = writer.stepAt(extract);
  const size = bits / 8;
  const wish = times(16, (at) => (at < width ? lanes[0] * size + (at % size) : ANY));
  return writer.register(shuffle(writer, inputs, wish));
}

/** Stores a lane straight from its register, or emits nothing and gives false. */
export function selectLaneStore(selection: Selection, store: StepId): boolean {
  const { ssa, code } = selection;
  const step = selection.soleDefinitionAs(Op.Vector, ssa.storedOf(store));
  if (step === NONE || ssa.formOf(step).operation !== 'extract' || ssa.accessOf(store) !== 'plain') return false;
  const width = widthOf(selection, ssa.storedOf(store));
  const writer = new VectorWriter(selection);
  const { lanes, bits, inputs } = writer.stepAt(step);
  if (width < 4 || bits !== 8 * width) return false;
  const isHigh = width === 8 && lanes[0] === 1;
  const value = writer.register(isHigh ? inputs[0] : movedToFirstLane(writer, inputs[0], lanes[0], bits));
  code.emit(isHigh ? STORE_HIGH_HALF : TRANSFER(width), memoryAt(selection, ssa.addressOf(store)), value);
  return true;
}

export function gatherSigns(writer: VectorWriter, result: LocalId, vector: Vector, bits: LaneBits): void {
  const row = GATHER_SIGNS(bits === 64 ? 'movmskpd' : bits === 32 ? 'movmskps' : 'pmovmskb');
  const source = writer.register(bits === 16 ? writer.binary('packsswb', vector, writer.zero) : vector);
  writer.selection.code.emit(row, writer.selection.valueOf(result), source);
}

export function sumBytes(writer: VectorWriter, result: LocalId, vector: Vector): void {
  const halves = writer.binary('psadbw', vector, writer.zero);
  extract(writer, result, writer.binary('paddq', movedToFirstLane(writer, halves, 1, 64), halves), 0, 8);
}
