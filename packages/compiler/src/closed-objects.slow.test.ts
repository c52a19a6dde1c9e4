/** Each object that the back end's packages take refuses a key that it doesn't know. */
import { allocate } from '@placement/allocate';
import { createDwarfUnit } from '@placement/dwarf';
import { array, byValue, integer, ModuleBuilder, offsetOf, parseModule, printModule, sizeOf } from '@placement/ir';
import { struct, symbolAddress, validateModule } from '@placement/ir';
import { lowerFunction } from '@placement/lowering';
import { planArguments } from '@placement/select';
import { defineTarget } from '@placement/target';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expectClosed } from './closed-objects.test-support.js';
import {
  ALLOCATORS,
  compile,
  compileInParallel,
  createBatchCompiler,
  dumpFunctions,
  selectProblems,
  TARGETS,
} from './index.js';

const read = (text) => parseModule({ file: 'a.pir', text });
const sample = (name) => read(readFileSync(join(__dirname, `../../ir/samples/version-1/${name}.pir`), 'utf8'));
const SMALL = read(`function @f(%p: ptr by_value(struct(a: i8, b: [2 * struct(c: f32)]))) -> i64 {
  return 1
}`);
const DESCRIBED = sample('debug-info');
const PAIR = struct({ tag: 'i8', items: array(struct({ x: 'f32' }), 2) });

describe('a module', () => {
  test.each(['every-form', 'debug-info'])('with %s is closed to validation', (name) =>
    expectClosed(sample(name), validateModule),
  );

  test.each(
    Object.entries({
      printModule,
      compile,
      selectProblems,
      'the x86_64 emitter': TARGETS.x86_64.prepareModule,
      'the AArch64 emitter': TARGETS.aarch64.prepareModule,
    }),
  )('is closed to %s', (_, use) => expectClosed(SMALL, use));

  test('has a closed source', () => expectClosed({ file: 'a.pir', text: '' }, parseModule));

  test('has closed types in memory', async () => {
    await expectClosed(PAIR, sizeOf);
    await expectClosed(PAIR, (type) => offsetOf(type, 'tag'));
  });
});

describe('the builder', () => {
  const symbol = { linkage: 'weak', visibility: 'hidden', preemptible: false, position: 0 };
  const signature = { parameters: [['pair', byValue(PAIR)]], returns: byValue(PAIR), variadic: false };
  const distance = { kind: 'distance', type: 'i32', to: symbolAddress('d', 4), from: symbolAddress('d') };
  const piece = { bitOffset: 0, bits: 8 };

  function build(given) {
    const builder = new ModuleBuilder(given.module);
    const debug = builder.describe(given.unit);
    const type = debug.type(given.type);
    debug.global(builder.data('d', given.items, given.data), given.global);
    builder.alias('a', given.aliased, given.alias);
    builder.beforeMain(given.hook);
    builder.declare('unused', given.declaration);
    builder.function('f', given.function).define((body, pair) => {
      const source = body.describe(debug.subprogram(given.subprogram));
      source.variable(given.variable, given.home);
      source.bind(source.variable({ name: 'bound', type }), given.bound, given.piece);
      body.call({ ...pair, signature: given.signature }, [body.address(pair, given.terms)], given.call);
      body.return(pair);
    });
    return builder.build();
  }

  const valid = {
    module: { source: { file: 'a.toy', text: 'text' }, target: 'x86_64' },
    unit: { file: 'a.toy', language: 'pascal', producer: 'mine', directory: '/' },
    type: { kind: 'enum', name: 'e', bytes: 8, enumerators: [{ name: 'one', value: 1n }] },
    items: [integer('i32', 1), symbolAddress('f'), distance, { kind: 'zeros', size: 4 }],
    data: { ...symbol, align: 8, readOnly: true, threadLocal: false, section: '.rodata.d' },
    global: { name: 'D', file: 0, line: 1, type: 0, external: false },
    aliased: symbolAddress('d', 4),
    alias: symbol,
    hook: symbolAddress('f'),
    declaration: { ...symbol, ...signature, threadLocal: false },
    function: { ...symbol, ...signature, section: '.text.f', align: 32 },
    subprogram: { name: 'F', file: 0, line: 1, external: true, prototyped: true, callable: false },
    variable: { name: 'v', type: 0, parameter: 1, artificial: false },
    home: { address: symbolAddress('d'), offsets: [4] },
    bound: { value: integer('i8', 1) },
    piece,
    signature: { parameters: [{ type: 'ptr', passing: { kind: 'direct' } }], results: [], variadic: false },
    terms: { index: integer('i64', 1), scale: 2, offset: 3 },
    call: { tail: false, safepoint: false },
  };

  test.each(Object.keys(valid))('refuses an unknown key in `%s`', (part) =>
    expectClosed(valid[part], (given) => build({ ...valid, [part]: given })),
  );
});

