import { fromJson, parseProblem, toJson } from '@placement/contracts';
import { computeHints } from '@placement/hints';
import { admissionMasks } from '@placement/interference';
import { computeLiveness } from '@placement/liveness';
import { allocators } from './cases.test-support.js';
import { allocate, allocateInSlots, editedValues, variableLocations } from './index.js';

const lines = (write) => Array.from({ length: 40 }, (_, index) => write(index)).join('\n');
const TEXT = `machine tiny { class int(r0..r3) saved(r3) scratch(r2) }
  ${lines((index) => `%v${index}:reference = load; bind x${index} = %v${index}; jump -> b${index}(%v${index})\nb${index}(%p${index}:reference):`)}
  ${lines((index) => `safepoint; call %p${index}:r0, %v${index}`)}
  return`;

function columnsIn(data, found = new Set(), seen = new Set()) {
  if (ArrayBuffer.isView(data)) found.add(data);
  else if (typeof data === 'object' && data !== null && !seen.has(data)) {
    for (const field of Object.values(data)) columnsIn(field, found, seen.add(data));
  }
  return [...found];
}

function resultsOf(allocateOne) {
  const { machine, problems } = parseProblem(TEXT);
  const [given] = problems;
  const allocated = allocateOne(machine, given);
  const { problem, liveness, weights, placement, allocation, mergedInto } = allocated;
  const masks = admissionMasks(machine, problem, liveness);
  return {
    // The renamed Problem keeps the given one's other columns.
    problems: [given, problem],
    read: fromJson('Problem', toJson(given)),
    givenLiveness: computeLiveness(given),
    hints: computeHints({ machine, problem, liveness, weights, masks }),
    locations: variableLocations(machine, given, allocated),
    edited: editedValues(given, allocation),
    ...{ liveness, weights, placement, allocation, mergedInto },
  };
}

const ways = Object.entries(allocators).map(([name, make]) => [
  name,
  (machine, problem) => allocate(machine, problem, { allocator: make(1) }),
]);

test.each([...ways, ['no allocator', allocateInSlots]])('with %s, each result owns its memory', (_, allocateOne) => {
  const owners = new Map();
  for (const [name, result] of [resultsOf(allocateOne), resultsOf(allocateOne)].flatMap(Object.entries)) {
    const columns = columnsIn(result);
    expect(columns.some((column) => column.length > 16)).toBe(true);
    for (const buffer of new Set(columns.map((column) => column.buffer))) {
      const used = columns.reduce((sum, column) => sum + (column.buffer === buffer ? column.byteLength : 0), 0);
      const isOversized = buffer.byteLength > used * 1.1;
      expect({ name, sharedWith: owners.get(buffer), isOversized }).toEqual({ name, isOversized: false });
      owners.set(buffer, name);
    }
  }
});
