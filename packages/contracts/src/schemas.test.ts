import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { allocationSchema, allocatorSchema, hintsSchema, livenessSchema, machineSchema } from './index.js';
import { fromJson, placementSchema, problemSchema, variableLocationsSchema, weightsSchema } from './index.js';
import { FORMS } from './json/json.js';
import { machine, sampleAllocation } from './samples.test-support.js';
import { parseContract } from './schema-check.js';
import { allocationCheck } from './allocation.js';

const SCHEMAS = {
  Machine: machineSchema,
  Problem: problemSchema,
  Liveness: livenessSchema,
  Weights: weightsSchema,
  Hints: hintsSchema,
  Placement: placementSchema,
  Allocation: allocationSchema,
  VariableLocations: variableLocationsSchema,
};
const STRAYS = [undefined, null, '', -1, [], [''], {}, new Int32Array(99).fill(-9), new Float64Array(99)];

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error.message;
  }
  return undefined;
}

test.each(Object.keys(SCHEMAS))('the exported schema of %s accepts and refuses what the phases do', (name) => {
  const sample = fromJson(name, JSON.parse(readFileSync(join(__dirname, `../samples/version-1/${name}.json`), 'utf8')));
  const data = sample.columns ?? sample.data;
  expect(SCHEMAS[name].parse(data)).toEqual(data);
  for (const key of [...Object.keys(SCHEMAS[name].shape), 'misspelt']) {
    for (const stray of STRAYS) {
      const changed = { ...data, [key]: stray };
      const issue = SCHEMAS[name].safeParse(changed).error?.issues[0];
      const message = thrownBy(() => parseContract(name, FORMS[name].schema, changed));
      expect(message).toEqual(issue && expect.stringContaining(issue.message));
    }
  }
});

test('the quick test of columns lets nothing by that their schema refuses', () => {
  for (const key of [...Object.keys(allocationSchema.shape), 'misspelt']) {
    for (const stray of STRAYS) {
      const changed = { ...sampleAllocation().columns, [key]: stray };
      const issue = allocationSchema.safeParse(changed).error?.issues[0];
      expect(allocationCheck.faultOf(changed)).toEqual(issue && expect.stringContaining(issue.message));
    }
  }
  expect(allocationCheck.faultOf(undefined)).toBe('Invalid input: expected object, received undefined');
});

test('the exported schemas have the methods of the full zod, at each depth', () => {
  const labelled = { ...machine.data, label: 'mine' };
  expect(machineSchema.extend({ label: z.string() }).parse(labelled)).toEqual(labelled);
  expect(() => machineSchema.parse(labelled)).toThrow(z.ZodError);
  expect(machineSchema.shape.classes.element.pick({ size: true }).parse({ size: 8 })).toEqual({ size: 8 });
  const { registers } = machineSchema.toJSONSchema().properties.classes.items.properties;
  expect(registers.items.properties.dwarf).toMatchObject({ type: 'integer', minimum: 0 });
  expect(allocatorSchema.safeParse({ name: 'mine', place: 1 }).error.issues[0].message).toBe('expected a function');
});