describe('the compile options', () => {
  const options = { target: 'aarch64', profile: 'O2', allocator: 'greedy', split: 'chow', debugInfo: true };
  const workers = { count: 1, compile: () => Promise.reject(new Error('no worker is needed')) };

  test.each(
    Object.entries({
      compile: (given) => compile(SMALL, given),
      selectProblems: (given) => selectProblems(SMALL, given),
      compileInParallel: (given) => compileInParallel(SMALL, given, workers),
      createBatchCompiler: (given) => createBatchCompiler(SMALL, given),
      dumpFunctions: (given) => dumpFunctions(SMALL, 'ssa', given),
    }),
  )('are closed to %s', (_, use) => expectClosed(options, use));

  test.each([
    [{ debugInfo: 'no' }, 'the compile options: `debugInfo` must be a boolean, but is a string'],
    [{ allocator: null }, 'the compile options: `allocator` must be a string or an object, but is null'],
    [{ weights: 'loops' }, 'the compile options: `weights` must be a function'],
    ['O2', 'the compile options: expected an object, but found a string'],
    [new Map([['profile', 'O2']]), 'the compile options: expected an object, but found a Map'],
  ])('refuse a value of the wrong kind: %j', (given, message) => {
    expect(() => compile(SMALL, given)).toThrow(message);
  });

  test("leave a client's allocator and workers free", async () => {
    const allocator = { ...ALLOCATORS.colouring, name: 'mine', cache: new Map() };
    const { assembly } = await compileInParallel(SMALL, { allocator }, { ...workers, pool: [] });
    expect(assembly).toBe(compile(SMALL, { profile: 'O2' }).assembly);
  });

  test('refuse workers and a target that lack a part', async () => {
    expect(() => compile(SMALL, { target: { name: 'mine' } })).toThrow('the target: `phasesFor`');
    await expect(compileInParallel(SMALL, {}, { ...workers, count: undefined })).rejects.toThrow('`count`');
  });

  test.each([{ profile: 'debug' }, { profile: 'checked' }, { debugInfo: true }, { target: 'aarch64' }])(
    'reach `selectProblems` as they reach `compile`: %j',
    (given) => {
      const module = read('function @f(%a: i64, %b: i64) -> i64 {\n%q = sdiv %a, %b\nreturn %q\n}');
      const narrow = jest.fn((machine) => Object.create(machine));
      const selected = selectProblems(module, { ...given, narrow });
      compile(module, { ...given, narrow });
      const [[, first], [, second]] = [narrow.mock.calls[0], narrow.mock.calls[selected.length]];
      expect(first.columns).toEqual(second.columns);
      expect(first.columns).not.toEqual(selectProblems(module)[0].problem.columns);
      expect(selected[0].machine).toBe(narrow.mock.results[0].value);
    },
  );
});

