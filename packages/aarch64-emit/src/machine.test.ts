import { machineFor, RUN } from './machine.js';
import { registerNamed, STACK_POINTER, V0, ZERO } from './registers.js';

test('the fixed ids are those of each machine', () => {
  for (const machine of [machineFor(), machineFor('preserve_all', [18])]) {
    expect(machine.registerNamed('v0')).toBe(V0);
    expect(machine.registers).toHaveLength(STACK_POINTER);
  }
  expect(machineFor('preserve_all', [18])).toBe(machineFor('preserve_all', [18]));
});

test('runs of vector registers leave the ids of `sp` and `xzr` alone, and avoid a reserved register', () => {
  const machine = machineFor(undefined, [V0 + 17], true);
  expect(['sp', 'xzr'].map((name) => machine.registerNamed(name))).toEqual([STACK_POINTER, ZERO]);
  expect(machine.data.classes[RUN].order).toHaveLength(25);
  expect(machine.data.classes[RUN].order[0]).toBe('v18_v21');
  expect(machineFor().hasOverlap).toBe(false);
});

test('a reserved register has no role', () => {
  const { registers, data } = machineFor('preserve_most', [12, 13, 14, 15, 20]);
  expect(registers[20]).toMatchObject({ allocatable: false, savedSize: 0 });
  expect(data.classes[0].scratchShared).toEqual(['x17', 'x18']);
  expect(data.classes[0].subsets.map(({ name }) => name)).toEqual(['Uci']);
});

test('a register has many names, and a near miss is none of them', () => {
  const names = ['w7', 'X7', 'r7', 'lr', 'fp', 'ip0', 'wsp', 'q0', 'z31'];
  expect(names.map(registerNamed)).toEqual([7, 7, 7, 30, 29, 16, STACK_POINTER, V0, V0 + 31]);
  for (const name of ['x31', 'v32', 'x07', 'x', 'constructor', 'rax']) expect(registerNamed(name)).toBeUndefined();
});
