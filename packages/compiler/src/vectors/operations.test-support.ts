/** Each writes one random operation on a vector. One that does not suit it, or finds no operands, writes none. */
import { bitsOfLanes, lanesOfBits } from '@placement/ir';
import * as semantics from './semantics.test-support.js';
import type { Rule } from './semantics.test-support.js';
import {
  bitsIn,
  constant,
  isReal,
  type Shape,
  type Term,
  type Terms,
  times,
  typed,
  typeOf,
} from './terms.test-support.js';

type Operation = (terms: Terms, first: Term) => Term | undefined;

export const COMMON_LANES = ['i8', 'i16', 'i32', 'i64', 'float', 'double'];
export const ODD_LANES = ['i1', 'i1', 'i3', 'i24', 'i128', 'ptr'];

const suffixOf = ({ lane, count }: Shape) => `v${count}${{ float: 'f32', double: 'f64' }[lane] ?? lane}`;
const scalarOf = ({ lane }: Shape) => ({ lane, count: 0 });
const maskOf = ({ count }: Shape) => ({ lane: 'i1', count });

/** Finds further operands for which the rule is defined, and has `spell` write them. */
function applyRule(
  terms: Terms,
  first: Term,
  arity: number,
  rule: Rule,
  result: Shape,
  spell: (all: Term[]) => string,
) {
  const operands = [first];
  const evaluate = (index: number, ...rest: bigint[]) =>
    rule(bitsIn(first), ...operands.map((operand) => operand.lanes[index]), ...rest);
  while (operands.length < arity) {
    const isLast = operands.length === arity - 1;
    const next = terms.operand(first, (lane, index) => !isLast || evaluate(index, lane) !== undefined);
    if (next === undefined) return undefined;
    operands.push(next);
  }
  const lanes = first.lanes.map((_, index) => evaluate(index));
  return lanes.includes(undefined) ? undefined : terms.define(result, spell(operands), lanes);
}

const binary: Operation = (terms, first) => {
  if (first.lane === 'ptr') return undefined;
  const [name, rule] = terms.random.pick(
    Object.entries(isReal(first) ? semantics.FLOAT_OPERATORS : semantics.INTEGER_OPERATORS),
  );
  return applyRule(terms, first, 2, rule, first, ([, second]) => `${name} ${typed(first)}, ${second.name}`);
};

const negate: Operation = (terms, first) => {
  if (first.lane === 'ptr') return undefined;
  const flipped = isReal(first) ? 1n << BigInt(bitsIn(first) - 1) : -1n;
  const text = isReal(first) ? `fneg ${typed(first)}` : `xor ${typed(first)}, splat (${first.lane} -1)`;
  return terms.define(
    first,
    text,
    first.lanes.map((lane) => lane ^ flipped),
  );
};

const intrinsic: Operation = (terms, first) => {
  if (first.lane === 'ptr') return undefined;
  const table = isReal(first) ? semantics.FLOAT_INTRINSICS : semantics.INTEGER_INTRINSICS;
  const [name, [arity, rule]] = terms.random.pick(Object.entries(table));
  const flag = ['abs', 'ctlz', 'cttz'].includes(name) ? ', i1 false' : '';
  const spell = (all: Term[]) =>
    `call ${typeOf(first)} @llvm.${name}.${suffixOf(first)}(${all.map(typed).join(', ')}${flag})`;
  return applyRule(terms, first, arity, rule, first, spell);
};

const compare: Operation = (terms, first) => {
  const [name, rule] = terms.random.pick(
    Object.entries(isReal(first) ? semantics.FLOAT_PREDICATES : semantics.INTEGER_PREDICATES),
  );
  const spell = ([, second]: Term[]) => `${isReal(first) ? 'fcmp' : 'icmp'} ${name} ${typed(first)}, ${second.name}`;
  return applyRule(terms, first, 2, rule, maskOf(first), spell);
};

const select: Operation = (terms, first) => {
  const { random } = terms;
  const compared = () => compare(terms, terms.operand({ lane: random.pick(COMMON_LANES), count: first.count }));
  const test = random.chance(0.5)
    ? compared()
    : terms.operand(random.chance(0.3) ? { lane: 'i1', count: 0 } : maskOf(first));
  const [one, other] = random.shuffled([first, (random.chance(0.4) && binary(terms, first)) || terms.operand(first)]);
  const lanes = first.lanes.map((_, index) => ((test.lanes[index] ?? test.lanes[0]) ? one : other).lanes[index]);
  return terms.define(first, `select ${typed(test)}, ${typed(one)}, ${typed(other)}`, lanes);
};

