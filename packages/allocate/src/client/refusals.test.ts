import { linearScan } from '@placement/linear-scan';
import { machineWith } from '@placement/testing';
import { allocateRegisters, def, earlyDef, lateUse, use } from '../index.js';

const subsets = { low: ['r0', 'r1'], middle: ['r1', 'r2'], high: ['r2', 'r3'], most: ['r0', 'r1', 'r2'] };
const machine = machineWith({
  registers: 5,
  subsets: { ...subsets, rest: ['r1', 'r2', 'r3'], odd: ['r0', 'r2', 'r4'] },
  float: {},
});
const same = (instruction) => instruction;
const callbacks = { describe: same, assign: same, move: same, spill: same, reload: same, jump: same, retarget: same };

const attempt = (instructions, { instructionSet, ...more } = {}) =>
  allocateRegisters({
    machine,
    allocator: linearScan,
    blocks: [{ instructions: [...instructions, {}] }],
    instructionSet: { ...callbacks, ...instructionSet },
    ...more,
  });
const refusal = (words) => ({ ok: false, kind: 'invalid-problem', cause: expect.stringContaining(words) });

describe('an operand with several constraints', () => {
  // The input lives on in r4, which no subset below has, so only a constraint can bring the pair elsewhere.
  const tying = (ofDef, ofUse) =>
    attempt([
      { operands: [def('a', { fixed: 'r4' })] },
      { operands: [def('b', { tied: 1, ...ofDef }), use('a', ofUse)] },
      { operands: [use('a', { fixed: 'r4' }), use('b')] },
    ]);

  test.each([
    [{ subset: 'high' }, 'reg', ['r2', 'r3']],
    [{ subset: 'high' }, 'any', ['r2', 'r3']],
    [{ fixed: 'r3' }, undefined, ['r3']],
    [{ fixed: 'r3', subset: 'high' }, 'reg', ['r3']],
    [{ fixed: 'r3' }, { fixed: 'r3' }, ['r3']],
    [{ fixed: 'r3' }, { subset: 'high' }, ['r3']],
    [{ subset: 'high' }, { fixed: 'r3' }, ['r3']],
    [{ subset: 'high' }, { subset: 'most' }, ['r2']],
    [{ subset: 'rest' }, { subset: 'most' }, ['r1', 'r2']],
    [{ fixed: undefined, subset: undefined }, { fixed: 'r3', tied: undefined }, ['r3']],
  ])('meets a tie, %j and its use’s %j', (ofDef, ofUse, admitted) => {
    const [output, input] = tying(ofDef, ofUse).operandLocations[1];
    expect(output).toBe(input);
    expect(admitted).toContain(output.name);
  });

  test.each([
    [
      { fixed: 'r0' },
      { fixed: 'r1' },
      'a `tied` def and its use, `fixed` to `r1` and `fixed` to `r0`, have no register',
    ],
    [{ subset: 'low' }, { subset: 'high' }, 'no register in common'],
    [{ fixed: 'r3', subset: 'low' }, 'reg', 'no register in common'],
    [{ fixed: 'f0' }, { subset: 'low' }, 'no register in common'],
    [{ fixed: 'f0' }, 'reg', 'outside its class'],
    [{ subset: 'low' }, 'stack', 'is tied to `stack` or `state`'],
    [{ subset: 'low', tied: 2 }, 'reg', 'is tied to no operand'],
    [{ subset: 'low', tied: 0 }, 'reg', 'must be a def tied to a use'],
  ])('is refused for a tie, %j and its use’s %j', (ofDef, ofUse, words) => {
    expect(tying(ofDef, ofUse)).toMatchObject({ ...refusal(words), origin: 1 });
  });

  test('is fixed within a subset, or refused outside it', () => {
    const fixing = (fixed) => attempt([{ operands: [def('a', { subset: 'high', fixed })] }]);
    expect(fixing('r3').operandLocations[0][0].name).toBe('r3');
    expect(fixing('r0')).toMatchObject(refusal('`fixed` to `r0` and `subset` `high`'));
  });
});

