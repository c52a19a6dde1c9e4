import { colouring } from '@placement/colouring';
import { instructionAt, InstructionTrait, isRegister, NOWHERE, PlacementBuilder } from '@placement/contracts';
import { STACK, ValueTrait } from '@placement/contracts';
import { Price } from '@placement/costs';
import { greedy } from '@placement/greedy';
import { linearScan } from '@placement/linear-scan';
import { briggs } from '@placement/splitting';
import { ssaColouring } from '@placement/ssa-colouring';
import { ALL_FEATURES, machineWith, problemFrom, randomMachine, randomProblem } from '@placement/testing';
import { score } from '../compare/score.js';
import { attempt, attemptOfTranscript } from './attempt.js';
import { drawPicture } from './draw-picture.js';
import { view } from './view.js';

const contestants = [
  { name: 'scan', allocator: linearScan },
  { name: 'greedy', allocator: greedy },
  { name: 'pieces', allocator: colouring, split: briggs },
];

test('each live point has one bar, in the lane of its home, and each edit and block is drawn', () => {
  let splits = 0;
  for (let seed = 1; seed <= 25; seed++) {
    const machine = randomMachine(seed);
    const problem = randomProblem(machine, seed, seed === 1 ? { blocks: 70, blockLength: 2 } : {});
    const attempts = contestants.map((contestant) => attempt(machine, problem, contestant));
    const { panes, rows, sheets } = drawPicture(attempts);
    panes.forEach(({ bars, lanes, lines }, which) => {
      const { liveness, placement, allocation } = attempts[which].allocated;
      const [expected, drawn, cells] = [[], [], new Set()];
      for (let value = 0; value < problem.valueCount; value++) {
        for (let point = 0; point < problem.instructionCount * 2; point++) {
          if (!liveness.covers(value, point)) continue;
          const place = placement.placeAt(value, instructionAt(point));
          const home = isRegister(place) ? machine.registers[place].name : place === STACK ? 'stack' : 'remat';
          expected.push(`${value} ${point} ${home}`);
        }
      }
      for (const { value, lane, from, to } of bars) {
        for (let point = from; point < to; point++) {
          drawn.push(`${value} ${point} ${lanes[lane].name}`);
          cells.add(`${lane} ${point}`);
        }
      }
      expect(drawn.join()).toBe(expected.join());
      expect(cells.size).toBe(drawn.length);
      expect(bars.every(({ top, bottom }) => top < bottom)).toBe(true);
      expect(lines.filter((line, row) => rows[row].kind === 'edit' && line.length > 0)).toHaveLength(
        allocation.editCount,
      );
      splits += bars.filter(({ splitFrom }) => splitFrom !== undefined).length;
    });
    const blocks = sheets.flatMap(({ nodes }) => nodes.filter(({ isElsewhere }) => !isElsewhere));
    expect(blocks.map(({ block }) => block)).toEqual([...Array(problem.blockCount).keys()]);
  }
  expect(splits).toBeGreaterThan(20);
});

test('on any register file each operand is read from a location that is said to hold it, and the edits add up', () => {
  let reads = 0;
  for (let seed = 1; seed <= 40; seed++) {
    const features = seed % 2 === 0 ? ALL_FEATURES : undefined;
    const machine = randomMachine(seed, { features });
    const given = randomProblem(machine, seed, { features, blocks: 6, blockLength: 4 });
    const attempts = [contestants[0], contestants[1], { name: 'ssa', allocator: ssaColouring }]
      .map((contestant) => attempt(machine, given, contestant))
      .filter(({ allocated }) => allocated !== undefined);
    const { panes, rowOfInstruction, blocks } = drawPicture(attempts);
    panes.forEach(({ holdings, edits }, which) => {
      const { problem, allocation, liveness } = attempts[which].allocated;
      const faults = [];
      for (let at = 0; at < problem.instructionCount; at++) {
        const held = holdings.filter(([, , first, end]) => first <= rowOfInstruction[at] && rowOfInstruction[at] < end);
        const pair = allocation.isSwapped(at) ? [problem.commutingOperand(at, 0), problem.commutingOperand(at, 1)] : [];
        for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
          const value = problem.valueOf(pair.includes(operand) ? pair[0] + pair[1] - operand : operand);
          const location = allocation.locationOf(operand);
          if (problem.isDef(operand) || location === NOWHERE || problem.valueIs(value, ValueTrait.Pinned)) continue;
          reads++;
          if (!held.some(([where, what]) => where === location && what === value))
            faults.push(`#${at} reads ${value} from ${location}`);
        }
        for (const [, value] of problem.instructionIs(at, InstructionTrait.Copy) ? [] : held) {
          if (!liveness.covers(value, at * 2)) faults.push(`#${at} has the dead ${value}`);
        }
      }
      expect([seed, which, faults]).toEqual([seed, which, []]);
      const { cost, saves } = score(machine, attempts[which].allocated);
      const listed = edits.reduce((sum, edit) => sum + edit.cost, saves * Price.save * blocks[0].frequency);
      expect(listed).toBeCloseTo(cost, 4);
    });
  }
  expect(reads).toBeGreaterThan(2000);
});

