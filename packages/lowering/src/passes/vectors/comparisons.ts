/** Each predicate that a target lacks, from those that it has. */
import { NONE } from '@placement/contracts';
import { type Arrangement, FLOAT_PREDICATES, INTEGER_PREDICATES, type Predicate, type SsaOperand } from '@placement/ir';
import { MIRRORED } from '../clean/peepholes.js';
import { leastSigned } from '../legalise/expander.js';
import { laneBitsOf } from './arrangements.js';
import type { Expansion, Expansions, RegisterBuilder } from './registers.js';
import { shuffle } from './shuffles.js';

const OPPOSITES: readonly (readonly [Predicate, Predicate])[] = [
  ['eq', 'ne'],
  ['slt', 'sge'],
  ['sgt', 'sle'],
  ['ule', 'ugt'],
  ['uge', 'ult'],
  ['foeq', 'fune'],
  ['fone', 'fueq'],
  ['folt', 'fuge'],
  ['fogt', 'fule'],
  ['fole', 'fugt'],
  ['foge', 'fult'],
  ['ford', 'funo'],
];

/** In one step, with the operands in either order. */
function directly(build: RegisterBuilder, predicate: Predicate, type: Arrangement, inputs: readonly SsaOperand[]) {
  if (build.selects(predicate, type)) return build.write(predicate, type, inputs);
  const mirrored = MIRRORED[predicate];
  return mirrored && build.selects(mirrored, type) ? build.write(mirrored, type, inputs.toReversed()) : NONE;
}

/** From other predicates, but for its opposite. */
function composed(
  build: RegisterBuilder,
  predicate: Predicate,
  type: Arrangement,
  [left, right]: readonly SsaOperand[],
): SsaOperand {
  switch (predicate) {
    case 'fone':
      return build.apply('or', type, build.apply('folt', type, left, right), build.apply('fogt', type, left, right));
    case 'ford':
      return build.apply('and', type, build.apply('foeq', type, left, left), build.apply('foeq', type, right, right));
    case 'eq': {
      const halves = type === 'v2i64' ? build.apply('eq', 'v4i32', left, right) : NONE;
      const exchanged = shuffle(build, 'v4i32', halves, halves, (lane) => lane ^ 1);
      return build.apply('and', type, halves, exchanged);
    }
    case 'ule':
    case 'uge': {
      const [less, greater] = predicate === 'ule' ? [left, right] : [right, left];
      if (!build.selects('usub_sat', type)) return NONE;
      return build.apply('eq', type, build.apply('usub_sat', type, less, greater), build.repeated(type, 0n));
    }
    case 'ult':
    case 'ugt': {
      const sign = build.repeated(type, leastSigned(laneBitsOf(type)));
      const flipped = [left, right].map((side) => build.apply('xor', type, side, sign));
      return build.apply(predicate === 'ult' ? 'slt' : 'sgt', type, ...flipped);
    }
    default:
      return NONE;
  }
}

function comparison(predicate: Predicate): Expansion {
  return (build, type, inputs) => {
    const opposite = OPPOSITES.find((pair) => pair.includes(predicate))?.find((each) => each !== predicate);
    for (const attempt of [directly, composed]) {
      const mask = attempt(build, predicate, type, inputs);
      if (mask !== NONE) return mask;
      const inverse = opposite === undefined ? NONE : attempt(build, opposite, type, inputs);
      if (inverse !== NONE) return build.apply('not', type, inverse);
    }
    return NONE;
  };
}

export const COMPARISONS: Expansions = Object.fromEntries(
  [...INTEGER_PREDICATES, ...FLOAT_PREDICATES].map((predicate) => [predicate, comparison(predicate)]),
);
