import { linearScan } from '@placement/linear-scan';
import { judgeAllocation, machineWith, problemFrom, randomCutter } from '@placement/testing';
import { allocate, allocateInSlots } from './index.js';

const machine = machineWith({ registers: 4, calleeSaved: 2 });

const WAYS = [
  (problem) => allocateInSlots(machine, problem),
  ...[linearScan, ...[1, 2, 3, 4, 5, 6].map(randomCutter)].map(
    (allocator) => (problem) => allocate(machine, problem, { allocator }),
  ),
];

test.each([
  ['itself', '%p:reference = undefined; call [safepoint]; return %p', 1],
  ['in a register map', '%p:reference = undefined; poll [safepoint, maps-registers]; return %p', 1],
  ['as a copy', '%p:reference = undefined; %q:reference = copy %p; call [safepoint]; return %q', 2],
  [
    'on the first round of a loop',
    `%u:reference = undefined; jump -> loop(%u)
    loop(%p:reference): call [safepoint]; %q:reference = next %p; branch -> loop(%q), done
    done: return`,
    2,
  ],
])('an undefined reference that a collector would follow is refused: %s', (_, text, instruction) => {
  for (const way of WAYS) {
    expect(() => way(problemFrom(machine, text))).toThrow(
      expect.objectContaining({ kind: 'undefined-value', instruction, reason: expect.stringMatching(/collector/) }),
    );
  }
});

test('an undefined reference is allowed where no safepoint sees it', () => {
  const problem = problemFrom(
    machine,
    `%u:reference = undefined; jump -> loop(%u)
    loop(%p:reference): use %p; %q:reference = new; call [safepoint]; branch -> loop(%q), done
    done: return %q`,
  );
  for (const way of WAYS) expect(judgeAllocation(machine, problem, way(problem).allocation)).toBeUndefined();
});