describe('an instruction or a value that is its own description', () => {
  test.each(
    Object.entries({
      clobbers: 'clobber Clobbers clobbered clobers cloberrs clobbering',
      call: 'calls cal isCall is_call clal',
      safepoint: 'safePoint safe_point savepoint isSafepoint',
      argumentPoint: 'argumentpoint argumentsPoint',
      commutes: 'commute commutative isCommutative',
      memoryLimit: 'memorylimit memory_limit memLimit',
      operands: 'operand oprands',
      copy: 'isCopy cpoy',
      undefined: 'undef undefinded',
    }).flatMap(([field, keys]) => keys.split(' ').map((key) => [key, field])),
  )('is refused for `%s`', (key, field) => {
    const instruction = { [key]: true };
    const failed = attempt([{}, instruction]);
    expect(failed).toMatchObject({ ...refusal(`\`${key}\` looks like a misspelt \`${field}\``), origin: 1 });
    expect(failed.instruction).toBe(instruction);
  });

  test.each(['rematerializable', 'remat', 'isReference', 'references', 'memorybound', 'clas', 'regClass', 'szie'])(
    'is refused for a value’s `%s`',
    (key) => {
      const failed = attempt([{ operands: [def({ [key]: true })] }], { instructionSet: { describeValue: same } });
      expect(failed).toMatchObject(refusal(`\`${key}\` looks like`));
    },
  );

  test('keeps the keys that are its own', () => {
    const keys =
      'op opcode operator operation callee cost code cold tail targets at id kind type frame fname comment line';
    const own = () => Object.fromEntries(keys.split(' ').map((key) => [key, true]));
    const instruction = { ...own(), operands: [def(own())] };
    expect(attempt([instruction], { instructionSet: { describeValue: same } }).instructions[0]).toBe(instruction);
  });

  test('may be spread into its description, which is closed to any other key', () => {
    const spreading = (more) => ({ instructionSet: { describe: (it) => ({ ...it, ...more }) } });
    expect(attempt([{ opcode: 'add' }], spreading({ clobbers: ['r3'] })).clobbered).toEqual(['r3']);
    expect(attempt([{ opcode: 'add' }], spreading({ cost: 1 }))).toMatchObject(refusal('unknown key `cost`'));
    expect(attempt([{ clobber: ['r3'] }], spreading({}))).toMatchObject(refusal('`clobber` looks like'));
  });

  test('may have its fields on a prototype', () => {
    class Destroying {
      get clobbers() {
        return ['r3'];
      }
    }
    expect(attempt([new Destroying()]).clobbered).toEqual(['r3']);
  });
});

test.each([
  [{ operands: def('a') }, '`operands` must be an array, but is an object'],
  [{ operands: ['a'] }, 'an operand must be an object, but is a string'],
  [{ operands: [{ role: 'constructor', value: 'a' }] }, '`constructor` is no role'],
  [{ operands: [def('a', 'toString')] }, '`toString` is no constraint'],
  [{ operands: [def('a', 1)] }, 'a constraint must be a string or an object, but is a number'],
  [{ operands: [def('a', {})] }, 'needs a field, such as `fixed`'],
  [{ operands: [def('a', { fixed: 0 })] }, '`fixed` must be the name of a register, but is a number'],
  [{ operands: [def('a', { tied: 2 ** 32 + 1 }), use('a')] }, '`tied` must be a 32-bit integer'],
  [{ operands: [def('a', { tied: '1' }), use('a')] }, '`tied` must be a number'],
  [{ clobbers: 'r0' }, '`clobbers` must be an array, but is a string'],
  [{ commutes: [1, 2] }, '`commutes` must be a boolean, but is an array'],
  [{ call: 'false' }, '`call` must be a boolean, but is a string'],
  [{ memoryLimit: 0.5 }, '`memoryLimit` must be a 32-bit integer'],
  [{ memoryLimit: -1 }, '`memoryLimit` must not be negative'],
  [{ name: 7 }, '`name` must be a string'],
  [undefined, 'what `describe` gives must be an object, but is undefined'],
])('the instruction %j is refused', (instruction, words) => {
  expect(attempt([instruction])).toMatchObject({ ...refusal(words), origin: 0 });
});

