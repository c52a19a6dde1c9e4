/** What a target lacks, in terms of other operations on its vector registers. */
import { NONE } from '@placement/contracts';
import { ANY_LANE, type Arrangement, float, laneCountOf, lanesOfBits, type SsaOperand } from '@placement/ir';
import { alternateFields } from '../legalise/bit-intrinsics.js';
import { leastSigned } from '../legalise/expander.js';
import { doubled, halved, laneBitsOf, tabulate } from './arrangements.js';
import { COMPARISONS } from './comparisons.js';
import type { Expansion, Expansions, RegisterBuilder } from './registers.js';
import { permute, shuffle } from './shuffles.js';

export function signsOf(build: RegisterBuilder, type: Arrangement, value: SsaOperand): SsaOperand {
  if (build.selects('ashr_all', type)) return build.shiftAll('ashr', type, value, laneBitsOf(type) - 1);
  return build.apply('slt', type, value, build.repeated(type, 0n));
}

/** Negates the lanes in which `signs` has all ones. */
export function withSigns(build: RegisterBuilder, type: Arrangement, value: SsaOperand, signs: SsaOperand): SsaOperand {
  return build.apply('sub', type, build.apply('xor', type, value, signs), signs);
}

/** By a count for each lane, which may be the same in all. */
export function shiftBy(
  build: RegisterBuilder,
  operation: 'shl' | 'lshr' | 'ashr',
  type: Arrangement,
  value: SsaOperand,
  counts: SsaOperand,
): SsaOperand {
  if (counts === NONE) return NONE;
  const constant = build.repeatedIn(type, counts);
  if (constant !== undefined)
    return build.shiftAll(operation, type, value, Number(constant % BigInt(laneBitsOf(type))));
  const splat = build.definitionAs('splat', counts);
  if (splat === NONE || build.ssa.formOf(splat).type !== type || !build.selects(`${operation}_all`, type)) {
    return build.apply(operation, type, value, counts);
  }
  return build.apply(`${operation}_all`, type, value, build.resize(build.ssa.operand(splat, 0), 'i32'));
}

function masked(build: RegisterBuilder, type: Arrangement, value: SsaOperand, mask: bigint): SsaOperand {
  return build.apply('and', type, value, build.repeated(type, mask));
}

function signBitOf(build: RegisterBuilder, type: Arrangement): SsaOperand {
  return build.repeated(type, leastSigned(laneBitsOf(type)));
}

/** Bytes shift in pairs, and lose what comes over from the neighbour. */
function byteShift(operation: 'shl' | 'lshr'): Expansion {
  return (build, type, [value, given]) => {
    const count = build.ssa.numberOf(given);
    if (type !== 'v16i8' || count === undefined) return NONE;
    const kept = operation === 'shl' ? 0xff << count : 0xff >> count;
    return masked(build, type, build.shiftAll(operation, 'v8i16', value, count), BigInt(kept));
  };
}

function extreme(predicate: 'slt' | 'sgt' | 'ult' | 'ugt'): Expansion {
  return (build, type, [left, right]) => {
    if (predicate[0] === 's' || !build.selects('usub_sat', type)) {
      return build.apply('select', type, build.apply(predicate, type, left, right), left, right);
    }
    const excess = build.apply('usub_sat', type, left, right);
    return predicate === 'ult' ? build.apply('sub', type, left, excess) : build.apply('add', type, excess, right);
  };
}

/** It has overflowed where the result lies on the other side of `left` than the sign of `right` says. */
function signedSaturation(operation: 'add' | 'sub'): Expansion {
  return (build, type, [left, right]) => {
    const wrapped = build.apply(operation, type, left, right);
    const fell = build.apply(operation === 'add' ? 'slt' : 'sgt', type, wrapped, left);
    const overflowed = build.apply('xor', type, fell, signsOf(build, type, right));
    const limit = build.apply('xor', type, signsOf(build, type, wrapped), signBitOf(build, type));
    return build.apply('select', type, overflowed, limit, wrapped);
  };
}

