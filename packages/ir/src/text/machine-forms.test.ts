import { functionIn, read } from '../every-form.test-support.js';
import { float, floatValue } from '../operands.js';
import { toModule, toSsaModule } from '../ssa/ssa-module.js';
import { printModule } from './print-module.js';

const FORMS = String.raw`version 1
mark_branch_targets
shadow_stack
signed_returns
stack_guard tls register "gs" offset -8 symbol "guard"
assembly ".text\nhere: ret"

declare @routine

declare @type

thread_local local_dynamic declare @near

thread_local local_exec data @own = f80 bits 0x3fff8000000000000000, f128 bits 0x1

function @keeps(%a: i64) -> i64, f64 preserve_most stack_protector mark_branch_targets unmarked_entry sign_return calls second_key realign_stack 32 reserved_registers ["r15"] personality @routine {
entry:
  %room: ptr = reserve 24 align 8 near_canary 3
  lifetime_start %room
  %held: i64 = read_register "r15"
  write_register "r15", %a
  spin_hint
  %sum: i64, %zero: i8 = assembly volatile align_stack dialect "intel" "add {0:k}, {{{2}}} # {unique}" (out early ["r", "m"], out ["{@ccz}"], in ["i"] i32 7, in tied 0 %held, out indirect ["m"] %room) clobbers ["cc"]
  %x: i64, %y: f64 = invoke @keeps(%sum) to returned unwind pad
returned:
  %z: i16 signext = invoke safepoint untracked fixed win64 %room(%y) to jumps unwind pad
jumps:
  %left: i32 = assembly "jmp {label 1:l}" (out ["r"]) to done or [done, jumps]
done:
  lifetime_end %room
  return %x, %y
pad:
  %kept: i64 = phi [entry: 0, returned: %x]
  %exception: ptr, %selector: i32 = landing_pad cleanup, catch @type, filter [@type], catch null
  %id: i32 = type_id @type
  resume %exception
}
`;

test('each form prints as it was read, also after a trip through columns', () => {
  expect(printModule(read(FORMS))).toBe(FORMS);
  expect(printModule(toModule(toSsaModule(read(FORMS))))).toBe(FORMS);
});

const bitsOf = (literal: string) => read(`data @d = ${literal}`).symbols[0].items[0].bits.toString(16);

test.each([
  ['f80 0.1', '3ffbcccccccccccccccd'],
  ['f80 -2', 'c0008000000000000000'],
  ['f80 1.18973149535723176502e4932', '7ffeffffffffffffffff'],
  ['f80 3.7e-4951', '1'],
  ['f80 18446744073709551617', '403f8000000000000000'],
  ['f80 18446744073709551619', '403f8000000000000002'],
  ['f80 0x1ffffffffffffffff', '40408000000000000000'],
  ['f80 1e-999999999', '0'],
  ['f80 -inf', 'ffff8000000000000000'],
  ['f80 nan', '7fffc000000000000000'],
  ['f128 0.1', '3ffb999999999999999999999999999a'],
  ['f128 6.5e-4966', '1'],
  ['f128 nan', '7fff8000000000000000000000000000'],
])('%s is rounded once, to the nearest', (literal, bits) => {
  expect(bitsOf(literal)).toBe(bits);
});

test.each([0, -0, 1.5, -Math.PI, Number.MAX_VALUE, Number.MIN_VALUE, Infinity, NaN])(
  'a wide float holds %d',
  (value) => {
    expect([floatValue(float('f80', value)), floatValue(float('f128', value))]).toEqual([value, value]);
  },
);

const CALL = '%r: i64 = invoke @g() to ok unwind pad';
const PAD = 'pad:\n%e, %s = landing_pad cleanup';

test.each([
  [`${CALL}\nok:\nreturn %r\n${PAD}\nreturn %r`, '7:1: in @f, %r has no value yet'],
  [`${CALL}\n${PAD}\nok:\nreturn %r`, '%r has no value yet'],
  [`var %r: i64\n${CALL}\n${PAD}\nok:\nreturn %r`, '%r has no value yet'],
  [`${CALL}\nok:\nreturn 0\npad:\n%p = phi [entry: %r]\nlanding_pad cleanup\nreturn %p`, '%r has no value yet'],
  [`${CALL}\nok:\nreturn 0\npad:\nreturn 1`, 'block pad must start with `landing_pad`'],
  [`${CALL}\nok:\n${PAD}\nreturn 1`, 'block pad is a landing pad'],
  [`${CALL}\nok:\nreturn 0\n${PAD}\nlanding_pad cleanup\nreturn 1`, 'must be the first instruction'],
  ['landing_pad cleanup\nreturn 0', 'must be the first instruction'],
  [`invoke tail @g() to ok unwind pad\nok:\nreturn 0\n${PAD}\nreturn 1`, 'cannot be a tail call'],
  ['%p = reserve 8\n%i = type_id %p\nreturn 0', '`type_id` needs a symbol'],
  ['assembly "{0}"\nreturn 0', 'names operand 0, but it has 0 operands'],
  ['assembly "{label 0}"\nreturn 0', 'names label 0, but it has 0 labels'],
  ['assembly "{x}"\nreturn 0', '`{x}` names no operand'],
  ['assembly "" (in [] 1)\nreturn 0', 'needs a code'],
  ['assembly "" (in ["r"] 1, in tied 0 2)\nreturn 0', 'which is no direct output'],
  ['%a: i64 = assembly "" (out ["r"], in tied 0 1, in tied 0 2)\nreturn 0', 'the second that is tied to 0'],
  ['assembly "" (in early ["r"] 1)\nreturn 0', 'cannot be early'],
  ['assembly "" (in indirect ["m"] i64 1)\nreturn 0', 'but ptr is needed'],
  ['%a: f64 = read_register "rsp"\nreturn 0', 'not f64'],
  ['%a = copy f80 1.2e4932\nreturn 0', 'does not fit in f80'],
  ['%a: f80 = fpext f128 1.0\nreturn 0', 'cannot turn f128 into f80'],
])('%j is refused', (body, message) => {
  expect(() => read(`function @f() -> i64 personality @p { entry:\n${body}\n}`)).toThrow(message);
});

test("an invoke's result reaches a phi of its normal successor, and a mutable one keeps its value in the pad", () => {
  const { blocks } = functionIn(`function @f(var %m: i64) -> i64 personality @p {
    entry:\n${CALL}\nok:\n%p = phi [entry: %r, pad: %m, again: %m]\nreturn %p
    again:\n%m = invoke @g() to ok unwind pad\n${PAD}\nbranch true, ok, again\n}`);
  expect(blocks.map(({ terminator }) => terminator.kind)).toEqual(['invoke', 'return', 'invoke', 'branch']);
});

test('a landing pad needs a personality', () => {
  expect(() => read(`function @f() {\n${CALL}\nok:\nreturn\n${PAD}\nresume %e\n}`)).toThrow('`personality`');
});

test("a file's own type may be named as a wide float is", () => {
  const types = 'type f80 = [10 * i8]\ntype f128 = struct(low: f80, high: f80)';
  const text = `${types}\nfunction @f(%x: f128) -> i64 {\nreturn size_of(f128)\n}`;
  expect(printModule(read(text))).toMatch(/%x: f128[^]*return 20/);
});
