import { AllocationError, PlacementBuilder } from '@placement/contracts';
import { ModuleError, parseModule } from '@placement/ir';
import { NeedsAssemblerError } from '@placement/target';
import { deserialize, serialize } from 'node:v8';
import { createBatchCompiler } from './batch-compiler.js';
import { compile, compileToObject } from './compile.js';
import { compileInParallel, compileToObjectInParallel } from './compile-in-parallel.js';

/** Each adds to the module a constant of the pool, a block's address and, under `checked`, a message. */
const functionText = (index) => `function @f${index}(%x: i64, %real: f64, %out: ptr) -> i64 {
  var %total: i64
  %scaled = fmul %real, ${index % 3}.37
  store %out, %scaled
  %total = sdiv ${index}, %x
${'  %total = mul %total, %x\n  %total = xor %total, 77\n'.repeat(60)}  %to: ptr = load %out
  indirect_jump %to, [one, other]
one:
  return %total
other:
  return 0
}
constant @table${index} = block_address(@f${index}, one), block_address(@f${index}, other)`;
const textOf = (count) => Array.from({ length: count }, (_, index) => functionText(index)).join('\n');
const read = (text = textOf(20)) => parseModule({ file: 'a.pir', text });

/** Each answer takes less time than the one before, so they come back out of order. */
function workersFor(module, options) {
  const compileBatch = createBatchCompiler(module, options);
  let delay = 30;
  const compile = jest.fn(async (batch) => {
    await new Promise((resolve) => setTimeout(resolve, Math.max((delay -= 10), 0)));
    return deserialize(serialize(compileBatch(batch)));
  });
  return { count: 1, compile };
}

function failureOf(action) {
  return Promise.resolve()
    .then(action)
    .then(
      () => undefined,
      (error) => error,
    );
}

test.each([
  { profile: 'O3', debugInfo: true },
  { profile: 'checked' },
  { target: 'aarch64', split: 'chow', homes: true },
])('gives what compile does, with %j', async (options) => {
  const workers = workersFor(read(), options);
  const [parallel, serial] = [await compileInParallel(read(), options, workers), compile(read(), options)];
  expect(workers.compile.mock.calls.length).toBeGreaterThan(1);
  expect(parallel.assembly).toBe(serial.assembly);
  expect(parallel.statistics.functions).toEqual(serial.statistics.functions);
  expect(parallel.homes).toEqual(serial.homes);
});

test('a small module needs no worker', async () => {
  const module = read(textOf(2));
  const workers = workersFor(module, {});
  expect((await compileInParallel(module, {}, workers)).assembly).toBe(compile(module).assembly);
  expect(workers.compile).not.toHaveBeenCalled();
});

test("an allocation that fails on a worker alone gives compile's error", async () => {
  const place = ({ problem, machine }) => {
    const placement = new PlacementBuilder(problem);
    if (problem.name === 'f2')
      for (let value = 0; value < problem.valueCount; value++)
        placement.setHome(value, machine.classes[problem.classOf(value)].order[0]);
    return placement.build();
  };
  const options = { allocator: { name: 'crowd', place } };
  const failure = await failureOf(() => compileInParallel(read(), {}, workersFor(read(), options)));
  const expected = await failureOf(() => compile(read(), options));
  expect(failure).toBeInstanceOf(ModuleError);
  expect(failure.message).toMatch(/^a\.pir:\d+:1: with the allocator `crowd`, .*f2/);
  expect(failure.cause).toBeInstanceOf(AllocationError);
  for (const error of [(each) => each, (each) => each.cause])
    expect([error(failure).message, { ...error(failure) }]).toEqual([error(expected).message, { ...error(expected) }]);
});

test('of two invalid functions the earlier is reported, though its answer comes later', async () => {
  const module = read(textOf(20).replace(/%total = sdiv [13], %x/g, ''));
  const failure = await failureOf(() => compileInParallel(module, {}, workersFor(module, {})));
  expect(failure).toBeInstanceOf(ModuleError);
  expect(failure.message).toBe((await failureOf(() => compile(module))).message);
});

test("a worker's crash fails the compile", async () => {
  const crash = new Error('out of memory');
  await expect(compileInParallel(read(), {}, { count: 1, compile: () => Promise.reject(crash) })).rejects.toBe(crash);
});

test.each([
  ['module', read(textOf(21)), {}],
  ['target', read(), { target: 'aarch64' }],
])('a worker with another %s is refused', async (_, module, options) => {
  await expect(compileInParallel(read(), {}, workersFor(module, options))).rejects.toThrow(/^the batch is of 40 symb/);
});

test.each([
  { profile: 'O2', debugInfo: true },
  { target: 'aarch64', profile: 'checked' },
])('gives the object that compileToObject does, with %j', async (options) => {
  const workers = workersFor(read(), options);
  const { bytes } = await compileToObjectInParallel(read(), options, workers);
  expect(workers.compile).toHaveBeenCalled();
  expect(Buffer.compare(bytes, compileToObject(read(), options).bytes)).toBe(0);
});

test("a worker's need of an assembler comes back whole", async () => {
  const text = `${textOf(1)}\nfunction @theirs() {\n assembly "nop" ()\n return\n}\n${functionText(5)}`;
  const long = `${text}\n${Array.from({ length: 19 }, (_, index) => functionText(index + 6)).join('\n')}`;
  const error = await failureOf(() => compileToObjectInParallel(read(long), {}, workersFor(read(long), {})));
  expect(error).toBeInstanceOf(NeedsAssemblerError);
  expect(error.message).toMatch(
    /^a\.pir:\d+:2: `theirs` has inline assembly \(`nop`\), or an intrinsic that stands for it, so its object needs an assembler$/,
  );
});