test('a register holds a value only if it does on every path, and no call has clobbered it', () => {
  const machine = machineWith();
  const problem = problemFrom(
    machine,
    `%a:r0 = load; branch -> left, join
    left: call; jump -> join
    join: use %a:r0; return`,
  );
  const stack = { name: 'stack', place: (input) => new PlacementBuilder(input.problem).build() };
  const { panes, blocks } = drawPicture([attempt(machine, problem, { name: 'stack', allocator: stack })]);
  const placesOfA = ({ row }) =>
    panes[0].holdings.filter(([, value, first, end]) => value === 0 && first <= row && row < end).map(([at]) => at);
  expect(blocks.map(placesOfA)).toEqual([[], [0, -2], [-2]]);
});

test("beside a transcript, work differs by its kind alone, and a line's place in its gap doesn't count", () => {
  const machine = machineWith();
  const problem = problemFrom(machine, '%a = load; return %a');
  const transcript = (name, before, touchesSlot) => {
    const instructions = [
      { before: [], text: name, after: [], touchesSlot },
      { before, text: name, after: [] },
    ];
    return attemptOfTranscript(machine, problem, { name, summary: '', instructions });
  };
  const { panes } = drawPicture([
    transcript('x', ['+ move a', '+ reload b', '+ reload c'], false),
    transcript('y', ['+ reload d', '+ move e'], true),
  ]);
  expect(panes.map(({ marks }) => marks)).toEqual([' ≠  ≠ ', ' ≠    ']);
  expect(panes[1].edits.map(({ kind, cost }) => `${kind} ${cost}`)).toEqual(['operand 1', 'reload 2', 'move 1']);
});

describe('a faulty allocator', () => {
  const machine = machineWith();
  const problem = problemFrom(machine, '%a = load; %ab = load; %b = load; use %a, %b; return');
  const crowd = {
    name: 'crowd',
    place(input) {
      const homes = new PlacementBuilder(input.problem);
      [0, 1, 0].forEach((register, value) => homes.setHome(value, register));
      return homes.build();
    },
  };

  test.each([undefined, briggs])('has its Placement drawn, and the values that the verifier names marked', (split) => {
    const { panes, rowOfInstruction } = drawPicture([
      attempt(machine, problem, { name: 'x', allocator: crowd, split }),
    ]);
    expect(panes[0].rejection).toMatchObject({ row: rowOfInstruction[2], values: [0, 2] });
    expect(panes[0].lanes.map(({ name }) => name)).toEqual(['r0', 'r0', 'r1', 'r2', 'r3']);
  });

  test('that gives no answer leaves the ranges unplaced', () => {
    const contestant = { name: 'x', allocator: { name: 'mute', place: () => undefined } };
    const [{ bars, lanes }] = drawPicture([attempt(machine, problem, contestant)]).panes;
    expect(bars.map(({ lane }) => lanes[lane].kind)).toEqual(['unplaced', 'unplaced', 'unplaced']);
    expect(view(machine, problem, [contestant]).failures[0].error.message).toContain('`mute` returned undefined');
  });
});
