/**
 * The intrinsics of MMX, SSE and SSE2 that clang doesn't write as plain IR, by their names in LLVM. An `__m64` lies in
 * the low half of a vector register, so no value is ever in a register of MMX.
 */
import { Constraint, NONE } from '@placement/contracts';
import { bytesOf, isVector, type LocalId, type StepId, type Type } from '@placement/ir';
import { immediate, memoryAtRegister, operand } from '@placement/machine-ir';
import type { Selection } from '@placement/select';
import { AND, FLOAT_COMPARE, FLOAT_SIGNALLING_COMPARE, OR, SET, TRANSFER, ZERO_EXTEND } from '../../opcodes.js';
import { RDI } from '../../registers.js';
import {
  type Binary,
  EMMS,
  EXTRACT_WORD,
  FIRST_LANE_TO_INTEGER,
  FLOAT_TESTS,
  type FloatSuffix,
} from '../../sse-opcodes.js';
import { INSERT_WORD, MASKED_HALF_STORE, MASKED_STORE, type Shift, type Unary } from '../../sse-opcodes.js';
import { memoryAt } from '../addresses.js';
import { registerOf } from '../constants.js';
import { registerWidthOf } from '../forms.js';
import { gatherSigns, inFirstLane } from './lanes.js';
import { type LaneBits, type Vector, vectorOf, VectorWriter } from './writer.js';

/** It gives the result if that is a vector, and else defines it. */
type Select = (writer: VectorWriter, inputs: readonly Vector[], result: LocalId) => Vector | void;

interface Entry {
  /** The parameters and then the result: `x` is a vector of 16 bytes, `m` one of 8, and the others are types. */
  readonly shape: string;
  readonly select: Select;
}

/** These store, or follow a rounding mode that the program may change around them. */
const STAYS_IN_PLACE = /maskmov|movnt|emms|\.cvt(?:[ps][sd]2|pi2ps)/;

const [XMM_PAIR, MMX_PAIR] = ['x x > x', 'm m > m'];
const HIGH_HALF = 0b11_10_11_10;

let table: Map<string, Entry> | undefined;

function entryNamed(name: string): Entry | undefined {
  if (table === undefined) {
    const entries = (table = new Map<string, Entry>());
    const add: Add = (suffix, shape, select) => entries.set(`x86.${suffix}`, { shape, select });
    for (const addAll of [addIntegers, addShifts, addFloats, addMmx]) addAll(add);
  }
  return table.get(name);
}

export function targetIntrinsic(
  name: string,
  parameters: readonly Type[],
  results: readonly Type[],
): 'pure' | 'effect' | undefined {
  const spell = (type: Type): string =>
    !isVector(type) ? type : bytesOf(type) === 16 ? 'x' : bytesOf(type) === 8 ? 'm' : type;
  if (entryNamed(name)?.shape !== [...parameters.map(spell), '>', ...results.map(spell)].join(' ')) return undefined;
  return STAYS_IN_PLACE.test(name) ? 'effect' : 'pure';
}

export function selectTargetIntrinsic(selection: Selection, step: StepId): void {
  const { ssa } = selection;
  const writer = new VectorWriter(selection);
  const result = ssa.resultsOf(step).at(0) ?? NONE;
  const entry = entryNamed(ssa.targetIntrinsicOf(step));
  if (entry === undefined)
    throw selection.refusal(`lowering has left \`${ssa.targetIntrinsicOf(step)}\`, which x86_64 lacks`);
  if (result === NONE && !entry.shape.endsWith('>')) return;
  const vector = entry.select(writer, ssa.argumentsOf(step).map(vectorOf), result);
  if (vector) writer.define(result, vector);
}

type Add = (name: string, shape: string, select: Select) => void;

const binary =
  (mnemonic: Binary): Select =>
  (writer, [left, right]) =>
    writer.binary(mnemonic, left, right);
const unary =
  (mnemonic: Unary): Select =>
  (writer, [input]) =>
    writer.unary(mnemonic, input);
const signs =
  (bits: LaneBits): Select =>
  (writer, [input], result) =>
    gatherSigns(writer, result, input, bits);

function constantOf({ selection }: VectorWriter, input: Vector): number {
  const value = selection.ssa.numberOf(input.operand);
  if (value !== undefined) return value & 0xff;
  throw selection.refusal(
    `the last argument of \`${selection.ssa.targetIntrinsicOf(selection.step)}\` must be a constant`,
  );
}

/** As `psad.bw` for `psadbw`. */
function dotted(mnemonic: string): string {
  return mnemonic.replace(/(bw|wd|dq|[bwdq])$/, '.$1');
}

