import { DROPPED, immediate, label, Line, memoryAtRegister, opcode, register, spellLine } from '@placement/machine-ir';
import { LABEL } from '@placement/machine-ir/internal';
import { STACK_POINTER, V0 } from '../registers.js';
import { instructionSet } from '../opcodes/instruction-set.js';
import { D, W, X } from '../opcodes/operands.js';
import * as rows from '../opcodes/table.js';
import { whole } from '../opcodes/vector/lanes.js';
import { LOAD_WOVEN } from '../opcodes/vector/table.js';
import { appendTransfer } from './far-offsets.js';
import { pairAccesses } from './pair-accesses.js';
import { reachLabels } from './reach-labels.js';
import { stepBases } from './step-bases.js';

function after(pass: (lines: Line[]) => void, ...lines: Line[]): string[] {
  pass(lines);
  const kept = lines.filter((line) => line.opcode !== DROPPED);
  return kept.flatMap((line) => spellLine(line, instructionSet, 'L').trim().split('\n\t'));
}

const viewFor = (id: number) => (id < V0 ? X : D);
const load = (id: number, offset: number, base = 1) =>
  new Line(rows.LDR(viewFor(id), 8), [register(id), memoryAtRegister(base, offset)]);
const store = (id: number, offset: number, base = 1) =>
  new Line(rows.STR(viewFor(id), 8), [memoryAtRegister(base, offset), register(id)]);
const volatile = (line: Line) => Object.assign(line, { isVolatile: true });

test.each([
  ['tbz w0, #3,', 'tbnz w0, #3,', rows.B_IF_BIT(W, false), [register(0), immediate(3)], 2 ** 13],
  ['cbz x0,', 'cbnz x0,', rows.B_IF_ZERO(X, true), [register(0)], 2 ** 18],
  ['b.eq', 'b.ne', rows.B_IF(rows.Condition.Eq), [], 2 ** 18],
])(
  '`%s` is relaxed where it is out of reach, in either direction, and not before',
  (near, other, row, tested, reach) => {
    const across = (distance: number) => {
      const [forwards, back] = [2, 1].map((to) => new Line(row, [...tested, label(to)]));
      const [top, end] = [1, 2].map((number) => new Line(LABEL, [label(number)]));
      const between = Array<Line>(distance).fill(new Line(opcode('nop'), []));
      return after(() => reachLabels([top, forwards, ...between, back, end], false), top, forwards, back, end);
    };
    expect(across(reach - 8)).toEqual(['L1:', `${near} L2`, `${near} L1`, 'L2:']);
    expect(across(reach)).toEqual(['L1:', `${other} .+8`, 'b L2', `${other} .+8`, 'b L1', 'L2:']);
  },
);

test.each([
  [32760, ['ldr x0, [sp, #32760]']],
  [32776, ['add x16, sp, #32768', 'ldr x0, [x16, #8]']],
  [-264, ['sub x16, sp, #4096', 'ldr x0, [x16, #3832]']],
  [0x1_0001_0000, ['movz x16, #1, lsl #16', 'movk x16, #1, lsl #32', 'add x16, sp, x16', 'ldr x0, [x16]']],
])('a load reaches the offset %i', (offset, expected) => {
  expect(after((lines) => appendTransfer(lines, load(0, offset, STACK_POINTER)))).toEqual(expected);
});

describe('two accesses', () => {
  test('pair where they are neighbours', () => {
    expect(after(pairAccesses, load(2, 8), load(1, 0))).toEqual(['ldp x1, x2, [x1]']);
    expect(after(pairAccesses, store(1, 8), store(1, 0))).toEqual(['stp x1, x1, [x1]']);
    expect(after(pairAccesses, store(2, 0), store(3, 8), store(4, 16))).toEqual([
      'stp x2, x3, [x1]',
      'str x4, [x1, #16]',
    ]);
  });

  test.each([
    ['the first overwrites the base', load(1, 8), load(2, 0)],
    ['both load one register', load(2, 8), load(2, 0)],
    ['they are of two classes', store(V0 + 2, 8), store(2, 0)],
    ['they have two bases', store(2, 8), store(3, 0, 4)],
    ['a pair would not reach', store(2, 520), store(3, 512)],
    ['the first is volatile', volatile(store(2, 8)), store(3, 0)],
    ['the second is volatile', store(2, 8), volatile(store(3, 0))],
  ])('stay apart where %s', (_, first, second) => {
    expect(after(pairAccesses, first, second)).toHaveLength(2);
  });
});

describe('an access and a step of its base', () => {
  const step = (by: number, to = 1) =>
    new Line(by < 0 ? rows.SUB(X) : rows.ADD(X), [register(to), register(1), immediate(Math.abs(by))]);
  const pair = (second: number) => new Line(rows.LDP(X), [register(2), register(second), memoryAtRegister(1)]);
  const woven = () => new Line(LOAD_WOVEN(2, whole(8)), [register(V0), register(V0 + 1), memoryAtRegister(1)]);
  const stepped = (...lines: Line[]) => after((all) => stepBases(all, []), ...lines);

  test('join, with the step before or after', () => {
    expect(stepped(load(2, 0), step(-8))).toEqual(['ldr x2, [x1], #-8']);
    expect(stepped(store(2, 8), step(8), step(8))).toEqual(['str x2, [x1, #8]!', 'add x1, x1, #8']);
    expect(stepped(pair(3), step(-24))).toEqual(['ldp x2, x3, [x1], #-24']);
    expect(stepped(woven(), step(32))).toEqual(['ld2 {v0.16b, v1.16b}, [x1], #32']);
  });

  test('join once the access has become a pair', () => {
    const lines = [load(2, 0), load(3, 8), step(16)];
    pairAccesses(lines);
    expect(stepped(...lines)).toEqual(['ldp x2, x3, [x1], #16']);
  });

  test('tell the debug information from where the base is ahead', () => {
    const earlyWrites = [];
    stepBases([load(2, 0), store(2, 0, 3), step(8)], earlyWrites);
    expect(earlyWrites).toEqual([{ register: 1, line: 0, until: 2 }]);
  });

  test.each([
    ['the access stores its base', [store(1, 0), step(8)]],
    ['its offset is not the step', [load(2, 16), step(8)]],
    ['a pair loads its base', [pair(1), step(16)]],
    ["the step is no multiple of a pair's registers", [pair(3), step(12)]],
    ["the step is not a structure's size", [woven(), step(16)]],
    ['the step is too long', [load(2, 0), step(256)]],
    ['the sum goes elsewhere', [load(2, 0), step(8, 3)]],
    ['the base is read between', [load(2, 0), store(1, 0, 3), step(8)]],
    ['a label is between', [load(2, 0), new Line(LABEL, [label(1)]), step(8)]],
    ['a branch is between', [load(2, 0), new Line(rows.B_IF(rows.Condition.Eq), [label(1)]), step(8)]],
  ])('stay apart where %s', (_, lines) => {
    expect(stepped(...lines)).toHaveLength(lines.length);
  });
});
