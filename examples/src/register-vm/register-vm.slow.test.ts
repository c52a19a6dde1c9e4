import { ALLOCATORS } from '@placement/compiler';
import { Random } from '@placement/testing';
import { allocateProgram } from './allocate-program.js';
import { compareRuns } from './compare-runs.js';
import { execute } from './execute.js';
import { vmMachine } from './instructions.js';
import { randomProgram } from './random-program.js';

test.each(Object.keys(ALLOCATORS))('1,000 programs give the same answers once %s has allocated them', (name) => {
  const { differing, threw, deoptimised, spilled } = compareRuns(ALLOCATORS[name], 1000);
  expect(differing).toEqual([]);
  expect(Math.min(threw, deoptimised, spilled)).toBeGreaterThan(100);
});

test('the VM notices code that lacks its spills, or was never allocated', () => {
  const machine = vmMachine(3);
  const program = randomProgram(new Random(1));
  const { instructions, blockStarts } = allocateProgram(program, machine, ALLOCATORS.greedy);
  const spoilt = instructions.map((each) =>
    each.opcode === 'spill' ? { ...each, opcode: 'print', outputs: [] } : each,
  );
  expect(() => execute({ instructions: spoilt, blockStarts }, [1, 2], machine)).toThrow('holds nothing');
  expect(() => execute({ instructions: program.flat(), blockStarts }, [1, 2], machine)).toThrow('cannot reach v0');
});