function addIntegers(add: Add): void {
  for (const mnemonic of ['pavgb', 'pavgw', 'pmaddwd', 'pmulhw', 'pmulhuw', 'psadbw'] as const) {
    add(`sse2.${dotted(mnemonic)}`, XMM_PAIR, binary(mnemonic));
    add(`mmx.${dotted(mnemonic)}`, MMX_PAIR, binary(mnemonic));
  }
  for (const mnemonic of ['packsswb', 'packssdw', 'packuswb'] as const) {
    add(`sse2.${mnemonic}.128`, XMM_PAIR, binary(mnemonic));
    add(`mmx.${mnemonic}`, MMX_PAIR, (writer, [low, high]) => {
      const both = writer.binary('punpcklqdq', low, high);
      return writer.binary(mnemonic, both, both);
    });
  }
  add('sse2.pmovmskb.128', 'x > i32', signs(8));
  add('sse2.maskmov.dqu', 'x x ptr >', maskedStore(16));
}

/** A count beyond the lane's width shifts all out. */
function addShifts(add: Add): void {
  const shifts: Shift[] = ['psllw', 'pslld', 'psllq', 'psrlw', 'psrld', 'psrlq', 'psraw', 'psrad'];
  for (const mnemonic of shifts) {
    const [stem, lane] = [mnemonic.slice(0, -1), mnemonic.slice(-1)];
    const byScalar: Select = (writer, [input, count]) => {
      const known = writer.selection.ssa.numberOf(count.operand);
      if (known !== undefined) return writer.shift(mnemonic, input, Math.min(known >>> 0, 0xff));
      return writer.binary(mnemonic, input, inFirstLane(writer, count.operand));
    };
    add(`sse2.${stem}.${lane}`, XMM_PAIR, binary(mnemonic));
    add(`mmx.${stem}.${lane}`, MMX_PAIR, binary(mnemonic));
    add(`sse2.${stem}i.${lane}`, 'x i32 > x', byScalar);
    add(`mmx.${stem}i.${lane}`, 'm i32 > m', byScalar);
  }
}

function addFloats(add: Add): void {
  for (const suffix of ['ps', 'ss', 'pd', 'sd'] as const) {
    const set = suffix.endsWith('s') ? 'sse' : 'sse2';
    for (const stem of ['min', 'max'] as const) add(`${set}.${stem}.${suffix}`, XMM_PAIR, binary(`${stem}${suffix}`));
    add(`${set}.cmp.${suffix}`, 'x x i8 > x', floatMask(suffix));
    if (suffix === 'ps' || suffix === 'pd') add(`${set}.movmsk.${suffix}`, 'x > i32', signs(suffix === 'ps' ? 32 : 64));
    else addFirstLanes(add, set, suffix);
  }
  for (const stem of ['rcp', 'rsqrt'] as const) {
    add(`sse.${stem}.ps`, 'x > x', unary(`${stem}ps`));
    add(`sse.${stem}.ss`, 'x > x', (writer, [input]) => writer.binary(`${stem}ss`, input, input));
  }
  for (const mnemonic of ['cvtps2dq', 'cvttps2dq', 'cvtpd2dq', 'cvttpd2dq', 'cvtpd2ps'] as const) {
    add(`sse2.${mnemonic}`, 'x > x', unary(mnemonic));
  }
  add('sse2.cvtsd2ss', XMM_PAIR, binary('cvtsd2ss'));
}

function floatMask(suffix: FloatSuffix): Select {
  return (writer, [left, right, predicate]) => {
    const test = FLOAT_TESTS.at(constantOf(writer, predicate));
    if (test !== undefined) return writer.binary(`cmp${test}${suffix}`, left, right);
    throw writer.selection.refusal(`\`cmp${suffix}\` needs AVX for a predicate above 7: use \`--via llvm\``);
  };
}

function addFirstLanes(add: Add, set: string, suffix: 'ss' | 'sd'): void {
  for (const stem of ['cvt', 'cvtt'] as const) {
    const select: Select = (writer, [input], result) => {
      const { selection } = writer;
      const row = FIRST_LANE_TO_INTEGER(`${stem}${suffix}2si`)(registerWidthOf(selection, result));
      selection.code.emit(row, selection.valueOf(result), writer.register(input));
    };
    add(`${set}.${stem}${suffix}2si`, 'x > i32', select);
    add(`${set}.${stem}${suffix}2si64`, 'x > i64', select);
  }
  for (const test of ['eq', 'neq', 'lt', 'le', 'gt', 'ge']) {
    add(`${set}.comi${test}.${suffix}`, 'x x > i32', comparison(true, test, suffix));
    add(`${set}.ucomi${test}.${suffix}`, 'x x > i32', comparison(false, test, suffix));
  }
}

