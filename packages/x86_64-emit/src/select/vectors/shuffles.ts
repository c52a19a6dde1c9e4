import { planShuffle } from './shuffle-plans.js';
import { ANY, costOf, inBytes, type Plan, times, type Wish, ZERO } from './shuffle-steps.js';
import type { LaneBits, Vector, VectorSelectors, VectorWriter } from './writer.js';

export const SHUFFLES: VectorSelectors = {
  shuffle: (writer, { bits, lanes, inputs }) => shuffle(writer, inputs, inBytes(lanes, bits / 8)),
  bswap: (writer, { bits, inputs }) =>
    shuffle(
      writer,
      inputs,
      times(16, (at) => at ^ (bits / 8 - 1)),
    ),
};

export const UNPACKED = { 8: 'bw', 16: 'wd', 32: 'dq', 64: 'qdq' } as const;

interface Shuffle {
  readonly inputs: readonly Vector[];
  readonly wish: Wish;
}

/** Gives each lane of one half twice its room. */
export function spread(
  writer: VectorWriter,
  input: Vector,
  bits: LaneBits,
  half: 'l' | 'h',
  where: 'zeros above' | 'at the top' | 'at the bottom',
): Vector {
  if (writer.definitionOf(input)?.operation !== 'shuffle') {
    return writer.binary(`punpck${half}${UNPACKED[bits]}`, input, where === 'zeros above' ? writer.zero : input);
  }
  const count = 128 / bits;
  const [own, other] = [where === 'at the top' ? 1 : 0, where === 'zeros above' ? ZERO : ANY];
  const lanes = times(count, (at) => (at % 2 === own ? (at >> 1) + (half === 'h' ? count / 2 : 0) : other));
  return shuffle(writer, [input], inBytes(lanes, bits / 8));
}

/** One shuffle that does the work of an input's too, if that is no dearer. */
function through(writer: VectorWriter, outer: Shuffle, index: number): Shuffle {
  const { selection } = writer;
  const inner = index < outer.inputs.length ? writer.definitionOf(outer.inputs[index]) : undefined;
  if (inner?.operation !== 'shuffle') return outer;
  // From another block, its inputs would have to live longer.
  if (selection.ssa.blockOf(selection.uses.definitionOf(outer.inputs[index].operand)) !== selection.block) return outer;
  const innerWish = inBytes(inner.lanes, inner.bits / 8);
  const isSole = writer.soleDefinitionOf(outer.inputs[index]) !== undefined;
  // Its other readers must see the same bits in a lane that it leaves open: a remainder reads its operand twice.
  if (!isSole && outer.wish.some((given) => given >> 4 === index && innerWish[given & 15] === ANY)) return outer;
  const inputs: Vector[] = [];
  const wish = outer.wish.map((given) => {
    const [byte, among] = given >> 4 === index ? [innerWish[given & 15], inner.inputs] : [given, outer.inputs];
    if (byte < 0) return byte;
    const source = among[byte >> 4];
    const known = inputs.findIndex(({ operand, value }) => operand === source.operand && value === source.value);
    return 16 * (known < 0 ? inputs.push(source) - 1 : known) + (byte & 15);
  });
  if (inputs.length === 0 || inputs.length > 2) return outer;
  const spared = isSole ? costOf(planShuffle(innerWish)) : 0;
  return costOf(planShuffle(wish)) <= costOf(planShuffle(outer.wish)) + spared ? { inputs, wish } : outer;
}

export function shuffle(writer: VectorWriter, sources: readonly Vector[], wanted: Wish): Vector {
  const { inputs, wish: given } = through(writer, through(writer, { inputs: sources, wish: wanted }, 0), 1);
  const wish = given.map((byte) => (byte >= 0 && writer.isUndefined(inputs[byte >> 4]) ? ANY : byte));
  const constants = inputs.map((input) => writer.lanesOf(input, 8));
  const fixed = wish.map((byte) => (byte < 0 ? undefined : constants[byte >> 4]?.[byte & 15]));
  if (fixed.every((byte) => byte === undefined)) return follow(writer, planShuffle(wish), inputs);
  const cleared = planShuffle(wish.map((byte, at) => (fixed[at] === undefined ? byte : ZERO)));
  if (fixed.every((byte) => !byte)) return follow(writer, cleared, inputs);
  const plan = planShuffle(wish);
  if (costOf(plan) <= costOf(cleared) + 1) return follow(writer, plan, inputs);
  return writer.binary(
    'por',
    follow(writer, cleared, inputs),
    writer.constant(
      fixed.map((byte) => byte ?? 0n),
      8,
    ),
  );
}

function follow(writer: VectorWriter, plan: Plan, given: readonly Vector[], made = new Map<Plan, Vector>()): Vector {
  const vector =
    made.get(plan) ??
    emitStep(
      writer,
      plan,
      given,
      plan.inputs.map((input) => follow(writer, input, given, made)),
    );
  made.set(plan, vector);
  return vector;
}

function emitStep(
  writer: VectorWriter,
  plan: Plan,
  given: readonly Vector[],
  [first, second]: readonly Vector[],
): Vector {
  switch (plan.kind) {
    case 'input':
      return given[plan.index];
    case 'mask':
      return writer.constant(
        plan.keeps.map((keeps) => (keeps ? 0xffn : 0n)),
        8,
      );
    case 'binary':
      return writer.binary(plan.mnemonic, first, second);
    case 'shift':
      return writer.shift(plan.mnemonic, first, plan.count);
    case 'permute':
      return writer.permute(plan.mnemonic, first, plan.control);
    case 'pick':
      return writer.pick(first, second, plan.control);
  }
}
