import { BUFFER } from '../interpreter.test-support.js';
import { BARE, calleesOf, expectPreserved, lower } from '../lowering.test-support.js';

const DEBUG = { ...BARE, optimise: false, debugInfo: true, variablesInMemory: true };

test('a load that only the pad uses stays before the invoke, and phis keep their inputs', () => {
  const text = `function @f(%p: ptr, %a: i32) -> i32 personality @routine {
    entry:\n%before: i32 = load %p\n%r: i32 = invoke @g(%p, %a) to second unwind pad
    second:\n%s: i32 = invoke @g(%p, %r) to done unwind pad
    pad:\n%seen = phi [entry: %before, second: %r]\n%e, %which = landing_pad cleanup\n%sum = add %seen, %which
    done:\n%result = phi [second: %s, pad: %sum]\nreturn %result\n}`;
  const inputs = [5n, 6n, 8n].map((input) => [BUFFER, input]);
  expectPreserved(text, inputs, [BARE, DEBUG]);
});

test('a result of an odd width is widened, on an invoke and on an assembly jump', () => {
  const text = `function @f(%p: ptr, %a: i24) -> i24 personality @routine {
    %r: i24 = invoke @g(%p, %a zeroext) to ok unwind pad
    ok:\n%s: i24 = assembly "" (out ["r"], in ["r"] %r) to done or [done]
    done:\nreturn %s\npad:\nlanding_pad cleanup\nreturn 7\n}`;
  expectPreserved(
    text,
    [4n, 5n, 6n].map((input) => [BUFFER, input]),
    [BARE, DEBUG],
  );
});

test('a struct that an invoke returns in registers is stored on the normal edge', () => {
  const { definition } = lower(
    `declare @g() -> ptr by_value(struct(a: i64, b: f128)) preserve_most
    function @f() -> ptr personality @routine {
    %r = invoke @g() to ok unwind pad\nok:\nreturn %r\npad:\n%e, %s = landing_pad cleanup\nresume %e\n}`,
    { ...BARE, longDouble: 'f128', classifyStruct: () => ({ kind: 'parts', types: ['i64', 'f128'] }) },
  );
  const [{ terminator }, normal, pad] = definition.blocks;
  expect(terminator).toMatchObject({ normal: 1, unwind: 2, signature: { convention: 'preserve_most' } });
  expect(normal.instructions.flatMap((step) => (step.kind === 'store' ? step.value : []))).toEqual(terminator.results);
  expect(pad.instructions.map((step) => step.kind)).toEqual(['landingPad', 'call']);
  expect(calleesOf(definition)).toEqual(['_Unwind_Resume']);
});

test('pads are cold and stand last, and each type has one id', () => {
  const { definition, frequencies, caughtTypes } = lower(`declare @a\ndeclare @b
    function @f() -> i32 personality @routine {
    invoke @g() to ok unwind pad
    pad:\nlanding_pad catch @a, filter [@b, @a], catch null\n%id = type_id @b\nreturn %id
    ok:\ncall @g()\nreturn 0\n}`);
  expect(definition.blocks.map(({ name }) => name)).toEqual(['', 'ok', 'pad']);
  expect(frequencies[2]).toBeLessThan(0.001);
  expect(caughtTypes).toEqual(['a', 'b', undefined]);
  expect(definition.blocks[2].terminator.values).toMatchObject([{ value: 2n }]);
});

test('assembly goes only if it has no effect and no used result', () => {
  const { definition } = lower(`function @f(%p: ptr) {
    %a: i64 = assembly "idle" (out ["r"])
    %b: i64 = assembly volatile "volatile" (out ["r"])
    %c: i64 = assembly "clobber" (out ["r"]) clobbers ["memory"]
    %d: i64 = assembly "memory" (out ["r"], out indirect ["m"] %p)
    assembly "bare" (in ["r"] true)\nreturn\n}`);
  const { instructions } = definition.blocks[0];
  expect(instructions.map(({ code }) => code.pieces[0])).toEqual(['volatile', 'clobber', 'memory', 'bare']);
  expect(instructions[3].arguments).toMatchObject([{ type: 'i8', value: 1n }]);
});

test.each([
  ['assembly "" (in ["r"] i128 1)', '2:1: an operand of assembly that has type i128'],
  ['%a: i1 = assembly volatile "" (out ["r"])', 'an output of assembly that has type i1'],
  ['call win64 @g(i128 1)', 'under `win64`, passing i128 by value'],
  ['canary_set null', '`canary_set`, other than by `stack_protector`,'],
])('%s is refused', (line, message) => {
  expect(() => lower(`function @f() {\n${line}\nreturn\n}`)).toThrow(message);
});
