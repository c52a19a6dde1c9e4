import { shapeOf, VECTOR } from '@placement/select';
import { CALLEE_SAVED } from './conventions.js';
import { CALLER_SAVED_SUBSET, HIGH_BYTE_SUBSET, LEGACY_SUBSET, machineFor } from './machine.js';
import { REGISTERS } from './registers.js';

test.each([false, true])('the fixed ids are those of the machine (frame pointer: %s)', (needsFramePointer) => {
  const machine = machineFor(needsFramePointer);
  expect(machine.registers.map(({ name }) => name)).toEqual(REGISTERS);
  expect(['callerSaved', 'highByte', 'legacy'].map((name) => machine.subsetNamed(name))).toEqual([
    CALLER_SAVED_SUBSET,
    HIGH_BYTE_SUBSET,
    LEGACY_SUBSET,
  ]);
  const shapes = [shapeOf('ptr'), shapeOf('f32'), shapeOf('f64'), VECTOR];
  expect(shapes.map(({ classId }) => machine.classes[classId].name)).toEqual(['int', 'float', 'float', 'float']);
  expect(CALLEE_SAVED.filter((id) => machine.registers[id].savedSize === 0).map((id) => REGISTERS[id])).toEqual(
    needsFramePointer ? ['rbp'] : [],
  );
  expect(machineFor(needsFramePointer)).toBe(machine);
});