function funnelShift(isLeft: boolean): Expansion {
  return (build, type, [high, low, counts]) => {
    const bits = laneBitsOf(type);
    const constant = build.repeatedIn(type, counts);
    if (constant !== undefined) {
      const count = Number(constant % BigInt(bits));
      if (count === 0) return isLeft ? high : low;
      const up = isLeft ? count : bits - count;
      return build.apply(
        'or',
        type,
        build.shiftAll('shl', type, high, up),
        build.shiftAll('lshr', type, low, bits - up),
      );
    }
    // The rest is the width less the count, which may be the whole width and so takes two shifts.
    const count = masked(build, type, counts, BigInt(bits - 1));
    const rest = build.apply('xor', type, count, build.repeated(type, BigInt(bits - 1)));
    const upper = shiftBy(build, 'shl', type, build.shiftAll('shl', type, high, isLeft ? 0 : 1), isLeft ? count : rest);
    const lower = shiftBy(
      build,
      'lshr',
      type,
      build.shiftAll('lshr', type, low, isLeft ? 1 : 0),
      isLeft ? rest : count,
    );
    return build.apply('or', type, upper, lower);
  };
}

function countInBytes(build: RegisterBuilder, value: SsaOperand): SsaOperand {
  const lower = (fields: SsaOperand, width: number) => masked(build, 'v16i8', fields, alternateFields(width));
  const down = (fields: SsaOperand, width: number) => build.shiftAll('lshr', 'v8i16', fields, width);
  const inTwos = build.apply('sub', 'v16i8', value, lower(down(value, 1), 1));
  const inFours = build.apply('add', 'v16i8', lower(down(inTwos, 2), 2), lower(inTwos, 2));
  return lower(build.apply('add', 'v16i8', down(inFours, 4), inFours), 4);
}

function reverseBytes(build: RegisterBuilder, type: Arrangement, [value]: readonly SsaOperand[]): SsaOperand {
  const last = laneBitsOf(type) / 8 - 1;
  const lanes = tabulate(16, (lane) => lane ^ last);
  if (build.selects('shuffle', 'v16i8', lanes)) return permute(build, 'v16i8', value, build.anything, lanes);
  const pairs = shuffle(build, 'v8i16', value, value, (lane) => lane ^ (last >> 1));
  return build.apply('fshl', 'v8i16', pairs, pairs, build.repeated('v8i16', 8n));
}

function extension(isSigned: boolean, isHigh: boolean): Expansion {
  return (build, type, [value]) => {
    const count = laneCountOf(type);
    const fill = isSigned ? signsOf(build, type, value) : build.repeated(type, 0n);
    return shuffle(build, type, value, fill, (lane) => (lane & 1) * count + (lane >> 1) + (isHigh ? count / 2 : 0));
  };
}

export function upperHalfOf(build: RegisterBuilder, value: SsaOperand): SsaOperand {
  return shuffle(build, 'v2f64', value, value, (lane) => (lane === 0 ? 1 : ANY_LANE));
}

