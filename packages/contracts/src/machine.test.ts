import { Machine, NONE, parseProblem, Registers } from './index.js';
import { machine } from './samples.test-support.js';

const namesIn = (classId, set) => machine.membersOf(classId, set).map((register) => machine.registers[register].name);

test('a call destroys a callee-saved register for values wider than what survives', () => {
  expect(namesIn(1, machine.clobberedByCall(1, 8))).toEqual(['f0']);
  expect(namesIn(1, machine.clobberedByCall(1, 16))).toEqual(['f0', 'f1']);
});

test('sets are listed in allocation order, without the reserved registers', () => {
  expect(namesIn(0, machine.classes[0].allocatable)).toEqual(['r2', 'r0', 'r1', 'r3']);
  expect([machine.firstOf(0, Registers.of([0, 2])), machine.firstOf(0, Registers.none)]).toEqual([2, NONE]);
  expect(machine.registers[machine.registerNamed('sp')]).toMatchObject({ allocatable: false, dwarf: 7 });
});

test('a set tells apart all 32 registers of a class whose ids pass a multiple of 32', () => {
  const { allocatable, order } = parseProblem('machine m { class a(a0..a4) class b(b0..b31) }').machine.classes[1];
  expect(Registers.count(allocatable)).toBe(32);
  for (const register of order) {
    const others = Registers.without(allocatable, register);
    expect(order.filter((other) => !Registers.has(others, other))).toEqual([register]);
    expect(Registers.subtract(allocatable, others)).toBe(Registers.only(register));
    expect(Registers.with(others, register)).toBe(allocatable);
    expect(Registers.avoiding(allocatable, others)).toBe(Registers.only(register));
    expect(Registers.avoiding(others, allocatable)).toBe(others);
  }
});

test.each([
  [
    { registers: Array.from({ length: 1025 }, (_, index) => ({ name: `r${index}` })) },
    'class `int` may have at most 1024 registers',
  ],
  [{ order: ['c'] }, 'class `int` has no register `c`'],
  [{ order: ['a', 'a'] }, 'register `a` stands twice'],
  [{ order: [] }, 'classes.0.order'],
  [{ scratchShared: ['b'] }, '`b` is not an allocatable register'],
  [{ size: 12 }, 'classes.0.size'],
  [{ calleeSave: [] }, 'calleeSave'],
])('a faulty class is refused (%#)', (changes, message) => {
  const valid = { name: 'int', size: 8, registers: [{ name: 'a' }, { name: 'b' }], order: ['a'] };
  expect(() => new Machine({ name: 'm', classes: [{ ...valid, ...changes }] })).toThrow(message);
});
