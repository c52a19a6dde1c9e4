import { allocate } from '@placement/allocate';
import { linearScan } from '@placement/linear-scan';
import { judgeAllocation, machineWith, problemFrom, randomMachine, randomProblem } from '@placement/testing';
import { shrinkMachine } from '../index.js';

const machine = machineWith({ registers: 12, calleeSaved: 4 });
const orderFor = (text, count) => shrinkMachine(machine, problemFrom(machine, text), count).classes[0].order;

test('the share of callee-saved registers is kept', () => {
  expect(orderFor('return', 6)).toEqual([0, 1, 2, 3, 8, 9]);
  expect(orderFor('return', 40)).toHaveLength(12);
});

test('the registers that a function insists on stay, and count towards the number', () => {
  expect(orderFor('%a:r7 = parameters\nreturn', 2)).toEqual([0, 7]);
  expect(orderFor('%a:r7 = parameters [clobbers(r5, r6)]\nreturn', 2)).toEqual([5, 6, 7]);
});

test('code for a shrunk machine is right for the whole one too', () => {
  let shrunk = 0;
  for (let seed = 0; seed < 150; seed++) {
    const whole = randomMachine(seed);
    const problem = randomProblem(whole, seed, { blocks: 2 });
    const small = shrinkMachine(whole, problem, 12);
    const { allocation } = allocate(small, problem, { allocator: linearScan });
    expect(judgeAllocation(whole, problem, allocation, { paths: 2 })).toBeUndefined();
    if (small.classes[0].order.length < whole.classes[0].order.length) shrunk++;
  }
  expect(shrunk).toBeGreaterThan(5);
});

test.each([
  ['%a = load\n%b = load\n%c = load\nwork %a, %b, %c\nreturn', 3],
  ['%a = load\nwork %a, %a, %a\nreturn', 1],
  ['%a:r0, %b:r1 = parameters\n%c = load\nwork %a:r0, %b:r1, %c\nreturn', 3],
  ['%a = load\n%b:early = work %a\nreturn', 2],
  ['%a = load\n%b = work %a [clobbers(r0)]\nreturn', 2],
  ['%a = load\n%b = load\n%c = load\nwork %a:any, %b:any, %c:any\nreturn', 1],
])('%j keeps just the %d that one instruction needs at once', (text, count) => {
  expect(orderFor(text, 1)).toHaveLength(count);
});

test('however few registers are asked for, what the whole machine can allocate the shrunk one can', () => {
  let [kept, all] = [0, 0];
  for (let seed = 0; seed < 300; seed++) {
    const whole = randomMachine(seed);
    const problem = randomProblem(whole, seed, { blocks: 2 });
    const small = shrinkMachine(whole, problem, 1 + (seed % 3));
    const { allocation } = allocate(small, problem, { allocator: linearScan });
    expect(judgeAllocation(whole, problem, allocation, { paths: 1 })).toBeUndefined();
    kept += small.classes[0].order.length;
    all += whole.classes[0].order.length;
  }
  expect(kept).toBeLessThan(all * 0.8);
});