const convert: Operation = (terms, given) => {
  const { random } = terms;
  const to = { lane: random.pick(random.chance(0.85) ? COMMON_LANES : ODD_LANES), count: given.count };
  if (to.lane === given.lane) return undefined;
  if (to.lane === 'ptr' || given.lane === 'ptr') {
    const name = to.lane === 'ptr' ? 'inttoptr' : 'ptrtoint';
    return isReal(to) || isReal(given)
      ? undefined
      : terms.define(to, `${name} ${typed(given)} to ${typeOf(to)}`, given.lanes);
  }
  const widens = bitsIn(to) > bitsIn(given);
  const names = isReal(given)
    ? isReal(to)
      ? [widens ? 'fpext' : 'fptrunc']
      : ['fptosi', 'fptoui']
    : isReal(to)
      ? ['sitofp', 'uitofp']
      : widens
        ? ['zext', 'sext']
        : ['trunc'];
  const name = random.pick(names);
  const rule = (lane: bigint) => semantics.CONVERSIONS[name](bitsIn(given), bitsIn(to), lane);
  const suits = (lane: bigint) => rule(lane) !== undefined;
  const first = given.lanes.every(suits) ? given : terms.operand(given, suits);
  return first && terms.define(to, `${name} ${typed(first)} to ${typeOf(to)}`, first.lanes.map(rule));
};

const bitcast: Operation = (terms, first) => {
  const total = bitsIn(first) * first.lanes.length;
  const lane = terms.random.pick([...COMMON_LANES, 'i1', 'i24', `i${total}`]);
  const bits = bitsIn({ lane, count: 0 });
  if (first.lane === 'ptr' || total % bits !== 0 || total / bits > 64 || bits > 256) return undefined;
  const to = { lane, count: total === bits && first.count > 0 ? 0 : total / bits };
  const lanes = lanesOfBits(bitsOfLanes(first.lanes, bitsIn(first)), bits, total / bits);
  // It might be a signalling one.
  if (isReal(to) && lanes.some((each) => Number.isNaN(semantics.realOf(bits, each)))) return undefined;
  const cast = terms.define(to, `bitcast ${typed(first)} to ${typeOf(to)}`, lanes);
  return to.count === 0 ? (bitcast(terms, cast) ?? cast) : cast;
};

/** The kinds that vectorisers and intrinsics make, and any at all. */
const shuffle: Operation = (terms, first) => {
  const { random } = terms;
  const { count } = first;
  const length = random.pick([count, count, count, 2 * count, Math.ceil(count / 2), random.between(1, 16)]);
  const [start, stride, group] = [random.below(2 * count), random.between(1, 4), random.pick([1, 2, 4])];
  const laneAt = random.pick<(index: number) => number>([
    () => random.below(2 * count),
    () => random.below(count),
    () => start,
    (index) => index,
    (index) => index + (start < count ? count >> 1 : start),
    (index) => (start % stride) + index * stride,
    (index) => (index % 2) * count + (index >> 1) + (start < count ? 0 : count >> 1),
    (index) => index ^ (start | 1),
    (index) => index + (random.chance(0.5) ? count : 0),
    (index) => ((Math.floor(index / group) * (start + 1) + start) % 8) * group + (index % group),
  ]);
  const picks = times(Math.min(length, 64), (index) => laneAt(index) % (2 * count));
  const second = terms.operand(first);
  const all = [...first.lanes, ...second.lanes];
  const shape = { lane: first.lane, count: picks.length };
  const lanes = picks.map((pick) => all[pick]);
  const spell = (mask: (number | string)[]) =>
    `<${mask.length} x i32> <${mask.map((pick) => `i32 ${pick}`).join(', ')}>`;
  if (random.chance(0.8))
    return terms.define(shape, `shufflevector ${typed(first)}, ${typed(second)}, ${spell(picks)}`, lanes);
  // Some lanes are left undefined, and a blend then fills them.
  const isHole = picks.map(() => random.chance(0.4));
  const [holed, filler] = [`%${terms.newName()}`, terms.operand(shape)];
  const mask = spell(picks.map((pick, at) => (isHole[at] ? 'poison' : pick)));
  terms.lines.push(`${holed} = shufflevector ${typed(first)}, ${typed(second)}, ${mask}`);
  const blend = spell(picks.map((_, at) => (isHole[at] ? at + picks.length : at)));
  const filled = lanes.map((lane, at) => (isHole[at] ? filler.lanes[at] : lane));
  return terms.define(shape, `shufflevector ${typeOf(shape)} ${holed}, ${typed(filler)}, ${blend}`, filled);
};

