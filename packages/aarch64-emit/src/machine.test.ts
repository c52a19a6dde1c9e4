import { getMachine, STACK_POINTER, V0 } from './machine.js';

test('the fixed ids are those of the machine', () => {
  const machine = getMachine();
  expect(machine.registerNamed('v0')).toBe(V0);
  expect(machine.registers).toHaveLength(STACK_POINTER);
  expect(getMachine()).toBe(machine);
});
