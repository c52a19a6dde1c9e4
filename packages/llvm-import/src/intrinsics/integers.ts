import { Op, bitsOf, type IntrinsicName, laneTypeOf, type Predicate } from '@placement/ir';
import { direct, lanewise, sameNamed, tableOf, type Expansion, type Expansions, whole } from './expander.js';

/** The second operand says that zero never comes. */
function countZeros(name: 'ctlz' | 'cttz'): Expansion {
  return whole('ii', ({ emit }, [value, neverZero]) =>
    emit.apply(emit.ssa.integerOf(neverZero) === 0n ? name : `${name}_nonzero`, value),
  );
}

function withOverflow(name: IntrinsicName): Expansion {
  return lanewise('ii', ({ emit }, operands) => emit.intrinsic(name, operands, [emit.typeOf(operands[0]), 'i1']));
}

function threeWayCompare(greater: Predicate, less: Predicate): Expansion {
  return whole('ii', ({ emit }, [left, right], type) => {
    const test = (predicate: Predicate) => emit.resize(emit.compare(predicate, left, right), bitsOf(laneTypeOf(type)));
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

const SUMS = ['sadd', 'uadd', 'ssub', 'usub'] as const;

export const INTEGER_INTRINSICS: Expansions = {
  ...sameNamed('i', 'ctpop', 'bswap', 'bitreverse', 'abs'),
  ...sameNamed('iii', 'fshl', 'fshr'),
  ...sameNamed('ii', 'smin', 'smax', 'umin', 'umax'),
  ctlz: countZeros('ctlz'),
  cttz: countZeros('cttz'),
  ...tableOf('*.sat', [...SUMS], (name) => direct('ii', `${name}_sat`)),
  ...tableOf('*.with.overflow', [...SUMS, 'smul', 'umul'], (name) => withOverflow(`${name}_overflow`)),
  'sshl.sat': saturatingShift(true),
  'ushl.sat': saturatingShift(false),
  scmp: threeWayCompare('sgt', 'slt'),
  ucmp: threeWayCompare('ugt', 'ult'),
};