/** Records of several fields, which are loaded as one vector and taken apart, or else put together. */
const interleave: Operation = (terms, first) => {
  const { lane, count } = first;
  const factor = terms.random.between(2, 4);
  if (count * factor > 96) return undefined;
  const wide = { lane, count: count * factor };
  const pick = (shape: Shape, source: Term, laneAt: (index: number) => number) => {
    const mask = constant(
      { lane: 'i32', count: shape.count },
      times(shape.count, (index) => BigInt(laneAt(index))),
    );
    const lanes = mask.lanes.map((index) => source.lanes[Number(index)]);
    return terms.define(shape, `shufflevector ${typed(source)}, ${typeOf(source)} poison, ${typed(mask)}`, lanes);
  };
  const all = terms.load(
    wide,
    times(wide.count, () => terms.anyLane(first)),
  );
  terms.made.pop();
  if (terms.random.chance(0.5))
    return pick(wide, all, (index) => (index % factor) * count + Math.floor(index / factor));
  return times(factor, (field) => pick(first, all, (index) => field + index * factor))[0];
};

const laneIndex = (terms: Terms, { count }: Shape) => {
  const [shape, lanes] = [{ lane: terms.random.pick(['i32', 'i64']), count: 0 }, [BigInt(terms.random.below(count))]];
  return terms.random.chance(0.75) ? constant(shape, lanes) : terms.load(shape, lanes);
};

const extract: Operation = (terms, first) => {
  const index = laneIndex(terms, first);
  return terms.define(scalarOf(first), `extractelement ${typed(first)}, ${typed(index)}`, [
    first.lanes[index.lanes[0]],
  ]);
};

const insert: Operation = (terms, first) =>
  times(terms.random.between(1, 4), () => 0).reduce((vector) => {
    const [scalar, index] = [terms.operand(scalarOf(first)), laneIndex(terms, first)];
    const lanes = vector.lanes.with(Number(index.lanes[0]), scalar.lanes[0]);
    return terms.define(first, `insertelement ${typed(vector)}, ${typed(scalar)}, ${typed(index)}`, lanes);
  }, first);

const reduce: Operation = (terms, first) => {
  const [name, rule] = terms.random.pick(
    Object.entries(isReal(first) ? semantics.FLOAT_REDUCTIONS : semantics.INTEGER_REDUCTIONS),
  );
  const bits = bitsIn(first);
  if (first.lane === 'ptr' || (isReal(first) && first.lanes.some((lane) => Number.isNaN(semantics.realOf(bits, lane)))))
    return undefined;
  const lane = first.lanes.reduce((left, right) => BigInt.asUintN(bits, rule(bits, left, right)));
  return terms.define(
    scalarOf(first),
    `call ${first.lane} @llvm.vector.reduce.${name}.${suffixOf(first)}(${typed(first)})`,
    [lane],
  );
};

const phi: Operation = (terms, first) => {
  const [other, test] = [terms.operand(first), terms.load({ lane: 'i1', count: 0 }, [BigInt(terms.random.below(2))])];
  const [before, side, join] = [terms.block, terms.newName(), terms.newName()];
  terms.lines.push(`br ${typed(test)}, label %${side}, label %${join}`, `${side}:`, `br label %${join}`, `${join}:`);
  terms.block = join;
  const text = `phi ${typeOf(first)} [ ${first.name}, %${side} ], [ ${other.name}, %${before} ]`;
  return terms.define(first, text, (test.lanes[0] ? first : other).lanes);
};

/** With enough arguments that some go on the stack. */
const call: Operation = (terms, first) => {
  if (first.count > 16) return undefined;
  const inputs = times(terms.random.pick([1, 2, 10]), () => terms.operand(first)).with(-1, first);
  const [name, type] = [terms.newName(), typeOf(first)];
  const parameters = inputs.map((_, index) => `${type} %p${index}`).join(', ');
  terms.globals.push(`define internal ${type} @${name}(${parameters}) {\nret ${type} %p${inputs.length - 1}\n}`);
  return terms.define(first, `call ${type} @${name}(${inputs.map(typed).join(', ')})`, first.lanes);
};

/** Through a frame object, whose first lane may be overwritten there. */
const throughFrame: Operation = (terms, first) => {
  const object = `%${terms.newName()}`;
  terms.lines.unshift(`${object} = alloca ${typeOf(first)}`);
  terms.lines.push(`store ${typed(first)}, ptr ${object}`);
  const scalar = bitsIn(first) % 8 === 0 && terms.random.chance(0.5) ? terms.operand(scalarOf(first)) : undefined;
  if (scalar) terms.lines.push(`store ${typed(scalar)}, ptr ${object}`);
  return terms.define(first, `load ${typeOf(first)}, ptr ${object}`, first.lanes.with(0, (scalar ?? first).lanes[0]));
};