test.each([
  [{ machine: machine.data }, '`machine` must be made by `new Machine'],
  [{ allocator: undefined }, '`allocator` is missing'],
  [{ allocator: 'linear-scan' }, '`allocator` must be an object'],
  [{ allocator: { name: 'idle' } }, 'place'],
  [{ split: { name: 'idle' } }, '`split` needs a function `cut`'],
  [{ stackMaps: 'no' }, '`stackMaps` must be a boolean'],
  [{ blocks: [] }, 'a function needs a block'],
  [{ blocks: [[{}]] }, 'block 0: expected an object, but found an array'],
  [{ blocks: [{ instructions: [{}], frequency: '2' }] }, 'block 0: `frequency` must be a number'],
  [{ blocks: [{ instructions: [{}], frequency: NaN }] }, 'block 0: `frequency` must be finite'],
  [{ blocks: [{ instructions: [{}], successors: [0.5] }] }, 'there is no block 0.5'],
  [{ blocks: [{ instructions: [{}], successors: ['0'] }] }, 'a successor: expected an object, but found a string'],
  [{ instructionSet: { describeValue: () => ({ size: 2 ** 32 + 8 }) } }, '`size` must be a 32-bit integer'],
  [{ instructionSet: { describeValues: () => ({}) } }, 'has `describeValues`, but no `describeValue`'],
  [{ instructionSet: { describe: undefined } }, 'needs a function `describe`'],
  [{ instructionSet: { move: undefined } }, 'needs a function `move`'],
])('a request with %j is refused', (changes, words) => {
  const moving = [{ operands: [def('a', { fixed: 'r0' })] }, { operands: [use('a', { fixed: 'r1' })] }];
  expect(attempt(moving, changes)).toMatchObject(refusal(words));
});

test('values of any kind stay apart, however many there are to an instruction', () => {
  const values = [
    0,
    '0',
    1.5,
    -1,
    2 ** 32,
    NaN,
    undefined,
    null,
    {},
    ...Array.from({ length: 100 }, (_, n) => 100 - n),
  ];
  const { operandLocations, valueRanges } = attempt(
    [{ operands: values.map((value) => def(value, 'any')) }, { operands: values.map((value) => use(value, 'any')) }],
    { valueRanges: true },
  );
  expect(new Set(operandLocations[1]).size).toBe(values.length);
  expect([...valueRanges.keys()]).toEqual(values);
});

test('a result is plain data, which shares nothing that can be changed', () => {
  const result = attempt([{ operands: [def('a')] }]);
  expect(JSON.parse(JSON.stringify(result)).operandLocations).toEqual(result.operandLocations);
  expect(() => (result.operandLocations[0][0].name = 'other')).toThrow('read only');
});

test.each([
  ['a Promise', async () => ({})],
  ['a Map', () => new Map()],
])('%s is no description', (kind, callback) => {
  for (const name of ['describe', 'describeValue']) {
    const failed = attempt([{ operands: [def('a')] }], { instructionSet: { [name]: callback } });
    expect(failed).toMatchObject(refusal(`what \`${name}\` gives must be an object, but is ${kind}`));
  }
});

test.each([
  ['a clobber', [], ['r0']],
  ['a def', [def('b', { fixed: 'r0' })], []],
  ['an early def', [earlyDef('b', { fixed: 'r0' })], []],
])(
  'a late use that is fixed to the register of %s is unsatisfiable, and no fault of the allocator',
  (_, defs, clobbers) => {
    const failed = attempt([
      { operands: [def('a')] },
      { operands: [...defs, lateUse('a', { fixed: 'r0' })], clobbers },
    ]);
    expect(failed).toMatchObject({ kind: 'unsatisfiable', origin: 1 });
  },
);

test('a cut with an unknown key is refused', () => {
  const split = { name: 'own', cut: () => [{ value: 0, from: 0, to: 1, piece: 1, stack: true }] };
  expect(attempt([{ operands: [def('a')] }], { split }).message).toMatch(/invalid cuts: .*"stack"/);
});
