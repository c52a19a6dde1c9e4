import { planShuffle } from './shuffle-plans.js';
import { ANY, costOf, inBytes, type Plan, times, type Wish, ZERO } from './shuffle-steps.js';
import type { Vector, VectorSelectors, VectorWriter } from './writer.js';

export const SHUFFLES: VectorSelectors = {
  shuffle: (writer, { bits, lanes, inputs }) => shuffle(writer, inputs, inBytes(lanes, bits / 8)),
  bswap: (writer, { bits, inputs }) =>
    shuffle(
      writer,
      inputs,
      times(16, (at) => at ^ (bits / 8 - 1)),
    ),
};

export function shuffle(writer: VectorWriter, inputs: readonly Vector[], given: Wish): Vector {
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
