import { Random } from '@placement/testing';
import { MinimumCut } from './minimum-cut.js';

test('the cut costs the least, and of such cuts keeps the fewest nodes', () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = new Random(seed);
    const count = random.between(1, 7);
    const worths = Array.from({ length: count }, () => random.between(-6, 6));
    const joints = Array.from({ length: random.below(12) }, () => [count, count, 5, 5].map((end) => random.below(end)));
    const costOf = (kept) =>
      worths.reduce((sum, worth, node) => sum - worth * kept[node], 0) +
      joints.reduce((sum, [a, b, onlyB, onlyA]) => sum + (kept[a] === kept[b] ? 0 : kept[b] ? onlyB : onlyA), 0);
    const sizeOf = (kept) => kept.filter(Boolean).length;
    const [best] = Array.from({ length: 1 << count }, (_, bits) => worths.map((_, node) => (bits >> node) & 1)).sort(
      (one, other) => costOf(one) - costOf(other) || sizeOf(one) - sizeOf(other),
    );
    const cut = new MinimumCut(count);
    worths.forEach((worth, node) => cut.addWorth(node, worth));
    for (const joint of joints) cut.join(...joint);
    expect(`${seed}: ${cut.solve(Infinity)}`).toBe(`${seed}: ${best}`);
  }
});
