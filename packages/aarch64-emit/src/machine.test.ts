import { getMachine, REGISTER_COUNT, V0 } from './machine.js';

test('the fixed ids are those of the machine', () => {
  const machine = getMachine();
  expect(machine.registerNamed('v0')).toBe(V0);
  expect(machine.registers).toHaveLength(REGISTER_COUNT);
  expect(getMachine()).toBe(machine);
});
