import { Op, bitsOf, type IntrinsicName, type Predicate } from '@placement/ir';
import { direct, lanewise, type Expansion, type Expansions } from './expander.js';

/** The second operand says that zero never comes. */
function countZeros(name: 'ctlz' | 'cttz'): Expansion {
  return lanewise('ii', ({ emit }, [value, neverZero]) =>
    emit.apply(emit.ssa.integerOf(neverZero) === 0n ? name : `${name}_nonzero`, value),
  );
}

function withOverflow(name: IntrinsicName): Expansion {
  return lanewise('ii', ({ emit }, operands) => emit.intrinsic(name, operands, [emit.typeOf(operands[0]), 'i1']));
}

function threeWayCompare(greater: Predicate, less: Predicate): Expansion {
  return lanewise('ii', ({ emit }, [left, right], type) => {
    const test = (predicate: Predicate) => emit.resize(emit.compare(predicate, left, right), bitsOf(type));
    return emit.binary(Op.Sub, test(greater), test(less));
  });
}

/** A shift has overflowed where shifting back gives another value. */
function saturatingShift(signed: boolean): Expansion {
  return lanewise('ii', ({ emit }, [value, count], type) => {
    const shifted = emit.binary(Op.Shl, value, count);
    const isExact = emit.compare('eq', emit.binary(signed ? Op.Ashr : Op.Lshr, shifted, count), value);
    if (!signed) return emit.select(isExact, shifted, emit.numberLike(value, -1));
    const sign = emit.binary(Op.Ashr, value, emit.numberLike(value, bitsOf(type) - 1));
    const largest = emit.numberLike(value, (1n << BigInt(bitsOf(type) - 1)) - 1n);
    return emit.select(isExact, shifted, emit.binary(Op.Xor, sign, largest));
  });
}

export const INTEGER_INTRINSICS: Expansions = {
  ctlz: countZeros('ctlz'),
  cttz: countZeros('cttz'),
  ctpop: direct('i', 'ctpop'),
  bswap: direct('i', 'bswap'),
  bitreverse: direct('i', 'bitreverse'),
  abs: direct('i', 'abs'),
  fshl: direct('iii', 'fshl'),
  fshr: direct('iii', 'fshr'),
  smin: direct('ii', 'smin'),
  smax: direct('ii', 'smax'),
  umin: direct('ii', 'umin'),
  umax: direct('ii', 'umax'),
  'sadd.sat': direct('ii', 'sadd_sat'),
  'uadd.sat': direct('ii', 'uadd_sat'),
  'ssub.sat': direct('ii', 'ssub_sat'),
  'usub.sat': direct('ii', 'usub_sat'),
  'sshl.sat': saturatingShift(true),
  'ushl.sat': saturatingShift(false),
  'sadd.with.overflow': withOverflow('sadd_overflow'),
  'uadd.with.overflow': withOverflow('uadd_overflow'),
  'ssub.with.overflow': withOverflow('ssub_overflow'),
  'usub.with.overflow': withOverflow('usub_overflow'),
  'smul.with.overflow': withOverflow('smul_overflow'),
  'umul.with.overflow': withOverflow('umul_overflow'),
  scmp: threeWayCompare('sgt', 'slt'),
  ucmp: threeWayCompare('ugt', 'ult'),
};
