import { computeLiveness } from '@placement/liveness';
import { machineWith, problemFrom, randomMachine, randomProblem, valueNamed } from '@placement/testing';
import { leaveSsa } from './index.js';

function merge(text) {
  const given = problemFrom(machineWith(), text);
  const { problem, mergedInto } = leaveSsa(given, computeLiveness(given));
  const webs = (...names) => new Set(names.map((name) => mergedInto[valueNamed(given, name)])).size;
  return { webs, parameters: problem.columns.parameterValue.length };
}

test('a loop counter becomes one mutable value, and its parameter goes', () => {
  const { webs, parameters } = merge(`%start = load; jump -> loop(%start)
    loop(%i): %next = add %i; branch %next -> loop(%next), done
    done: return`);
  expect([webs('start', 'i', 'next'), parameters]).toEqual([1, 0]);
});

test('the lost copy: a parameter that outlives its next value keeps its copy', () => {
  const { webs, parameters } = merge(`%start = load; jump -> loop(%start)
    loop(%i): %next = add %i; branch %next -> loop(%next), done
    done: return %i`);
  expect([webs('start', 'i'), webs('i', 'next'), parameters]).toEqual([1, 2, 1]);
});

test('the swap: two parameters that exchange stay apart', () => {
  const { webs, parameters } = merge(`%x, %y = load; jump -> loop(%x, %y)
    loop(%a, %b): branch -> loop(%b, %a), done
    done: return %a`);
  expect([webs('a', 'b'), parameters]).toEqual([2, 2]);
});

test('of two arguments that overlap, the one on the hotter edge is merged', () => {
  const { webs } = merge(`%cold, %hot = load; branch -> rare, common
    rare frequency 0.1: jump -> join(%cold)
    common frequency 0.9: jump -> join(%hot)
    join(%x): return %x`);
  expect([webs('x', 'hot'), webs('x', 'cold')]).toEqual([1, 2]);
});

test.each(['remat', 'memory'])('a `%s` argument stays itself', (trait) => {
  expect(merge(`%k:${trait} = constant; jump -> next(%k)\nnext(%x): return %x`).webs('k', 'x')).toBe(2);
});

test('the merged liveness covers what the renamed Problem needs', () => {
  for (let seed = 1; seed <= 200; seed++) {
    const given = randomProblem(randomMachine(seed), seed);
    const { problem, liveness } = leaveSsa(given, computeLiveness(given));
    const needed = computeLiveness(problem);
    const uncovered = [];
    for (let value = 0; value < problem.valueCount; value++) {
      for (let point = 0; point < problem.instructionCount * 2; point++) {
        if (needed.covers(value, point) && !liveness.covers(value, point)) uncovered.push({ seed, value, point });
      }
    }
    expect(uncovered).toEqual([]);
  }
});

test.each([
  ['return', 2, 1],
  ['return %x', 1, 0],
])(
  'a parameter is merged only if it is read, so that no range is left that leads to no read: %s',
  (end, ...expected) => {
    const { webs, parameters } = merge(`%a = load; jump -> join(%a)\n join(%x): ${end}`);
    expect([webs('a', 'x'), parameters]).toEqual(expected);
  },
);