describe('lowering and the emitters', () => {
  const module = read('function @f() -> i64 {\nreturn 1\n}');
  const [definition] = module.symbols;
  const options = {
    optimise: true,
    nativeIntrinsics: { ctlz: ['i64'] },
    nativeAtomics: [],
    nativeUnsignedConversions: false,
    inlineBytes: { memcpy: 64, memmove: 16, memset: 64 },
  };

  test('take closed options', async () => {
    await expectClosed(options, (given) => lowerFunction(module, definition, given));
    await expectClosed(definition, (given) => lowerFunction(module, given, options));
    await expectClosed({ integer: [0], float: [1], strictGroups: true }, (given) => planArguments([], given));
    for (const target of Object.values(TARGETS)) {
      await expectClosed({ optimise: false, debugInfo: true }, (given) => target.prepareModule(module, given));
    }
  });

  test('take a closed description of a target', async () => {
    const part = () => undefined;
    const registers = { stackPointer: 2, link: 1, alsoPreserved: [], zero: 0, redZone: 0 };
    const instructionSet = { ...registers, immediatePrefix: '', spellSymbol: part, spellMemory: part };
    const parts = { shapeOf: part, selectorFor: part, machineFor: part, finisherFor: part };
    const description = { name: 'toy', lowering: options, ...parts, instructionSet, tableForm: 'offsets' };
    await expectClosed(description, defineTarget);
    expect(() => defineTarget({ ...description, finisherFor: undefined })).toThrow('`finisherFor` is missing');
    expect(() => defineTarget({ ...description, tableForm: 'address' })).toThrow('must be addresses or offsets');
  });

  test("refuse to print another function's Allocation", () => {
    const two = read('function @f() {\nreturn\n}\nfunction @g(%x: i64) -> i64 {\nreturn %x\n}');
    const emitter = TARGETS.x86_64.prepareModule(two);
    const [f, g] = two.symbols.map((symbol) => emitter.select(symbol));
    const { allocation } = allocate(g.machine, g.problem, { allocator: ALLOCATORS.greedy });
    expect(g.print(allocation)).toContain('movq %rdi,%rax');
    expect(() => f.print(allocation)).toThrow(/Allocation.*operandLocation/);
  });

  test("refuse another target's module, and a function that was not validated with the module", () => {
    expect(() => TARGETS.x86_64.prepareModule({ ...module, target: 'aarch64' })).toThrow('the ABI of aarch64');
    expect(() => TARGETS.x86_64.prepareModule(module).select({ ...definition })).toThrow('@f is not one of');
  });
});

describe('a DWARF unit', () => {
  const info = DESCRIBED.debug;
  const storages = [
    { kind: 'register', register: 1 },
    { kind: 'frame', offset: 8 },
    { kind: 'frameAddress', offset: 8 },
    { kind: 'constant', value: 1n },
    { kind: 'symbolAddress', symbol: 'total', offset: 0 },
  ];
  const ranges = storages.map((storage) => ({ from: 0, to: 1, storage, addend: 1, piece: { bitOffset: 0, bits: 8 } }));
  const code = {
    subprogram: 0,
    labels: ['f', '.Lend'],
    frameBase: 6,
    spans: [{ from: 0, location: 1 }],
    variables: [
      { variable: 0, homes: [{ storage: storages[0], offsets: [8] }] },
      { variable: 1, inlinedAt: 0, ranges },
    ],
  };
  const unit = () => createDwarfUnit(info);

  test.each([
    ['tables', info, createDwarfUnit],
    ['options', { fixedDistances: true }, (given) => createDwarfUnit(info, given)],
    ['functions', code, (given) => unit().addFunction(given)],
    [
      'call targets',
      { subprogram: 0, hasParameterBehindPointer: false },
      (given) => unit().addCallTarget({ signature: { parameters: [], results: [], variadic: false }, ...given }),
    ],
    ['locations', info.locations[1], (given) => unit().lineDirective(given)],
    ['subprograms', info.scopes[0], (given) => unit().lineDirective(given)],
    ['line options', { prologueEnd: true, statement: false }, (given) => unit().lineDirective(info.scopes[0], given)],
    ['symbols', { label: 'total', threadOffset: 'total@dtpoff' }, (given) => unit().sections(() => given)],
  ])('takes closed %s', (_, valid, use) => expectClosed(valid, use));
});
