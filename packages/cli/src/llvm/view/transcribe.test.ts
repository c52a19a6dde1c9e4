import { parseProblem } from '@placement/contracts';
import { transcribe } from './transcribe.js';

test('blocks go by their order, since llc numbers them anew, and each inserted line has its kind', () => {
  const [problem] = parseProblem(`machine m { class int(r0..r1) }
    function f {
    "bb.0": %a = MOV64rm; JCC_1 -> "bb.7", "bb.1"
    "bb.7": %b = COPY %a; CMP64rr %a, %b; JMP_1 -> "bb.1"
    "bb.1": RET %a
    }`).problems;
  const { instructions, summary } = transcribe(
    'theirs',
    problem,
    `stack:
  - { id: 0, name: '', type: spill-slot }
body: |
  bb.0:
    $rax = MOV64rm $rdi
    MOV64mr %stack.0, killed $rax :: (store (s64) into %stack.0)
    JCC_1 %bb.2, 4
    JMP_1 %bb.1
  bb.1:
    $rcx = COPY $rax
    $edx = MOV32ri 7
    CMP64rm $rcx, %stack.0 :: (load (s64) from %stack.0)
    JMP_1 %bb.2
  bb.2:
    RET 0`,
  );
  expect(instructions.map(({ before, text }) => [...before, text])).toEqual([
    ['$rax = MOV64rm $rdi'],
    ['+ spill MOV64mr %stack.0, $rax', 'JCC_1 %bb.1, 4; JMP_1 %bb.7'],
    ['+ move $rcx = COPY $rax', ''],
    ['+ remat $edx = MOV32ri 7', 'CMP64rm $rcx, %stack.0'],
    ['JMP_1 %bb.1'],
    ['RET 0'],
  ]);
  expect(summary).toBe('spills 1 · reloads 0 · moves 1 · remats 1 · slot operands 1');
});
