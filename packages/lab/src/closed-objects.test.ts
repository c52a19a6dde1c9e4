/** The lab stands on all the allocation packages, so one property can cover the objects that each of them accepts. */
import { allocate, allocateInSlots, allocateRegisters, allocationSteps, def, use } from '@placement/allocate';
import { createColouring } from '@placement/colouring';
import { fromJson, Machine, parseProblem, toJson } from '@placement/contracts';
import { createContrarian } from '@placement/contrarian';
import { createSsaColouring } from '@placement/ssa-colouring';
import { createHinter } from '@placement/hints';
import { linearScan } from '@placement/linear-scan';
import {
  findCounterexample,
  judgeAllocation,
  machineWith,
  problemFrom,
  Random,
  randomProblem,
} from '@placement/testing';
import { compare, fuzz, guard, view } from './index.js';

const ROUNDS_AN_OBJECT = 12;

const machine = machineWith({ registers: 4, calleeSaved: 1, subsets: { low: ['r0', 'r1'] }, float: {} });
const problem = problemFrom(machine, '%a = load\nreturn %a');
const allocated = allocate(machine, problem, { allocator: linearScan });
const idle = () => undefined;

/** A client's own object, which may have any keys. */
const own = new WeakSet();
const free = (object) => (own.add(object), object);
const allocator = () => free({ ...linearScan });
const split = () => free({ name: 'whole', cut: () => [] });

function request() {
  const instruction = (description) => free({ description });
  const [a, b, c] = [
    { class: 'int', size: 4 },
    { size: 4, name: 'b' },
    { size: 4, reference: false },
  ].map((description) => free({ description }));
  const made = () => ({});
  const described = ({ description }) => description;
  const callbacks = { assign: made, move: made, spill: made, reload: made, jump: made, retarget: made };
  return {
    machine,
    allocator: allocator(),
    split: split(),
    name: 'sample',
    stackMaps: true,
    instructionSet: free({ describe: described, describeValue: described, ...callbacks }),
    blocks: [
      {
        frequency: 1,
        instructions: [
          instruction({ operands: [def(a, { fixed: 'r0' })], clobbers: ['r1'], call: true, safepoint: true }),
          instruction({ operands: [def(b, { tied: 1 }), use(a, { subset: 'low' }), use(a, 'any')], commutes: true }),
        ],
        successors: [{ block: 1, arguments: [b] }],
      },
      { parameters: [c], instructions: [instruction({ name: 'return', operands: [use(c)], memoryLimit: 1 })] },
    ],
  };
}

function requireAllocated(asked) {
  const result = allocateRegisters(asked);
  if (!result.ok) throw new Error(result.kind === 'invalid-problem' ? result.message : 'a failure of the wrong kind');
}

const strategy = () => ({ allocator: allocator(), split: split() });
const contestants = () => [{ name: 'one', ...strategy() }];
const options = () => ({ ...strategy(), observe: idle, noteFallback: idle });
const copyOf = (data) => JSON.parse(JSON.stringify(data));
const stored = {
  Machine: machine,
  Problem: problem,
  Liveness: allocated.liveness,
  Weights: allocated.weights,
  Placement: allocated.placement,
  Allocation: allocated.allocation,
};

const DOORS = [
  ['allocateRegisters', request, requireAllocated],
  ['Machine', () => copyOf(machine.data), (description) => new Machine(description)],
  ['parseProblem', () => ({ file: 'sample', machine }), (given) => parseProblem('return', given)],
  ...Object.entries(stored).map(([name, contract]) => [
    `the JSON of ${name}`,
    () => copyOf(toJson(contract)),
    (json) => fromJson(name, json),
  ]),
  ['allocate', options, (given) => allocate(machine, problem, given)],
  ['allocationSteps', options, (given) => allocationSteps(machine, problem, given)],
  ['allocateInSlots', () => ({ observe: idle }), (given) => allocateInSlots(machine, problem, given)],
  ['createColouring', () => ({ coalescing: false, edgeLimit: 9 }), createColouring],
  ['createSsaColouring', () => ({ storeBias: 0, lookAhead: 4 }), createSsaColouring],
  ['createContrarian', () => ({ seed: 2, stackShare: 0 }), createContrarian],
  ['createHinter', () => ({ without: [] }), createHinter],
  ['machineWith', () => ({ registers: 3, subsets: free({}), float: { calleeSaved: 1 } }), machineWith],
  ['randomProblem', () => ({ blocks: 1, blockLength: 1 }), (given) => randomProblem(machine, 1, given)],
  [
    'judgeAllocation',
    () => ({ paths: 1, seed: 1 }),
    (given) => judgeAllocation(machine, problem, allocated.allocation, given),
  ],
  [
    'findCounterexample',
    () => ({ seed: 1, count: 1, blocks: 1 }),
    (given) => findCounterexample((...task) => allocateInSlots(task[0], task[1]).allocation, given),
  ],
  ['guard', strategy, guard],
  ['fuzz', () => ({ ...strategy(), seed: 1, count: 1, blocks: 1 }), fuzz],
  [
    'compare',
    () => [[{ file: 'sample', machine, problem }], contestants(), { registers: 2, repeat: 1 }],
    (given) => compare(...given),
  ],
  ['view', contestants, (given) => view(machine, problem, given)],
];

/** Each plain object within, at any depth. */
function objectsIn(data, found = new Set()) {
  const isPlain = typeof data === 'object' && data?.constructor?.name === 'Object';
  if (isPlain) found.add(data);
  if (isPlain || Array.isArray(data)) for (const part of Object.values(data)) objectsIn(part, found);
  return [...found];
}

/** A letter doubled, dropped, changed or put in the other case. */
function misspelt(key, random) {
  const at = random.below(key.length);
  const letter = key[at];
  const otherCase = letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
  return key.slice(0, at) + random.pick([letter + letter, '', 'q', otherCase]) + key.slice(at + 1);
}

function unknown(random) {
  if (random.chance(0.2)) return random.pick(['constructor', 'toString', 'length', '0']);
  return `x${random.below(1e6).toString(36)}`;
}

describe.each(DOORS)('%s', (name, make, accept) => {
  test('refuses an unknown or misspelt key by name, at any depth', () => {
    const random = new Random(1, name);
    const closedIn = (data) => objectsIn(data).filter((object) => !own.has(object));
    const count = closedIn(make()).length;
    expect(count).toBeGreaterThan(0);
    for (let round = 0; round < count * ROUNDS_AN_OBJECT; round++) {
      const data = make();
      const object = closedIn(data)[round % count];
      const model = random.pick(Object.keys(object));
      const key = random.chance(0.3) ? unknown(random) : misspelt(model, random);
      if (Object.hasOwn(object, key)) continue;
      object[key] = object[model];
      if (random.chance(0.5)) Reflect.deleteProperty(object, model);
      expect(() => accept(data)).toThrow(new RegExp(`[\`"]${key}[\`"]`));
    }
  });

  test("accepts any key in a client's own objects", () => {
    const random = new Random(2, name);
    const data = make();
    for (const object of objectsIn(data)) if (own.has(object)) object[`x${random.below(1e6)}`] = ['r0'];
    expect(() => accept(data)).not.toThrow();
  });
});
