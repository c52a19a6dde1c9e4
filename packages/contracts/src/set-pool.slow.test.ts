import fc from 'fast-check';
import { SetPool } from './set-pool.js';

const step = fc.tuple(fc.constantFrom('with', 'without', 'union'), fc.nat(), fc.nat());

test.each([1, 32, 33, 129, 9000, 140_000])('sets of up to %i members agree with a plain Set', (memberCount) => {
  fc.assert(
    fc.property(fc.array(step, { minLength: 60, maxLength: 120 }), (steps) => {
      const pool = new SetPool(memberCount);
      const sets = [{ id: SetPool.EMPTY, members: new Set<number>() }];
      for (const [operation, first, second] of steps) {
        const { id, members } = sets[sets.length - 1 - (first % Math.min(sets.length, 4))];
        const other = sets[second % sets.length];
        const member =
          (operation === 'without' ? [...members][second % members.size] : undefined) ?? second % memberCount;
        const changed = new Set([...members, ...(operation === 'union' ? other.members : [member])]);
        if (operation === 'without') changed.delete(member);
        const made = operation === 'union' ? pool.union(id, other.id) : pool[operation](id, member);
        sets.push({ id: made, members: changed });

        expect(made === id).toBe(changed.size === members.size);
        expect(pool.has(made, member)).toBe(changed.has(member));
        const listed = pool.differing.subarray(0, pool.compare(made, other.id));
        const mine = [...changed].filter((one) => !other.members.has(one));
        const theirs = [...other.members].filter((one) => !changed.has(one)).map((one) => ~one);
        expect([...listed].sort()).toEqual([...mine, ...theirs].sort());
      }
    }),
    { seed: 1, numRuns: 15 },
  );
});
