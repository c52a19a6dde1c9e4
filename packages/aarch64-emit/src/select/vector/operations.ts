/** Which operations on vectors we select, and by what. Lowering expands the others. */
import type { ValueId } from '@placement/contracts';
import { bitsOf, laneTypeOf, type SsaOperand, type StepId, type VectorForm, type VectorOperation } from '@placement/ir';
import { immediate, type Opcode } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { half, whole } from '../../opcodes/vector/lanes.js';
import * as rows from '../../opcodes/vector/table.js';
import { selectAndOr, selectBlend, selectShiftByLanes, selectShiftOfAll } from './bitwise.js';
import { selectFloatProduct } from './floats.js';
import { emitExtract, selectInsert, selectSplat } from './lanes.js';
import { type Comparison, COMPARISONS, selectComparison, selectInverse, selectSignBits } from './masks.js';
import { selectFloatTruncation, selectTruncation } from './narrowing.js';
import { computed, extensionBy, laneBitsOf, registerFor, registersFor } from './operands.js';
import { type NativeReduction, REDUCTIONS, selectReduction } from './reductions.js';
import { selectShuffle } from './shuffles.js';
import { selectLongDistance, selectProduct, selectSum } from './sums.js';
import { emitExtension } from './widening.js';

/** `bits` are those of an operand's lane. */
type Select = (selection: Selection, result: ValueId, step: StepId, bits: number) => void;

/** The first row takes the operands, and each other the result of the one before it. */
function chain(rowsFor: (bits: number) => Opcode[]): Select {
  return (selection, result, step, bits) => {
    const [last, ...earlier] = rowsFor(bits).toReversed();
    const given = registersFor(selection, ...selection.ssa.argumentsOf(step));
    selection.code.emit(
      last,
      result,
      ...earlier.reduceRight((inputs, row) => [computed(selection, row, ...inputs)], given),
    );
  };
}

function one<Mnemonic extends string>(
  group: rows.VectorRows<Mnemonic>,
  mnemonic: NoInfer<Mnemonic>,
  width?: number,
): Select {
  return chain((bits) => [group(mnemonic, whole(width ?? bits))]);
}

function ofOperands(
  select: (selection: Selection, result: ValueId, operands: SsaOperand[], bits: number) => void,
): Select {
  return (selection, result, step, bits) => select(selection, result, selection.ssa.argumentsOf(step), bits);
}

function ofOperand(select: (selection: Selection, result: ValueId, operand: SsaOperand, bits: number) => void): Select {
  return (selection, result, step, bits) => select(selection, result, selection.ssa.operand(step, 0), bits);
}

const extending: Select = (selection, result, step, bits) => {
  if (selectLongDistance(selection, result, step, bits * 2)) return;
  const extension = extensionBy(selection, step);
  if (extension !== undefined) emitExtension(selection, result, extension, bits);
};

const magnitude: Select = (selection, result, step, bits) => {
  if (!selectLongDistance(selection, result, step, bits)) one(rows.UNARY, 'abs')(selection, result, step, bits);
};

const extracting: Select = (selection, _, step, bits) => {
  const { ssa } = selection;
  const source = { register: registerFor(selection, ssa.operand(step, 0)), lane: immediate(ssa.formOf(step).lanes[0]) };
  emitExtract(selection, ssa.result(step), source, bits);
};

const swappingBytes = (bits: number) => rows.UNARY(bits === 16 ? 'rev16' : bits === 32 ? 'rev32' : 'rev64', whole(8));

