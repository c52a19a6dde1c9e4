import { parseProblem } from '@placement/contracts';
import { computeHints } from '@placement/hints';
import { admissionMasks } from '@placement/interference';
import { computeLiveness } from '@placement/liveness';
import { loopWeights } from '@placement/loop-weights';
import { valueNamed } from '@placement/testing';
import { editsOf, inputOf } from './greedy.test-support.js';
import { createGreedy, greedy } from './index.js';

function placesInLoop(text, ...names) {
  const { machine, problems } = parseProblem(`machine m { class s:4(s0..s3) class d:8(d0..d1(s0..s3)) }\n${text}`);
  const [problem] = problems;
  const liveness = computeLiveness(problem);
  const masks = admissionMasks(machine, problem, liveness);
  const input = { machine, problem, liveness, masks, weights: loopWeights({ problem }) };
  const placement = greedy.place({ ...input, hints: computeHints(input) });
  const inLoop = problem.terminatorOf(1) - 1;
  return names.map((name) => machine.registers[placement.placeAt(valueNamed(problem, name), inLoop)]?.name ?? 'stack');
}

test('a hot double takes the half of the file whose singles are lighter', () => {
  const text = `%a:s0, %b:s1, %c:s2, %e:s3 = parameters; print %a; print %b; jump -> loop
    loop: %wide:d = load; print %wide; branch -> loop, done
    done: print %a; print %b; print %c; print %e; return`;
  expect(placesInLoop(text, 'wide', 'a', 'b', 'c', 'e')).toEqual(['d1', 's0', 's1', 'stack', 'stack']);
});

test('a hot group lines up though cold values would like a half of each pair', () => {
  const text = `%x:s1, %y:s2 = parameters; jump -> loop
    loop: %a = load; %b = load; store {%a, %b}:d; branch -> loop, done
    done: print %x; print %y; return`;
  const [a, b, x, y] = placesInLoop(text, 'a', 'b', 'x', 'y');
  expect(['s0 s1', 's2 s3']).toContain(`${a} ${b}`);
  expect([x, y]).not.toContain('stack');
});

test('a machine with wide sets may follow one without, in the same workspace', () => {
  for (const count of [8, 100, 8]) {
    const names = Array.from({ length: count + 1 }, (_, index) => `%v${index}`);
    const steps = [...names.map((name) => `${name} = load`), ...names.map((name) => `print ${name}`)];
    const { machine, problems } = parseProblem(
      `machine m { class int(r0..r${count - 1}) }\n${steps.join(';')}; return`,
    );
    const input = inputOf(machine, problems[0]);
    const edits = editsOf(greedy, input);
    expect(edits).toEqual(editsOf(createGreedy(), input));
    expect(edits.weightedSpills).toBeGreaterThan(0);
  }
});