/** Each step takes the last result, the first vector in the wide type, another such, or a constant for all lanes. */
const IN_WIDE_LANES: readonly (readonly [string, 'first' | 'other' | 'any' | bigint][])[] = [
  [
    ['add', 1n],
    ['add', 'other'],
    ['lshr', 1n],
  ],
  [
    ['add', 'other'],
    ['add', 1n],
    ['lshr', 1n],
  ],
  [
    ['add', 'other'],
    ['lshr', 1n],
  ],
  [
    ['add', 'other'],
    ['add', 'first'],
    ['lshr', 1n],
  ],
  [
    ['sub', 'other'],
    ['abs', 0n],
  ],
  [
    ['mul', 'other'],
    ['lshr', 8n],
  ],
  [['usub.sat', 'any']],
  [['usub.sat', 'other']],
];

/** As C computes on narrow integers: the operands are extended, and the result is mostly truncated again. */
const promote: Operation = (terms, first) => {
  const { random } = terms;
  if (!['i8', 'i16', 'i32'].includes(first.lane)) return undefined;
  const wide = { lane: `i${Math.min(64, bitsIn(first) * random.pick([2, 4]))}`, count: first.count };
  const extension = random.pick(['zext', 'zext', 'sext']);
  const cast = (name: string, term: Term, to: Shape) =>
    terms.define(
      to,
      `${name} ${typed(term)} to ${typeOf(to)}`,
      term.lanes.map((lane) => semantics.CONVERSIONS[name](bitsIn(term), bitsIn(to), lane)),
    );
  const start = cast(extension, first, wide);
  const result = random.pick(IN_WIDE_LANES).reduce((left, [name, source]) => {
    const sources = {
      first: () => start,
      other: () => cast(extension, terms.operand(first), wide),
      any: () => terms.operand(wide),
    };
    const right =
      typeof source === 'bigint'
        ? constant(
            wide,
            times(wide.count, () => source),
          )
        : sources[source]();
    const rule = semantics.INTEGER_OPERATORS[name] ?? semantics.INTEGER_INTRINSICS[name][1];
    const call = `call ${typeOf(wide)} @llvm.${name}.${suffixOf(wide)}(${typed(left)}, ${name === 'abs' ? 'i1 false' : typed(right)})`;
    const text = name in semantics.INTEGER_OPERATORS ? `${name} ${typed(left)}, ${right.name}` : call;
    return terms.define(
      wide,
      text,
      left.lanes.map((lane, index) => rule(bitsIn(wide), lane, right.lanes[index])),
    );
  }, start);
  return random.chance(0.8) ? cast('trunc', result, first) : result;
};

/** Three rounds of an operation whose other operands come from before the loop. */
const loop: Operation = (terms, first) => {
  if (isReal(first) || first.lane === 'ptr') return undefined;
  const name = terms.random.pick(['umin', 'smax', 'uadd.sat', 'ssub.sat']);
  const [other, before, head, after] = [terms.operand(first), terms.block, terms.newName(), terms.newName()];
  const type = typeOf(first);
  const [, rule] = semantics.INTEGER_INTRINSICS[name];
  const bits = bitsIn(first);
  const step = (lane: bigint, index: number) =>
    BigInt.asUintN(bits, rule(bits, lane, other.lanes[index]) ^ first.lanes[index]);
  terms.lines.push(
    `br label %${head}\n${head}:`,
    `%${head}.count = phi i32 [ 0, %${before} ], [ %${head}.more, %${head} ]`,
    `%${head}.old = phi ${type} [ ${first.name}, %${before} ], [ %${head}.new, %${head} ]`,
    `%${head}.step = call ${type} @llvm.${name}.${suffixOf(first)}(${type} %${head}.old, ${typed(other)})`,
    `%${head}.new = xor ${type} %${head}.step, ${first.name}`,
    `%${head}.more = add i32 %${head}.count, 1`,
    `%${head}.done = icmp eq i32 %${head}.more, 3`,
    `br i1 %${head}.done, label %${after}, label %${head}\n${after}:`,
  );
  terms.block = after;
  return terms.define(first, `freeze ${type} %${head}.new`, first.lanes.map(step).map(step).map(step));
};

/** The commoner ones stand several times. */
export const OPERATIONS: readonly Operation[] = [
  ...[binary, binary, binary, binary, intrinsic, intrinsic, intrinsic, convert, convert, convert, convert],
  ...[compare, compare, select, select, shuffle, shuffle, shuffle, negate, bitcast, bitcast, interleave],
  ...[extract, insert, reduce, phi, loop, call, throughFrame, promote, promote],
];
