import { Random } from '@placement/testing';
import { planShuffle } from './shuffle-plans.js';
import { ANY, inBytes, type Plan, times, ZERO } from './shuffle-steps.js';

const SIZES = { b: 1, w: 2, d: 4, q: 8, bw: 1, wd: 2, dq: 4, qdq: 8 };
/** Some have the top bit and some lack it, so a pack that saturates shows. */
const BYTES = times(32, (at) => (at * 101 + 7) % 256);

const lanesOf = (bytes, size) =>
  times(16 / size, (lane) =>
    bytes.slice(lane * size, (lane + 1) * size).reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n),
  );
const bytesOf = (lanes, size) => lanes.flatMap((lane) => times(size, (at) => Number((lane >> BigInt(8 * at)) & 0xffn)));
const signed = (bytes, size) => lanesOf(bytes, size).map((lane) => BigInt.asIntN(8 * size, lane));
const clamped = (lanes, least, most) => lanes.map((lane) => (lane < least ? least : lane > most ? most : lane));

/** The instructions as Intel's manual has them. */
function run(plan: Plan): number[] {
  const [one, other] = plan.inputs.map(run);
  if (plan.kind === 'input') return BYTES.slice(16 * plan.index, 16 * plan.index + 16);
  if (plan.kind === 'mask') return times(16, (at) => (plan.keeps[at] ? 0xff : 0));
  const field = (at) => (plan.control >> (2 * (at & 3))) & 3;
  if (plan.kind === 'pick')
    return bytesOf(
      times(4, (at) => lanesOf(at < 2 ? one : other, 4)[field(at)]),
      4,
    );
  const { mnemonic } = plan;
  if (mnemonic === 'pshufd')
    return bytesOf(
      times(4, (at) => lanesOf(one, 4)[field(at)]),
      4,
    );
  if (plan.kind === 'permute') {
    const half = mnemonic === 'pshufhw' ? 4 : 0;
    return bytesOf(
      times(8, (at) => lanesOf(one, 2)[(at & 4) === half ? half + field(at) : at]),
      2,
    );
  }
  if (plan.kind === 'shift') {
    const [size, count] = mnemonic.endsWith('dq') ? [16, 8 * plan.count] : [SIZES[mnemonic[4]], plan.count];
    const lanes = (mnemonic[3] === 'a' ? signed : lanesOf)(one, size);
    return bytesOf(
      lanes.map((lane) => (mnemonic[2] === 'l' ? lane << BigInt(count) : lane >> BigInt(count))),
      size,
    );
  }
  if (mnemonic === 'pand') return one.map((byte, at) => byte & other[at]);
  if (mnemonic === 'por') return one.map((byte, at) => byte | other[at]);
  if (mnemonic.startsWith('mov'))
    return one.map((byte, at) => (at < (mnemonic === 'movss' ? 4 : 8) ? other[at] : byte));
  if (mnemonic === 'packuswb') return bytesOf(clamped([...signed(one, 2), ...signed(other, 2)], 0n, 255n), 1);
  if (mnemonic === 'packssdw') return bytesOf(clamped([...signed(one, 4), ...signed(other, 4)], -32768n, 32767n), 2);
  const size = SIZES[mnemonic.slice(7)];
  const first = mnemonic[6] === 'h' ? 8 / size : 0;
  return bytesOf(
    times(16 / size, (at) => lanesOf(at % 2 ? other : one, size)[first + (at >> 1)]),
    size,
  );
}

function lengthOf(plan: Plan, seen = new Set()): number {
  if (plan.inputs.length > 0) seen.add(plan);
  for (const input of plan.inputs) lengthOf(input, seen);
  return seen.size;
}

function expectGranted(wish) {
  const got = run(planShuffle(wish)).map((byte, at) => (wish[at] === ANY ? ANY : byte));
  expect({ wish, got }).toEqual({ wish, got: wish.map((byte) => (byte === ZERO ? 0 : (BYTES[byte] ?? ANY))) });
}

test('a plan grants any wish', () => {
  const random = new Random(1);
  for (let round = 0; round < 400; round++) {
    const size = random.pick([1, 1, 2, 2, 4, 8]);
    const [count, reach] = [16 / size, random.pick([8, 16, 32]) / size];
    const [start, stride, gaps, zeros] = [
      random.below(reach),
      random.below(5),
      random.pick([0, 0.3, 0.8]),
      random.pick([0, 0, 0.4]),
    ];
    const lane = (at) => (stride === 0 ? random.below(reach) : (start + at * stride) % reach);
    expectGranted(
      inBytes(
        times(count, (at) => (random.chance(gaps) ? ANY : random.chance(zeros) ? ZERO : lane(at))),
        size,
      ),
    );
  }
});

test.each([
  ['a byte in each lane', 1, () => 0, 3],
  ['the words reversed', 2, (at) => 7 - at, 3],
  ['the bytes of each integer reversed', 1, (at) => at ^ 3, 5],
  ['the even bytes of two', 1, (at) => 2 * at, 3],
  ['the odd words of two', 2, (at) => 2 * at + 1, 3],
  ['the even words of one', 2, (at) => (at < 4 ? 2 * at : ANY), 3],
  ['each fourth byte', 1, (at) => (at < 4 ? 4 * at : ANY), 3],
  ['a window on two', 1, (at) => at + 5, 3],
  ['one lane of the second', 4, (at) => (at === 2 ? 4 : at), 2],
  ['bytes spread to integers', 1, (at) => (at % 4 === 0 ? at / 4 : ZERO), 2],
])('%s is a short plan', (_, size, lane, length) => {
  const wish = inBytes(times(16 / size, lane), size);
  expectGranted(wish);
  expect(lengthOf(planShuffle(wish))).toBeLessThanOrEqual(length);
});
