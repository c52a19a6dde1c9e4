import { loopWeights } from '@placement/loop-weights';
import { valueNamed } from '@placement/testing';
import { allocated } from '../allocated.test-support.js';
import { createSsaColouring } from '../index.js';

const TWO = 'class int(r0, r1)';
const THREE = 'class int(r0..r2)';
const THREE_LOADS = '%a = load; %b = load; %c = load; print %c; print %b; return %a';

test('the value whose next use is furthest leaves, and has a register before and after', () => {
  const { edits, placeAt } = allocated(TWO, '%a = load; print %a; %b = load; %c = load; print %b, %c; return %a');
  expect(edits).toEqual(['spill %a', 'reload %a']);
  expect([1, 3, 5].map((at) => placeAt('a', at) === 'outside')).toEqual([false, true, false]);
});

test('a constant leaves before a value that is a little further, unless a weigher says otherwise', () => {
  const text = '%a = load; %b:remat = one; print %b; %c = load; print %c; print %b; return %a';
  expect(allocated(TWO, text).edits).toEqual(['remat %b']);
  const weigh = ({ problem }) => {
    const weights = loopWeights({ problem });
    weights.columns.valueWeight[valueNamed(problem, 'a')] *= 100;
    return weights;
  };
  expect(allocated(TWO, THREE_LOADS).edits).toEqual(['spill %a', 'reload %a']);
  expect(allocated(TWO, THREE_LOADS, undefined, weigh).edits).toEqual(['spill %b', 'reload %b']);
});

test('a use behind a rare branch is further than one behind a common branch', () => {
  const text = `entry frequency 1: %rare = load; %common = load; %x = load; print %x; branch -> cold, hot
    cold frequency 0.01: return %rare
    hot frequency 0.99: pause; pause; return %common`;
  expect(allocated(TWO, text).edits).toEqual(['spill %rare entry', 'reload %rare cold']);
  const blind = createSsaColouring({ coldLength: 0 });
  expect(allocated(TWO, text, blind).edits).toEqual(['spill %common entry', 'reload %common hot']);
});

test('what a loop reads is reloaded before it, and what only passes through leaves before it', () => {
  const text = `entry: %read = load; call; %passing = load; jump -> loop
    loop: %x = load; %y = load; print %x, %y; print %read; branch -> loop, done
    done: return %passing`;
  expect(allocated(THREE, text).edits).toEqual([
    'spill %read entry',
    'spill %passing entry',
    'reload %read entry',
    'reload %passing done',
  ]);
});

test.each([
  [0.5, ['spill %x rare', 'reload %x rare']],
  [5, ['spill %x entry', 'reload %x done']],
])('a value that passes through a loop whose call runs %d times', (frequency, edits) => {
  const text = `entry frequency 1: %x = load; jump -> loop
    loop frequency 100: branch -> rare, latch
    rare frequency ${frequency}: pause; call; jump -> latch
    latch frequency 100: branch -> loop, done
    done frequency 1: pause; return %x`;
  expect(allocated(TWO, text).edits).toEqual(edits);
});

test('a callee-saved register is opened for a hot call, and not for a rare one', () => {
  const savedFor = (frequency) =>
    allocated(
      'class int(r0..r2) saved(r2)',
      `entry frequency 1: %x = load; branch -> calling, done
      calling frequency ${frequency}: print %x; call; branch -> calling, done
      done frequency 1: return %x`,
    ).saved;
  expect([0.1, 10].map(savedFor)).toEqual([0, 1]);
});

test('an operand that may be in memory is reloaded only if further uses gain', () => {
  const reloads = (uses) =>
    allocated(TWO, `%x = load; call; ${'print %x:any; '.repeat(uses)} return`).edits.filter((edit) =>
      edit.startsWith('reload'),
    );
  expect([1, 3].map(reloads)).toEqual([[], ['reload %x']]);
});

test('a parameter that is spilled shares its slot with its arguments', () => {
  const text = `entry: %start = load; jump -> loop(%start)
    loop(%i): call; branch -> step, skip
    step: %next = add %i; call; jump -> latch(%next)
    skip: call; jump -> latch(%i)
    latch(%j): call; branch -> loop(%j), done
    done: return %j`;
  const edits = ['spill %start entry', 'reload %i step', 'spill %next step', 'reload %j done'];
  expect(allocated(TWO, text).edits).toEqual(edits);
});

test('a function that uses up the steps is still allocated, and says so', () => {
  const text = `entry: %a = load; %b = load; %c = load; print %c; jump -> loop
    loop: print %a; branch -> rare, latch
    rare: call; jump -> latch
    latch: branch -> loop, done
    done: return %b`;
  expect(allocated(TWO, text).fallbacks).toEqual([]);
  expect(allocated(TWO, text, createSsaColouring({ stepsPerInstruction: 0 })).fallbacks).toEqual([
    expect.stringContaining('next uses'),
    expect.stringContaining('pruning'),
  ]);
});

test('past a bound, a value that waits on the stack over many blocks is not split', () => {
  const blocks = Array.from({ length: 200 }, (_, index) => `b${index}: jump -> b${index + 1}`);
  const text = `%x = load; print %x; call; jump -> b0\n${blocks.join('\n')}\nb200: return %x`;
  const bounded = allocated(TWO, text, createSsaColouring({ stepsPerInstruction: 0.1, spareInstructions: 0 }));
  expect([allocated(TWO, text).placeAt('x', 1), bounded.placeAt('x', 1)]).toEqual(['r0', 'outside']);
  expect(bounded.fallbacks).toEqual([expect.stringContaining('spilled whole')]);
});
