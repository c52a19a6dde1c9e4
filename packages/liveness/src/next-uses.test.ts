import { Constraint, earlyPoint, latePoint } from '@placement/contracts';
import { LoopForest } from '@placement/flow';
import { machineWith, problemFrom, randomMachine, randomProblem, valueNamed } from '@placement/testing';
import { BlockLiveness, computeLiveness, NextUses, peakPressure } from './index.js';

const LOOP = `%near, %far, %dead = load; jump -> head
  head: print %near; pause; pause; branch -> head, done
  done: return %far`;

test('a use in the next round of a loop is nearer than one just behind the loop', () => {
  const problem = problemFrom(machineWith(), LOOP);
  const uses = new NextUses(problem, computeLiveness(problem));
  const atBranch = (name) => uses.distance(valueNamed(problem, name), earlyPoint(5));
  expect(['near', 'far', 'dead'].map(atBranch)).toEqual([1, 1 + uses.loopExitDistance, Infinity]);
  expect(uses.distance(valueNamed(problem, 'near'), earlyPoint(2))).toBe(0);
  expect(uses.distance(valueNamed(problem, 'near'), latePoint(2))).toBe(4);
});

test('the values live between blocks are listed, and counted at their peak', () => {
  const problem = problemFrom(machineWith(), LOOP);
  const blocks = new BlockLiveness(problem);
  expect(blocks.liveInto(1).toSorted()).toEqual([0, 1]);
  expect(blocks.liveOutOf(2)).toEqual([]);
  expect([...peakPressure(problem, computeLiveness(problem), (value) => value + 1)]).toEqual([6, 3, 2]);
});

/** By instruction, from before it: relaxes each one until nothing changes. */
function distancesByRelaxing(problem, value, exitDistance) {
  const loops = new LoopForest(problem.flow, problem.blockCount);
  const distances = new Array(problem.instructionCount).fill(Infinity);
  const afterwards = (at) => {
    const block = problem.flow.blockOf(at);
    if (at < problem.terminatorOf(block)) return 1 + distances[at + 1];
    let least = Infinity;
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      const target = problem.targetOf(edge);
      const indices = Array.from({ length: problem.parameterCount(target) }, (_, index) => index);
      if (indices.some((index) => problem.argumentOf(edge, index) === value)) return 0;
      if (indices.some((index) => problem.parameterOf(target, index) === value)) continue;
      const left = loops.headers.filter((header) => loops.contains(header, block) && !loops.contains(header, target));
      least = Math.min(least, 1 + left.length * exitDistance + distances[problem.firstInstruction(target)]);
    }
    return least;
  };
  for (let isChanged = true; isChanged;) {
    isChanged = false;
    for (let at = problem.instructionCount - 1; at >= 0; at--) {
      let distance = problem.defOf(at, value) >= 0 ? Infinity : afterwards(at);
      for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
        const isRead = !problem.isDef(operand) && problem.constraintOf(operand) !== Constraint.State;
        if (isRead && problem.valueOf(operand) === value) distance = 0;
      }
      isChanged ||= distance !== distances[at];
      distances[at] = distance;
    }
  }
  return distances;
}

test('distances are those of the shortest paths, on random functions', () => {
  for (let seed = 1; seed <= 40; seed++) {
    const problem = randomProblem(randomMachine(seed), seed);
    const uses = new NextUses(problem, computeLiveness(problem));
    for (let value = 0; value < problem.valueCount; value++) {
      const expected = distancesByRelaxing(problem, value, uses.loopExitDistance);
      // At an early def, the point belongs to the new contents.
      const asked = [...expected.keys()].filter(
        (at) => problem.flow.isReachable(problem.flow.blockOf(at)) && !problem.definesEarly(at, value),
      );
      const found = asked.map((at) => uses.distance(value, earlyPoint(at)));
      expect(`${seed}: ${found}`).toBe(`${seed}: ${asked.map((at) => expected[at])}`);
    }
  }
});

test('an edge may have a length of its own', () => {
  const problem = problemFrom(machineWith(), LOOP);
  const uses = new NextUses(problem, computeLiveness(problem), { lengthOf: (edge) => (edge === 1 ? 7 : 0) });
  expect(uses.distance(valueNamed(problem, 'near'), earlyPoint(5))).toBe(8);
});

test('past its steps, the search measures further values along the layout', () => {
  const problem = problemFrom(machineWith(), LOOP);
  const uses = new NextUses(problem, computeLiveness(problem), { mostSteps: 1 });
  expect([uses.distance(valueNamed(problem, 'near'), earlyPoint(5)), uses.isExact]).toEqual([1, true]);
  expect([uses.distance(valueNamed(problem, 'far'), earlyPoint(5)), uses.isExact]).toEqual([1, false]);
});