export const EXPANSIONS: Expansions = {
  ...COMPARISONS,
  not: (build, type, [value]) => build.apply('xor', type, value, build.repeated(type, -1n)),
  and_not: (build, type, [left, right]) => build.write('and', type, [left, build.apply('not', type, right)]),
  select: (build, type, [mask, left, right]) =>
    build.apply('or', type, build.apply('and', type, mask, left), build.apply('and_not', type, right, mask)),
  splat: (build, type, [scalar]) => {
    const first = build.insert(type, build.anything, scalar, 0);
    return permute(build, type, first, build.anything, new Array<number>(laneCountOf(type)).fill(0));
  },

  mul: (build, type, [left, right]) => {
    if (type !== 'v16i8') return NONE;
    const even = masked(build, 'v8i16', build.apply('mul', 'v8i16', left, right), 0xffn);
    const odd = [build.shiftAll('lshr', 'v8i16', left, 8), masked(build, 'v8i16', right, 0xff00n)];
    return build.apply('or', type, even, build.apply('mul', 'v8i16', ...odd));
  },
  umul_high: (build, type, inputs) => {
    if (type === 'v2i64') return NONE;
    const halves = (['zext_low', 'zext_high'] as const).map((half) => {
      const product = build.apply('mul', doubled(type), ...inputs.map((input) => build.apply(half, type, input)));
      return build.shiftAll('lshr', doubled(type), product, laneBitsOf(type));
    });
    return build.apply('trunc_pair', doubled(type), ...halves);
  },
  shl: (build, type, [value, counts]) => {
    const [constant, bits] = [build.constantBitsOf(counts), laneBitsOf(type)];
    if (constant === undefined) return NONE;
    const powers = lanesOfBits(constant, bits).map((count) => 1n << (count % BigInt(bits)));
    return build.apply('mul', type, value, build.ofLanes(type, powers));
  },
  shl_all: byteShift('shl'),
  lshr_all: byteShift('lshr'),
  ashr_all: (build, type, [value, given]) => {
    const count = build.ssa.numberOf(given);
    if (count === undefined) return NONE;
    const sign = build.repeated(type, 1n << BigInt(laneBitsOf(type) - 1 - count));
    return withSigns(build, type, build.shiftAll('lshr', type, value, count), sign);
  },
  fshl: funnelShift(true),
  fshr: funnelShift(false),

  smin: extreme('slt'),
  smax: extreme('sgt'),
  umin: extreme('ult'),
  umax: extreme('ugt'),
  abs: (build, type, [value]) => {
    const choice = (['smax', 'umin'] as const).find((operation) => build.selects(operation, type));
    if (choice === undefined) return withSigns(build, type, value, signsOf(build, type, value));
    return build.apply(choice, type, value, build.apply('sub', type, build.repeated(type, 0n), value));
  },
  uadd_sat: (build, type, [left, right]) => {
    const sum = build.apply('add', type, left, right);
    return build.apply('or', type, sum, build.apply('ult', type, sum, left));
  },
  usub_sat: (build, type, inputs) =>
    build.apply('and', type, build.apply('sub', type, ...inputs), build.apply('ugt', type, ...inputs)),
  sadd_sat: signedSaturation('add'),
  ssub_sat: signedSaturation('sub'),

  bswap: reverseBytes,
  bitreverse: (build, type, [value]) => {
    if (type !== 'v16i8') return build.apply('bitreverse', 'v16i8', build.apply('bswap', type, value));
    return [4, 2, 1].reduce((bits, width) => {
      const raised = build.shiftAll('shl', 'v8i16', masked(build, type, bits, alternateFields(width)), width);
      const lowered = masked(build, type, build.shiftAll('lshr', 'v8i16', bits, width), alternateFields(width));
      return build.apply('or', type, raised, lowered);
    }, value);
  },
  ctpop: (build, type, [value]) => {
    if (type === 'v16i8') return countInBytes(build, value);
    // The top byte gathers the counts of those below it.
    let counts = build.apply('ctpop', 'v16i8', value);
    for (let width = 8; width < laneBitsOf(type); width *= 2) {
      counts = build.apply('add', 'v16i8', counts, build.shiftAll('shl', type, counts, width));
    }
    return build.shiftAll('lshr', type, counts, laneBitsOf(type) - 8);
  },
  cttz: (build, type, [value]) => {
    const below = build.apply('add', type, value, build.repeated(type, -1n));
    return build.apply('ctpop', type, build.apply('and_not', type, below, value));
  },
  ctlz_nonzero: (build, type, inputs) => build.apply('ctlz', type, ...inputs),
  cttz_nonzero: (build, type, inputs) => build.apply('cttz', type, ...inputs),

  fneg: (build, type, [value]) => build.apply('xor', type, value, signBitOf(build, type)),
  fabs: (build, type, [value]) => build.apply('and_not', type, value, signBitOf(build, type)),
  copysign: (build, type, [magnitude, sign]) =>
    build.apply(
      'or',
      type,
      build.apply('fabs', type, magnitude),
      build.apply('and', type, sign, signBitOf(build, type)),
    ),

  zext_low: extension(false, false),
  zext_high: extension(false, true),
  sext_low: extension(true, false),
  sext_high: extension(true, true),
  fpext_high: (build, type, [value]) => build.apply('fpext_low', type, upperHalfOf(build, value)),
  trunc_pair: (build, type, [low, high]) => shuffle(build, halved(type), low, high, (lane) => 2 * lane),
  // Both halves convert exactly, so only their sum is rounded.
  uitofp: (build, type, [value]) => {
    if (type !== 'v4i32') return NONE;
    const halves = [build.shiftAll('lshr', type, value, 16), masked(build, type, value, 0xffffn)];
    const [high, low] = halves.map((half) => build.apply('sitofp', type, half));
    const scale = build.repeated('v4f32', float('f32', 2 ** 16).bits);
    return build.apply('fadd', 'v4f32', build.apply('fmul', 'v4f32', high, scale), low);
  },
  sign_bits: (build, type, [signs]) => {
    const count = laneCountOf(type);
    if (type === 'v16i8') return NONE;
    if (build.selects('sign_bits', halved(type))) {
      return build.apply('sign_bits', halved(type), build.apply('trunc_pair', type, signs, build.repeated(type, 0n)));
    }
    const weights = tabulate(count, (lane) => 1n << BigInt(lane));
    const sum = build.apply('reduce_add', type, build.apply('and', type, signs, build.ofLanes(type, weights)));
    return sum === NONE ? NONE : build.resize(sum, 'i32');
  },
};
