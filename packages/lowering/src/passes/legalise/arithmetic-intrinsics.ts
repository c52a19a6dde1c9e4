/** Extremes, overflow and saturation, at any width. */
import { type IntegerPredicate, type IntrinsicName, Op, type SsaOperand } from '@placement/ir';
import { leastSigned, wordTypeFor, type Expander, type Expansion, type Expansions } from './expander.js';

export const ARITHMETIC_EXPANSIONS: Expansions = {
  abs: (build, [value]) => {
    const negated = build.negate(value);
    return [build.select(build.compare('slt', value, 0n), negated, value)];
  },
  smin: extreme('slt'),
  smax: extreme('sgt'),
  umin: extreme('ult'),
  umax: extreme('ugt'),
  uadd_overflow: (build, [left, right]) => {
    const sum = build.binary(Op.Add, left, right);
    return [sum, build.compare('ult', sum, left)];
  },
  usub_overflow: (build, [left, right]) => [build.binary(Op.Sub, left, right), build.compare('ult', left, right)],
  sadd_overflow: (build, [left, right]) => {
    const sum = build.binary(Op.Add, left, right);
    return [sum, differsInSignFromBoth(build, sum, left, right)];
  },
  ssub_overflow: (build, [left, right]) => {
    const difference = build.binary(Op.Sub, left, right);
    return [difference, differsInSignFromBoth(build, left, right, difference)];
  },
  smul_overflow: (build, [left, right]) => multiplyWithOverflow(build, left, right, true),
  umul_overflow: (build, [left, right]) => multiplyWithOverflow(build, left, right, false),
  uadd_sat: saturating('uadd_overflow', (build, left) => build.constant(build.typeOf(left), -1n)),
  usub_sat: saturating('usub_overflow', (build, left) => build.constant(build.typeOf(left), 0n)),
  sadd_sat: saturating('sadd_overflow', signedLimit),
  ssub_sat: saturating('ssub_overflow', signedLimit),
};

function extreme(predicate: IntegerPredicate): Expansion {
  return (build, [left, right]) => [build.select(build.compare(predicate, left, right), left, right)];
}

function differsInSignFromBoth(build: Expander, value: SsaOperand, first: SsaOperand, second: SsaOperand): SsaOperand {
  const differences = build.binary(Op.And, build.binary(Op.Xor, value, first), build.binary(Op.Xor, value, second));
  return build.compare('slt', differences, 0n);
}

function multiplyWithOverflow(build: Expander, left: SsaOperand, right: SsaOperand, signed: boolean): SsaOperand[] {
  const type = build.typeOf(left);
  if (type === 'i64') {
    const [low, high] = build.multiplyWide(left, right, signed);
    return [low, build.compare('ne', high, signed ? build.signOf(low) : 0n)];
  }
  const wide = wordTypeFor(2 * build.bitsOf(left));
  const exact = build.binary(Op.Mul, build.resize(left, wide, signed), build.resize(right, wide, signed));
  const product = build.resize(exact, type);
  return [product, build.compare('ne', exact, build.resize(product, wide, signed))];
}

function saturating(checked: IntrinsicName, limitOf: (build: Expander, left: SsaOperand) => SsaOperand): Expansion {
  return (build, [left, right]) => {
    const limit = limitOf(build, left);
    const [wrapped, overflowed] = build.intrinsic(checked, left, right);
    return [build.select(overflowed, limit, wrapped)];
  };
}

/** A sum or a difference overflows towards the sign of its left operand. */
function signedLimit(build: Expander, left: SsaOperand): SsaOperand {
  return build.binary(Op.Xor, build.signOf(left), ~leastSigned(build.bitsOf(left)));
}
