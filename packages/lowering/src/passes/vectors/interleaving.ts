/**
 * A vectoriser reads an array of small records with one wide load, and a shuffle for each field. It writes one with a
 * shuffle and a wide store. A target may have one instruction for either.
 *
 *     %all: v32i8 = load %p;  %even = shuffle %all, undefined, [0, 2, ...]     ==>     %even, %odd = ld2(%p)
 */
import { NONE } from '@placement/contracts';
import { ANY_LANE, bitsOf, bytesOf, laneCountOf, laneTypeOf, Op, StepWriter, vectorType } from '@placement/ir';
import { isVector, type SsaFunction, type SsaOperand, type StepId, type VectorType } from '@placement/ir';
import type { LoweringOptions } from '../lowered-function.js';
import { isPlainAccess } from '../ssa/escapes.js';
import { arrangementOf, REGISTER_BITS, tabulate } from './arrangements.js';

type Namer = NonNullable<LoweringOptions['interleavedAccess']>;

const FACTORS = [2, 3, 4];

/** How an access is cut into the target's. */
interface Plan {
  readonly name: string;
  readonly factor: number;
  /** Of one field, in one of the target's accesses. */
  readonly member: VectorType;
  readonly accesses: number;
}

/** `steps` are all that have a vector. Returns whether it changed any. */
export function useInterleavedAccesses(ssa: SsaFunction, steps: readonly StepId[], nameOf: Namer): boolean {
  const before = ssa.stepCount;
  const users = new Map<SsaOperand, StepId[]>();
  for (const step of steps) {
    for (const operand of ssa.argumentsOf(step)) {
      if (users.get(operand)?.push(step) === undefined) users.set(operand, [step]);
    }
  }
  const writer = new StepWriter(ssa);
  for (const step of steps) {
    const result = ssa.result(step);
    const readers = users.get(result);
    if (readers === undefined || ssa.blockOf(step) === NONE || !isVector(ssa.typeOf(result))) continue;
    if (isPlainAccess(ssa, step)) replaceLoad(writer, step, readers, nameOf);
    else if (ssa.opOf(step) === Op.Shuffle && readers.length === 1 && isPlainAccess(ssa, readers[0])) {
      replaceStore(writer, step, readers[0], nameOf);
    }
  }
  return ssa.stepCount > before;
}

function planFor(kind: 'load' | 'store', type: VectorType, factor: number, nameOf: Namer): Plan | undefined {
  const bits = bitsOf(type) / factor;
  if (arrangementOf(laneTypeOf(type)) === undefined || (bits !== 64 && bits % REGISTER_BITS !== 0)) return undefined;
  const accesses = Math.ceil(bits / REGISTER_BITS);
  const member = vectorType(laneCountOf(type) / factor / accesses, laneTypeOf(type));
  const name = laneCountOf(member) > 1 ? nameOf(kind, factor, member) : undefined;
  return name === undefined ? undefined : { name, factor, member, accesses };
}

/** The first lane, if the others follow it at this distance. */
function startOf(lanes: readonly number[], stride: number): number | undefined {
  const known = lanes.findIndex((lane) => lane !== ANY_LANE);
  const start = known < 0 ? 0 : lanes[known] - known * stride;
  return start >= 0 && lanes.every((lane, at) => lane === ANY_LANE || lane === start + at * stride) ? start : undefined;
}

/** The whole fields that a shuffle takes, one after another: LLVM merges a field's shuffle with the one that follows it. */
function fieldsIn(lanes: readonly number[], records: VectorType, factor: number): number[] | undefined {
  const length = laneCountOf(records) / factor;
  if (!Number.isInteger(length) || lanes.length % length !== 0) return undefined;
  const startAt = (run: number) => startOf(lanes.slice(run * length, (run + 1) * length), factor) ?? factor;
  const fields = tabulate(lanes.length / length, startAt);
  return fields.every((field) => field < factor) ? fields : undefined;
}

function replaceLoad(writer: StepWriter, load: StepId, readers: readonly StepId[], nameOf: Namer): void {
  const { ssa } = writer;
  const type = ssa.typeOf(ssa.result(load)) as VectorType;
  if (!readers.every((step) => ssa.opOf(step) === Op.Shuffle && ssa.isUndefined(ssa.rightOf(step)))) return;
  const factor = FACTORS.find((each) => readers.every((step) => fieldsIn(ssa.lanesOf(step), type, each) !== undefined));
  const plan = factor && planFor('load', type, factor, nameOf);
  if (!plan) return;
  writer.replacing(load);
  const loaded = tabulate(plan.accesses, (access) => {
    const results = tabulate(factor, () => ssa.addLocal(plan.member));
    const address = writer.offset(ssa.addressOf(load), access * factor * bytesOf(plan.member));
    writer.targetIntrinsic(results, plan.name, [address]);
    return results;
  });
  for (const step of readers) {
    const fields = fieldsIn(ssa.lanesOf(step), type, factor) ?? [];
    const pieces = fields.flatMap((field) => loaded.map((results) => results[field]));
    writer.replacing(step).copy(ssa.result(step), joined(writer, pieces));
  }
}

function joined(writer: StepWriter, pieces: readonly SsaOperand[]): SsaOperand {
  const count = laneCountOf(writer.typeOf(pieces[0]));
  const total = count * pieces.length;
  const spread = (piece: SsaOperand) =>
    writer.shuffle(
      piece,
      piece,
      tabulate(total, (lane) => (lane < count ? lane : ANY_LANE)),
    );
  return pieces.slice(1).reduce((all, piece, index) => {
    const start = (index + 1) * count;
    return writer.shuffle(
      all,
      spread(piece),
      tabulate(total, (lane) => (lane < start ? lane : total + lane - start)),
    );
  }, spread(pieces[0]));
}

function replaceStore(writer: StepWriter, shuffle: StepId, store: StepId, nameOf: Namer): void {
  const { ssa } = writer;
  const lanes = ssa.lanesOf(shuffle);
  const fieldOf = (field: number, factor: number): number[] => lanes.filter((_, at) => at % factor === field);
  const factor = FACTORS.find(
    (each) =>
      lanes.length % each === 0 &&
      tabulate(each, (field) => startOf(fieldOf(field, each), 1)).every((start) => start !== undefined),
  );
  const plan = factor && planFor('store', ssa.typeOf(ssa.result(shuffle)) as VectorType, factor, nameOf);
  if (!plan) return;
  const count = laneCountOf(plan.member);
  ssa.remove(shuffle);
  writer.replacing(store);
  for (let access = 0; access < plan.accesses; access++) {
    const members = tabulate(plan.factor, (field) => {
      const taken = fieldOf(field, plan.factor).slice(access * count, (access + 1) * count);
      return writer.shuffle(ssa.leftOf(shuffle), ssa.rightOf(shuffle), taken);
    });
    const address = writer.offset(ssa.addressOf(store), access * plan.factor * bytesOf(plan.member));
    writer.targetIntrinsic([], plan.name, [...members, address]);
  }
}
