import { InstructionTrait, Role } from '@placement/contracts';
import { machineWith, problemFrom, randomMachine, randomProblem, valueNamed } from '@placement/testing';
import { computeLiveness, RangeUnion, TraitIndex } from './index.js';

function rangesOf(text, name) {
  const problem = problemFrom(machineWith(), text);
  const liveness = computeLiveness(problem);
  const ranges = new RangeUnion(liveness, valueNamed(problem, name));
  return ranges.froms.map((from, index) => [from, ranges.tos[index]]);
}

test('a range has a hole over a block that does not need the value', () => {
  const text = `%x = load; branch -> other, reader
    other: return
    reader: return %x`;
  expect(rangesOf(text, 'x')).toEqual([
    [1, 4],
    [6, 7],
  ]);
});

test('a mutable value is dead between its last use and its next def', () => {
  expect(rangesOf('%x = load; print %x; pause; %x = load; return %x', 'x')).toEqual([
    [1, 3],
    [7, 9],
  ]);
});

test('a plain use does not cut short a late use of the same value', () => {
  expect(rangesOf('%a = load; %b = mix %a:late, %a; return', 'a')).toEqual([[1, 4]]);
});

test('a dead def takes a point, an early def two, and a late use lasts through its instruction', () => {
  const text = '%a = load; %dead, %early:early = mix %a:late; return';
  expect(rangesOf(text, 'dead')).toEqual([[3, 4]]);
  expect(rangesOf(text, 'early')).toEqual([[2, 4]]);
  expect(rangesOf(text, 'a')).toEqual([[1, 4]]);
});

test('a value that a call both reads and defines does not cross it', () => {
  const problem = problemFrom(machineWith(), '%x, %y = load; %x:r0 = call %x:r0; return %x, %y');
  const liveness = computeLiveness(problem);
  const calls = new TraitIndex(problem, InstructionTrait.Call);
  expect(calls.isCrossedBy(liveness, valueNamed(problem, 'x'))).toBe(false);
  expect(calls.isCrossedBy(liveness, valueNamed(problem, 'y'))).toBe(true);
});

test('a value is live all round a loop that has two entries', () => {
  const text = `%x = load; branch -> left, right
    left: print %x; jump -> right
    right: branch -> left, done
    done: return`;
  expect(rangesOf(text, 'x')).toEqual([[1, 10]]);
});

test('a use that one path leaves undefined is an error at that use', () => {
  const text = `branch -> set, read
    set: %x = load; jump -> read
    read: return %x`;
  expect(() => computeLiveness(problemFrom(machineWith(), text))).toThrow(
    'function `main`, instruction 3 (`return`): some path from the entry gets here without defining %x',
  );
});

/** The textbook fixed point, with a set of values for each point. */
function naiveLiveness(problem) {
  const atPoint = Array.from({ length: problem.instructionCount * 2 }, () => new Set());
  const liveIn = Array.from({ length: problem.blockCount }, () => new Set());
  const run = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
  const withRole = (at, ...roles) =>
    run(problem.firstOperand(at), problem.endOperand(at))
      .filter((operand) => roles.includes(problem.roleOf(operand)))
      .map((operand) => problem.valueOf(operand));
  for (let changed = true; changed;) {
    changed = false;
    for (const block of problem.flow.reversePostorder.toReversed()) {
      let live = run(problem.firstEdge(block), problem.endEdge(block)).flatMap((edge) => [
        ...liveIn[problem.targetOf(edge)],
        ...run(0, problem.parameterCount(problem.targetOf(edge))).map((index) => problem.argumentOf(edge, index)),
      ]);
      for (const at of run(problem.firstInstruction(block), problem.endInstruction(block)).reverse()) {
        const defs = withRole(at, Role.Def, Role.EarlyDef);
        atPoint[at * 2 + 1] = new Set([...live, ...defs, ...withRole(at, Role.LateUse)]);
        live = [...live.filter((value) => !defs.includes(value)), ...withRole(at, Role.Use, Role.LateUse)];
        atPoint[at * 2] = new Set([...live, ...withRole(at, Role.EarlyDef)]);
      }
      const parameters = run(0, problem.parameterCount(block)).map((index) => problem.parameterOf(block, index));
      for (const parameter of parameters) atPoint[problem.firstInstruction(block) * 2].add(parameter);
      const entering = new Set(live.filter((value) => !parameters.includes(value)));
      changed ||= entering.size > liveIn[block].size;
      liveIn[block] = entering;
    }
  }
  return atPoint.map((values) => [...values].sort((a, b) => a - b).join());
}

test('it agrees with a naive reference at each point of random Problems', () => {
  for (let seed = 1; seed <= 300; seed++) {
    const problem = randomProblem(randomMachine(seed), seed);
    const liveness = computeLiveness(problem);
    const values = Array.from({ length: problem.valueCount }, (_, value) => value);
    const ours = Array.from({ length: problem.instructionCount * 2 }, (_, point) =>
      values.filter((value) => liveness.covers(value, point)).join(),
    );
    expect({ seed, live: ours }).toEqual({ seed, live: naiveLiveness(problem) });
  }
});

test('a union of ranges stays sorted, and overlaps only where a point is shared', () => {
  const problem = problemFrom(machineWith(), '%a = load; %b = step %a; %c = load; %a = step %b; print %c; return %a');
  const liveness = computeLiveness(problem);
  const [a, b, c] = ['a', 'b', 'c'].map((name) => new RangeUnion(liveness, valueNamed(problem, name)));
  expect([a.overlaps(b), a.overlaps(c), c.overlaps(b)]).toEqual([false, true, true]);
  a.absorb(b);
  expect([a.froms, a.tos]).toEqual([
    [1, 3, 7],
    [3, 7, 11],
  ]);
});

test.each(['pad: return %result', 'pad(%taken): return'])('a def for one edge is undefined on another: %s', (pad) => {
  const edge = pad.startsWith('pad(') ? 'pad(%result)' : 'pad';
  const text = `%result = load; %result:edge(0) = call -> done, ${edge}\ndone: return %result\n${pad}`;
  expect(() => computeLiveness(problemFrom(machineWith(), text))).toThrow(
    '%result is defined for another edge alone, but block pad needs it',
  );
});
