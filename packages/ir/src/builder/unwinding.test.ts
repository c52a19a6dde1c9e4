import { integer } from '../operands.js';
import { printModule } from '../text/print-module.js';
import { ModuleBuilder } from './module-builder.js';

function textOf(write) {
  const builder = new ModuleBuilder();
  const symbols = Object.fromEntries(['work', 'tidy', 'A', 'B'].map((name) => [name, builder.declare(name)]));
  builder.function('f', { personality: builder.declare('routine') }).define((body) => write(body, symbols));
  return printModule(builder.build());
}

const linesWith = (pattern: RegExp, text: string) => text.match(new RegExp(`(${pattern.source}).*`, 'g'));

test('an inner pad lists the clauses of the regions around it, and a handler belongs to the next region out', () => {
  const text = textOf((body, { work, tidy, A, B }) =>
    body.try(
      () =>
        body.withCleanup(
          () => body.try(() => body.call(work), { type: A, handle: () => body.call(work) }),
          () => body.call(tidy),
        ),
      { type: B, handle: () => body.call(tidy) },
    ),
  );
  expect(linesWith(/invoke|call|landing_pad|resume/, text)).toEqual([
    'invoke fixed @work() to next unwind pad.2',
    'landing_pad catch @B',
    'landing_pad cleanup, catch @B',
    'invoke fixed @tidy() to next.2 unwind pad',
    'landing_pad cleanup, catch @A, catch @B',
    'invoke fixed @work() to next.1 unwind pad.1',
    'call fixed @tidy()',
    'resume %0',
  ]);
});

test('a call may name its own pad', () => {
  const text = textOf((body, { work, A }) => {
    const pad = body.label('mine');
    body.call(work, [], { unwind: pad });
    body.return();
    body.enter(pad);
    body.resume(body.landingPad({ catches: [A, null], cleanup: true })[0]);
  });
  expect(linesWith(/invoke|landing_pad/, text)).toEqual([
    'invoke fixed @work() to next unwind mine',
    'landing_pad cleanup, catch @A, catch null',
  ]);
});

test('assembly gives its outputs, and with labels ends its block', () => {
  const text = textOf((body) => {
    const away = body.label('away');
    const operands = [
      { direction: 'out', codes: ['r'], type: 'i32' },
      { direction: 'in', tie: 0, value: integer('i32', 5) },
    ];
    const [sum] = body.assembly('jo {label 0}', operands, { labels: [away], clobbers: ['cc'] });
    body.writeRegister('r15', sum);
    body.enter(away);
  });
  expect(text).toContain(
    '%0: i32 = assembly "jo {label 0}" (out ["r"], in tied 0 i32 5) clobbers ["cc"] to next or [away]',
  );
  expect(text).toContain('next:\n  write_register "r15", %0\n');
});

test.each([
  ['`try` needs a handler', (body) => body.try(() => {})],
  ['handler', (body) => body.try(() => {}, { run: () => {} })],
  ['expected a label', (body, { work }) => body.call(work, [], { unwind: work })],
  ['needs `cleanup` or a clause', (body) => body.enter(body.return() ?? body.label()) && body.landingPad({})],
  ['needs a `type`', (body) => body.assembly('', [{ direction: 'out', codes: ['r'] }])],
  ['needs a `value`', (body) => body.assembly('', [{ direction: 'in', codes: ['r'] }])],
])('a mistake is refused: %s', (message, write) => {
  expect(() => textOf(write)).toThrow(message);
});
