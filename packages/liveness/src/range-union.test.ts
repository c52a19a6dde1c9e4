import fc from 'fast-check';
import { RangeUnion } from './index.js';

const COUNT = 500;
/** Each value has one range, of two points. */
const liveness = {
  firstRange: (value) => value,
  endRange: (value) => value + 1,
  from: (range) => range * 2,
  to: (range) => range * 2 + 2,
};

test('a large union holds just what it has absorbed, in whatever order that came', () => {
  const values = [...Array(COUNT).keys()];
  const property = fc.property(fc.shuffledSubarray(values, { minLength: 300 }), (members) => {
    const [union, half] = [new RangeUnion(liveness, members[0]), new RangeUnion(liveness, members[1])];
    members.slice(2).forEach((member, index) => [union, half][index % 2].absorb(new RangeUnion(liveness, member)));
    expect(union.overlaps(half)).toBe(false);
    union.absorb(half);
    const missing = values.filter((value) => !members.includes(value)).slice(0, 5);
    for (const value of missing) union.absorb(new RangeUnion(liveness, value));
    const sorted = [...members, ...missing].sort((a, b) => a - b);
    expect(values.filter((value) => new RangeUnion(liveness, value).overlaps(union))).toEqual(sorted);
    expect(union.size).toBe(sorted.length);
    expect([union.froms, union.tos]).toEqual([sorted.map(liveness.from), sorted.map(liveness.to)]);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
