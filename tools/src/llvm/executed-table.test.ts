import { executedTable } from './executed-table.js';

const tally = (instructions, spills) => ({ instructions, spills, reloads: 1e6, moves: 1e6 });

test('counts are in millions, and means are geometric, of the ratios to the first allocator', () => {
  const rows = [
    { program: 'large', tallies: [tally(1200e6, 4e6), tally(4800e6, 2e6)] },
    { program: 'small', tallies: [tally(10e6, 1e6), tally(10e6, 2e6)] },
  ];
  const lines = executedTable(['theirs', 'ours'], rows).replace(/ +/g, ' ').split('\n');
  expect(lines).toContain('| large: instructions | 1,200.0 | 4,800.0 |');
  expect(lines).toContain('| **mean ratio: instructions** | 1.000 | 2.000 |');
  expect(lines).toContain('| **mean ratio: spills** | 1.000 | 1.000 |');
});
