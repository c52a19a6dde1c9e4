import { ModuleBuilder, parseModule } from '@placement/ir';
import { compileToObject } from '../index.js';
import { debugIn, PATIENCE, TARGETS } from './gdb.test-support.js';

/**
 *      1  procedure Add(var total: integer; amount: integer);
 *      2  var next: integer;
 *      3  begin next := total + amount;
 *      4    total := next;
 *      5    if amount > 1 then Add(total, amount - 1)
 *      6  end;
 *      7  var sum, spare: integer;
 *      8  begin sum := 100;
 *      9    spare := 5;
 *     10    Add(sum, 3);
 *     11    writeln(sum)
 *     12  end.
 */
function pascal() {
  const builder = new ModuleBuilder();
  const debug = builder.describe({ file: 'sum.pas', language: 'pascal' });
  const type = debug.type({ kind: 'base', name: 'integer', bytes: 8, encoding: 'signed' });
  const printf = builder.declare('printf', { parameters: { format: 'ptr' }, returns: 'i32', variadic: true });
  const add = builder.function('add', { parameters: { total: 'ptr', amount: 'i64' } });
  add.define((body, total, amount) => {
    const source = body.describe(debug.subprogram({ name: 'Add', line: 1 }));
    source.variable({ name: 'total', type, parameter: 1 }, { address: total });
    source.variable({ name: 'amount', type, parameter: 2 }, { value: amount });
    source.line(3);
    const next = body.variable('next', 'i64', body.add(body.load('i64', total), amount));
    source.variable({ name: 'next', type }, { value: next });
    source.line(4);
    body.store('i64', total, next);
    source.line(5);
    body.if(body.compare('sgt', amount, 1), () => body.call(add, [total, body.sub(amount, 1)], { tail: true }));
    source.line(6);
    body.return();
  });
  builder.function('main', { returns: 'i32' }).define((body) => {
    const source = body.describe(debug.subprogram({ name: 'main', line: 7 }));
    source.line(8);
    const sum = body.reserve(8);
    source.variable({ name: 'sum', type }, { address: sum });
    body.store('i64', sum, 100);
    source.line(9);
    source.variable({ name: 'spare', type }, { value: body.variable('spare', 'i64', 5) });
    source.line(10);
    body.call(add, [sum, 3]);
    source.line(11);
    body.call(printf, [builder.string('%ld\n'), body.load('i64', sum)]);
    body.return(0);
  });
  return builder.build();
}

const PLAIN = `function @main() -> i32 {
  %first: i64 = copy 6
  %unread = add %first, 1
  %odd: i1 = copy 1
  %product = mul %first, 7
  call @printf("%ld\\n", %product)
  return 0
}`;

describe.each(TARGETS)('on %s', (target) => {
  test(
    "gdb follows a front end's own source, with a parameter that is passed by reference",
    async () => {
      const seen = await debugIn(compileToObject(pascal(), { target, profile: 'debug' }).bytes, target, {
        step: ['next', 'next', 'step', 'next', 'info locals', 'show language'],
        deep: ['tbreak sum.pas:4 if amount = 1', 'continue', 'backtrace', 'info args'],
        outer: ['frame 1', 'info locals', 'frame 3', 'info locals'],
        change: ['frame 0', 'set var next := 40', 'finish', 'set var total := total + 2', 'continue'],
      });
      expect(seen.step).toMatch(/^9\t[^]*^10\t[^]*Add \(total=100, amount=3\) at .*sum.pas:3[^]*next = 103\n.*pascal/m);
      expect(seen.deep).toMatch(
        /#0 .*amount=1\) at .*sum.pas:4\n#1 .*amount=2\) at .*sum.pas:5\n#2 .*\n#3 .*sum.pas:10\n/,
      );
      expect(seen.deep).toContain('total = 105\namount = 1\n');
      expect(seen.outer).toMatch(/next = 105\n[^]*sum = 105\nspare = 5\n/);
      expect(seen.output).toBe('42\n');
    },
    PATIENCE,
  );

  test(
    'gdb steps a .pir file that has no debug information by its own lines and names',
    async () => {
      const { bytes } = compileToObject(parseModule({ file: 'plain.pir', text: PLAIN }), { target, profile: 'debug' });
      const seen = await debugIn(bytes, target, {
        all: ['next', 'next', 'next', 'info locals', 'set var first = 100', 'next', 'print product', 'continue'],
      });
      expect(seen.all).toMatch(/^3\t[^]*^4\t[^]*^5\t.*\nfirst = 6\nunread = 7\nodd = true\n[^]*= 700\n/m);
      expect(seen.output).toBe('700\n');
    },
    PATIENCE,
  );
});
