import { NONE, Registers } from '@placement/contracts';
import fc from 'fast-check';
import { RegisterTimeline } from './register-timeline.js';

test.each([8, 32, 300, 512, 20_000])('agrees with a list of runs, over %d instructions', (instructionCount) => {
  const size = instructionCount * 2;
  const registers = [0, 5, 31];
  const run = fc
    .tuple(fc.nat(size - 1), fc.oneof(fc.nat(3), fc.nat(40), fc.nat(600), fc.nat(size)))
    .map(([from, length]) => ({ from, to: Math.min(from + length + 1, size) }));
  const step = fc.tuple(fc.constantFrom(...registers), run, run);
  const property = fc.property(fc.array(step, { minLength: 30 }), (steps) => {
    const timeline = new RegisterTimeline({ instructionCount });
    const runs = new Set();
    const inTheWay = (register, { from, to }) =>
      [...runs].filter((other) => other.register === register && other.from < to && from < other.to);
    for (const [register, taken, asked] of steps) {
      for (const other of inTheWay(register, taken)) {
        timeline.release(register, other.from, other.to);
        runs.delete(other);
      }
      timeline.take(register, taken.from, taken.to);
      runs.add({ register, ...taken });
      const free = registers.filter((one) => inTheWay(one, asked).length === 0);
      expect(timeline.freeAmong(Registers.of(registers), asked.from, asked.to)).toBe(Registers.of(free));
      const starts = inTheWay(register, asked).map(({ from }) => Math.max(from, asked.from));
      expect(timeline.firstTaken(register, asked.from, asked.to)).toBe(starts.length > 0 ? Math.min(...starts) : NONE);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
