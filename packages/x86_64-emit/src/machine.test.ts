import { shapeOf, VECTOR } from '@placement/select';
import { CALLEE_SAVED_IDS, CALLER_SAVED_SUBSET, machineFor, REGISTERS } from './machine.js';

test.each([false, true])('the fixed ids are those of the machine (frame pointer: %s)', (needsFramePointer) => {
  const machine = machineFor(needsFramePointer);
  expect(machine.registers.map(({ name }) => name)).toEqual(REGISTERS);
  expect(machine.subsetNamed('callerSaved')).toBe(CALLER_SAVED_SUBSET);
  const shapes = [shapeOf('ptr'), shapeOf('f32'), shapeOf('f64'), VECTOR];
  expect(shapes.map(({ classId }) => machine.classes[classId].name)).toEqual(['int', 'float', 'float', 'float']);
  expect(CALLEE_SAVED_IDS.filter((id) => machine.registers[id].savedSize === 0).map((id) => REGISTERS[id])).toEqual(
    needsFramePointer ? ['rbp'] : [],
  );
  expect(machineFor(needsFramePointer)).toBe(machine);
});