/** Of a NaN, only `neq` holds. */
function comparison(signals: boolean, test: string, suffix: 'ss' | 'sd'): Select {
  return (writer, inputs, result) => {
    const { selection } = writer;
    const values = inputs.map((input) => writer.register(input));
    if (test.startsWith('l')) values.reverse();
    const row = (signals ? FLOAT_SIGNALLING_COMPARE : FLOAT_COMPARE)(suffix === 'ss' ? 4 : 8);
    selection.code.begin(row.name).use(values[0]).use(values[1]).line(row, operand(0), operand(1));
    const holds =
      test === 'eq'
        ? selection.compute(AND.inRegister(4), selection.compute(SET('e')), selection.compute(SET('np')))
        : test === 'neq'
          ? selection.compute(OR.inRegister(4), selection.compute(SET('ne')), selection.compute(SET('p')))
          : selection.compute(SET(test.endsWith('t') ? 'a' : 'ae'));
    selection.code.emit(ZERO_EXTEND(1), selection.valueOf(result), holds);
  };
}

function maskedStore(size: 8 | 16): Select {
  return (writer, [data, mask, address]) => {
    const { selection } = writer;
    const row = size === 8 ? MASKED_HALF_STORE : MASKED_STORE;
    const values = [writer.register(data), writer.register(mask), registerOf(selection, address.operand)];
    const code = selection.code.begin(row.name).use(values[0]).use(values[1]).use(values[2], Constraint.Fixed, RDI);
    code.line(row, operand(0), operand(1), operand(2), memoryAtRegister(RDI));
  };
}

/** Up to version 19, clang writes each operation on an `__m64` as an intrinsic. */
function addMmx(add: Add): void {
  // prettier-ignore
  const alike: Binary[] = [
    'paddb', 'paddw', 'paddd', 'paddq', 'paddsb', 'paddsw', 'paddusb', 'paddusw',
    'psubb', 'psubw', 'psubd', 'psubq', 'psubsb', 'psubsw', 'psubusb', 'psubusw',
    'pcmpeqb', 'pcmpeqw', 'pcmpeqd', 'pcmpgtb', 'pcmpgtw', 'pcmpgtd', 'pmullw', 'pminub', 'pmaxub', 'pminsw', 'pmaxsw',
  ];
  for (const mnemonic of alike) add(`mmx.${mnemonic.slice(0, -1)}.${mnemonic.slice(-1)}`, MMX_PAIR, binary(mnemonic));
  add('mmx.pmulu.dq', MMX_PAIR, binary('pmuludq'));
  for (const mnemonic of ['pand', 'pandn', 'por', 'pxor'] as const) add(`mmx.${mnemonic}`, MMX_PAIR, binary(mnemonic));
  for (const lane of ['bw', 'wd', 'dq'] as const) {
    add(`mmx.punpckl${lane}`, MMX_PAIR, binary(`punpckl${lane}`));
    add(`mmx.punpckh${lane}`, MMX_PAIR, (writer, [left, right]) =>
      writer.permute('pshufd', writer.binary(`punpckl${lane}`, left, right), HIGH_HALF),
    );
  }
  add('sse.pshuf.w', 'm i8 > m', (writer, [input, control]) =>
    writer.permute('pshuflw', input, constantOf(writer, control)),
  );
  add('mmx.pextr.w', 'm i32 > i32', (writer, [input, lane], result) => {
    const { selection } = writer;
    selection.code.emit(
      EXTRACT_WORD,
      selection.valueOf(result),
      writer.register(input),
      immediate(constantOf(writer, lane) & 3),
    );
  });
  add('mmx.pinsr.w', 'm i32 i32 > m', (writer, [input, word, lane]) =>
    writer.emit(
      INSERT_WORD,
      writer.register(input),
      registerOf(writer.selection, word.operand),
      immediate(constantOf(writer, lane) & 3),
    ),
  );
  add('mmx.pmovmskb', 'm > i32', (writer, [input], result) =>
    gatherSigns(writer, result, writer.unary('movq', input), 8),
  );
  add('mmx.maskmovq', 'm m ptr >', maskedStore(8));
  add('mmx.movnt.dq', 'ptr m >', (writer, [address, input]) => {
    writer.selection.code.emit(TRANSFER(8), memoryAt(writer.selection, address.operand), writer.register(input));
  });
  // Inline assembly may have used the registers.
  add('mmx.emms', '>', ({ selection }) => void selection.code.emit(EMMS));
  // `movq` clears the high half, which must raise no exception.
  for (const stem of ['cvt', 'cvtt'] as const) {
    add(`sse.${stem}ps2pi`, 'x > m', (writer, [input]) => writer.unary(`${stem}ps2dq`, writer.unary('movq', input)));
    add(`sse.${stem}pd2pi`, 'x > m', unary(`${stem}pd2dq`));
  }
  add('sse.cvtpi2pd', 'm > x', unary('cvtdq2pd'));
  add('sse.cvtpi2ps', 'x m > x', (writer, [kept, input]) =>
    writer.binary('movsd', kept, writer.unary('cvtdq2ps', writer.unary('movq', input))),
  );
}
