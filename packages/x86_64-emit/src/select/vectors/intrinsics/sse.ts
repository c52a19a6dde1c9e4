/** The intrinsics of SSE and SSE2, and those of MMX that differ from one only in width. */
import { operand } from '@placement/machine-ir';
import { AND, FLOAT_COMPARE, FLOAT_SIGNALLING_COMPARE, MFENCE, OR, SET, SSE_CONTROL } from '../../../opcodes/table.js';
import { ZERO_EXTEND } from '../../../opcodes/table.js';
import { CLFLUSH, EMMS, FIRST_LANE_TO_INTEGER, FLOAT_TESTS, type FloatSuffix } from '../../../opcodes/sse.js';
import { LFENCE, SFENCE, type Shift } from '../../../opcodes/sse.js';
import { memoryAt } from '../../addresses.js';
import { registerWidthOf } from '../../forms.js';
import { inFirstLane } from '../lanes.js';
import { type Add, binary, constantOf, maskedStore, MMX_PAIR, type Select, signs, unary, XMM_PAIR } from './entries.js';

export function addSse(add: Add): void {
  addIntegers(add);
  addShifts(add);
  addFloats(add);
  addState(add);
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

function addState(add: Add): void {
  // `emms` stays, since inline assembly may have used the registers of MMX.
  const alone = { 'sse.sfence': SFENCE, 'sse2.lfence': LFENCE, 'sse2.mfence': MFENCE, 'mmx.emms': EMMS };
  for (const [name, row] of Object.entries(alone)) add(name, '>', ({ selection }) => void selection.code.emit(row));
  const onMemory = { 'sse.ldmxcsr': SSE_CONTROL.load, 'sse.stmxcsr': SSE_CONTROL.store, 'sse2.clflush': CLFLUSH };
  for (const [name, row] of Object.entries(onMemory)) {
    add(name, 'ptr >', ({ selection }, [{ operand: address }]) => {
      selection.code.emit(row, memoryAt(selection, address)).markVolatile();
    });
  }
}
