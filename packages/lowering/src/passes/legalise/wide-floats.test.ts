import { FLOAT_PREDICATES } from '@placement/ir';
import { BARE, calleesOf, lower } from '../lowering.test-support.js';

const text = (type: string, line: string) =>
  `function @f(%a: ${type}, %b: ${type}, %c: i1, %p: ptr) {\n${line}\nstore %p, %r\nreturn\n}`;

test.each([
  ['f80', 'f80', '%r = floor %a', ['floorl']],
  ['f80', 'f128', '%r = floor %a', ['floorf128']],
  ['f128', 'f128', '%r = frem %a, %b', ['fmodl']],
  ['f80', 'f80', '%r: f128 = fpext %a', ['__extendxftf2']],
  ['f80', 'f128', '%r: f80 = fptrunc %a', ['__trunctfxf2']],
  ['f80', 'f80', '%r: i100 = fptoui %a', ['__fixunsxfti']],
  ['f80', 'f80', '%r: i64 = fptoui %a', []],
  ['f80', 'f80', '%r: i8 = fptosi %a', []],
  ['f80', 'f80', '%r = fmin %a, %b', []],
  ['f80', 'f80', '%r = select %c, %a, %b', []],
  ['f128', 'f128', '%r: f128 = uitofp %c', ['__floatunditf']],
  ['f128', 'f128', '%r = copysign %a, %b', []],
  ['f128', 'f128', '%r = fneg %a', []],
  ['f128', 'f128', '%r = fadd f128 0.1, 0.2', ['__addtf3']],
  ['f128', 'f128', '%r = atomic fadd seq_cst %p, %a', ['__addtf3', '__atomic_compare_exchange']],
])('where long double is %s, with %s, `%s` calls %j', (longDouble, type, line, callees) => {
  expect(calleesOf(lower(text(type, line), { ...BARE, longDouble }).definition)).toEqual(callees);
});

test.each(FLOAT_PREDICATES)('%s on f128 needs one call, or two to tell NaN from equal', (predicate) => {
  const { definition } = lower(text('f128', `%r = ${predicate} %a, %b`), { ...BARE, longDouble: 'f80' });
  expect(calleesOf(definition)).toHaveLength(['fueq', 'fone'].includes(predicate) ? 2 : 1);
});

test('a wide float that the target lacks is refused, with its place', () => {
  expect(() => lower(text('f128', '%r = copy 1'))).toThrow('1:1: on this target, the type f128');
  expect(() => lower(text('f128', '%r: f80 = fptrunc %a'), { ...BARE, longDouble: 'f128' })).toThrow(
    '2:1: on this target, the type f80',
  );
});