function listOperations(): Partial<Record<VectorOperation, Select>> {
  const { BINARY, UNARY } = rows;
  const all: Partial<Record<VectorOperation, Select>> = {
    ...{ splat: ofOperand(selectSplat), insert: selectInsert, extract: extracting, shuffle: selectShuffle },
    ...{ xor: one(BINARY, 'eor', 8), and_not: one(BINARY, 'bic', 8), not: ofOperand(selectInverse) },
    and: (selection, result, step, bits) => selectAndOr(selection, result, step, true, bits),
    or: (selection, result, step, bits) => selectAndOr(selection, result, step, false, bits),
    ...{ select: ofOperands(selectBlend), sign_bits: ofOperand(selectSignBits) },
    add: (selection, result, step, bits) => selectSum(selection, result, step, 'add', bits),
    sub: (selection, result, step, bits) => selectSum(selection, result, step, 'sub', bits),
    ...{ mul: selectProduct, abs: magnitude, ctlz: one(UNARY, 'clz'), ctlz_nonzero: one(UNARY, 'clz') },
    ...{ smin: one(BINARY, 'smin'), smax: one(BINARY, 'smax'), umin: one(BINARY, 'umin'), umax: one(BINARY, 'umax') },
    ...{ sadd_sat: one(BINARY, 'sqadd'), uadd_sat: one(BINARY, 'uqadd') },
    ...{ ssub_sat: one(BINARY, 'sqsub'), usub_sat: one(BINARY, 'uqsub') },
    bswap: chain((bits) => [swappingBytes(bits)]),
    bitreverse: chain((bits) => [...(bits > 8 ? [swappingBytes(bits)] : []), UNARY('rbit', whole(8))]),
    ctpop: chain((bits) => [
      UNARY('cnt', whole(8)),
      ...[8, 16, 32].filter((each) => each < bits).map((each) => rows.PAIR_SUMS('uaddlp', whole(each))),
    ]),
    ...{ zext_low: extending, zext_high: extending, sext_low: extending, sext_high: extending },
    ...{ trunc_pair: selectTruncation, fptrunc_pair: ofOperands(selectFloatTruncation) },

    ...{ fadd: one(BINARY, 'fadd'), fsub: one(BINARY, 'fsub'), fdiv: one(BINARY, 'fdiv') },
    ...{ fmul: ofOperands(selectFloatProduct), fma: ofOperands(selectFloatProduct) },
    ...{ fmin: one(BINARY, 'fminnm'), fmax: one(BINARY, 'fmaxnm') },
    ...{ fminimum: one(BINARY, 'fmin'), fmaximum: one(BINARY, 'fmax') },
    ...{ fneg: one(UNARY, 'fneg'), fabs: one(UNARY, 'fabs'), sqrt: one(UNARY, 'fsqrt') },
    ...{ floor: one(UNARY, 'frintm'), ceil: one(UNARY, 'frintp'), ftrunc: one(UNARY, 'frintz') },
    ...{ round: one(UNARY, 'frinta'), roundeven: one(UNARY, 'frintn') },
    ...{ rint: one(UNARY, 'frintx'), nearbyint: one(UNARY, 'frinti') },
    ...{ sitofp: one(UNARY, 'scvtf'), uitofp: one(UNARY, 'ucvtf') },
    ...{ fptosi: one(UNARY, 'fcvtzs'), fptoui: one(UNARY, 'fcvtzu') },
    fpext_low: chain(() => [rows.WIDEN('fcvtl', half(32, false))]),
    fpext_high: chain(() => [rows.WIDEN('fcvtl', half(32, true))]),
  };
  for (const shift of ['shl', 'lshr', 'ashr'] as const) {
    all[shift] = (selection, result, step, bits) => selectShiftByLanes(selection, result, step, shift, bits);
    all[`${shift}_all`] = (selection, result, step, bits) => selectShiftOfAll(selection, result, step, shift, bits);
  }
  for (const predicate of Object.keys(COMPARISONS) as Comparison[]) {
    all[predicate] = (selection, result, step, bits) => selectComparison(selection, result, step, predicate, bits);
  }
  for (const reduction of Object.keys(REDUCTIONS) as NativeReduction[]) {
    all[reduction] = (selection, _, step, bits) => selectReduction(selection, step, reduction, bits);
  }
  return all;
}

let operations: Partial<Record<VectorOperation, Select>> | undefined;

const ONLY_TO_32_BITS = /^(reduce_)?[su]m(in|ax)$|^ctlz/;

export function selectsVector({ operation, type }: VectorForm): boolean {
  operations ??= listOperations();
  return operation in operations && !(bitsOf(laneTypeOf(type)) === 64 && ONLY_TO_32_BITS.test(operation));
}

export function selectVector(selection: Selection, step: StepId): void {
  const { ssa } = selection;
  const { operation } = ssa.formOf(step);
  const select = (operations ??= listOperations())[operation];
  if (select === undefined) throw selection.refusal(`AArch64 has no instruction for \`${operation}\` on vectors`);
  select(selection, selection.valueOf(ssa.result(step)), step, laneBitsOf(ssa, step));
}
