import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { allocate } from '@placement/allocate';
import { ALLOCATORS } from '@placement/compiler';
import { parseProblem, printProblem } from '@placement/contracts';
import { raceTable } from '../bench/race.js';
import { inScratchDirectory } from '../system/cache.js';
import { costOfAllocated } from './edit-cost.js';
import { exportFunctions } from './export-functions.js';
import { level } from './level.js';
import { findDriver } from './run-driver.js';

const MACHINE = 'machine m { class int(r0..r15) order(r0..r2) saved(r2) class float(f0..f15) order(f0) }';
const { machine } = parseProblem(MACHINE);
const problemOf = (text) => parseProblem(text, { machine }).problems[0];
const allocated = (problem) => allocate(machine, problem, { allocator: ALLOCATORS['linear-scan'] });

/** A stand-in for the driver, which gives a fixed answer. */
function withDriver(summary, rows, work) {
  return inScratchDirectory((directory) => {
    const script = `#!/bin/sh\necho '${summary}'\nprintf '${rows}' > "$1.Ion.rows"\n`;
    writeFileSync(join(directory, 'race'), script, { mode: 0o755 });
    return work(findDriver(directory));
  });
}

test('levelling takes away what regalloc2 has no word for, and nothing else', () => {
  const text = (remat, tied, first, commutes) => `%a${remat} = constant
    %b:tied = add %a${tied}, %a:any [${commutes}memory(1)]
    work %a${first}, %b:any [memory(1)]
    work %a:any, %b:any
    return`;
  const levelled = level(problemOf(text(':remat', ':any', ':any', 'commutes, ')));
  expect(printProblem(machine, levelled)).toBe(printProblem(machine, problemOf(text('', '', '', ''))));
});

test('the export splits critical edges, spells out what a call destroys, and leaves out what is unreachable', () => {
  const problem = problemOf(`%a:r0, %f:f0 = parameters
    jump -> loop(%a)
  loop(%i) frequency 8:
    %j:r0 = call %i:r1
    %k:tied = add %j, %a:any
    branch %k -> loop(%k), done
  never:
    jump -> done
  done:
    return`);
  const { weights } = allocated(problem);
  const expected = [
    '2 0 1  1 16  1 2  0  1',
    '0 7 5 4',
    '1  0  2  2 0 2 4 0 3 2 4 16 0  0 0  1 1 1 0',
    '8  1 4  3  2 6 2 4 0 4 0 4 1 2 1 16  3 8 2 5 1 6 0 0 0 0 0 2 0 0  1 8 0 0 0 0  2 2 0 3 0',
    `${weights.edgeFrequency(problem, 1)}  0  1 0 0  1 1 1 8`,
    '1  0  1 0 0  0',
  ];
  expect(exportFunctions(machine, [{ problem, weights }]).split(/\s+/)).toEqual(expected.join(' ').split(/\s+/));
});

test('a machine that the format has no numbers for is refused', () => {
  expect(() => exportFunctions(parseProblem('machine tiny { class int(r0) }').machine, [])).toThrow('unlike `tiny`');
});

const moving = problemOf('%a:r0 = parameters\nreturn %a:r2');

test('a move costs 1, and a callee-saved register 2', () => {
  expect(costOfAllocated(machine, allocated(moving))).toBe(3);
});

const summary = (rejected) =>
  `Ion: 1/2 functions, 2 instr, 0.001 ms (2000k/s); with checker 0.004 ms (500k/s); checker rejects ${rejected}`;
const race = (driver) => raceTable(machine, [problemOf('return'), moving], 1, driver);

test('the table covers the functions that Ion allocates, and sets our cost against theirs', () => {
  const table = withDriver(summary(0), '1 9 9 9 9 1 1 1 2 1\\n', race);
  expect(table).toContain('1 of 2 functions, 2 instructions');
  expect(table).toMatch(/Ion, unchecked +\| +2,000 \| +0\.25 \| +1\.00 \| +1\.00/);
  expect(table).toMatch(/Ion with its checker +\| +500 \| +1\.00 \| +4\.00 \| +1\.00/);
  const edits = [...table.matchAll(/^\| (\S+), verified .*\| +(\S+) \|$/gm)].map(
    ([, name, ratio]) => `${name} ${ratio}`,
  );
  expect(edits).toEqual(['linear-scan 0.50', 'colouring 0.50', 'greedy 0.50', 'ssa-colouring 0.50']);
});

test.each([
  [summary(1), '', 'checker rejects 1 of'],
  ['something else', '', 'printed no summary'],
  [summary(0), '1 2 3\\n', 'rows:1: expected 10 numbers'],
  [summary(0), '', 'Ion allocated no function'],
])('a driver that says %j and %j fails the race', (said, rows, message) => {
  expect(() => withDriver(said, rows, race)).toThrow(message);
});

test('a path with no driver is refused', () => {
  expect(() => findDriver('tools/src/race')).toThrow('is no built driver');
});
