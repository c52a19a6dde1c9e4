import { parseProblem } from '@placement/contracts';
import { judgeAllocation, problemFrom, Random, randomCutter } from '@placement/testing';
import { allocate, allocateInSlots } from './index.js';

const { machine } = parseProblem(`machine small {
  class int:4(r0..r3) saved(r2, r3) subset low(r0, r1)
  class pair:8(p0..p1(r0..r3))
}`);

/** Random Problems never have this: several edges that can't be split, each with a result for their one target. */
function drawCalls(random) {
  const constraints = random.pick([
    ['r0', 'low', 'reg', 'any'],
    ['stack', 'any'],
  ]);
  const isPassed = random.chance(0.5);
  const carried = () => random.pick(['%a', '%b', '%constant']);
  const calls = [0, 1, 2].map((index) => {
    const error = isPassed ? `%error${index}` : '%error';
    const defs = `%result${index}:edge(0), ${error}:${random.pick(constraints)}:edge(1)`;
    const input = random.pick(['%a:r2', '%b', '%wide', '%wide:p1']);
    const traits = random.pick(['call', 'safepoint', 'safepoint, maps-registers', 'call, safepoint, maps-registers']);
    const pad = `pad(${isPassed ? `${error}, ` : ''}${carried()}, %object):unsplittable`;
    return `call${index}: ${defs} = invoke ${input} [${traits}] -> call${index + 1}, ${pad}`;
  });
  return `values %wide:pair, %object:reference, %held:reference, %constant:remat
    %a:any, %b:any, %wide:any, %object:any = load; %constant = constant; jump -> call0
    ${calls.join('\n')}
    call3: %error = load %result2; branch -> done, pad(${isPassed ? '%error, ' : ''}${carried()}, %object)
    pad(${isPassed ? '%caught, ' : ''}%passed, %held): print ${isPassed ? '%caught' : '%error'}, %passed, %held
      jump -> done
    done: return %a:any, %b:any, %wide:any, %object:any`;
}

test('calls that share a landing pad run rightly wherever their values are', () => {
  for (let seed = 0; seed < 200; seed++) {
    const text = drawCalls(new Random(seed, 'calls'));
    const problem = problemFrom(machine, text);
    const { allocation } =
      seed % 10 === 0
        ? allocateInSlots(machine, problem)
        : allocate(machine, problem, { allocator: randomCutter(seed) });
    expect({ text, fault: judgeAllocation(machine, problem, allocation, { paths: 8 }) }).toEqual({ text });
  }
});
