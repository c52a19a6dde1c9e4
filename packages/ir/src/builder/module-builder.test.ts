import { integer } from '../operands.js';
import { printModule } from '../text/print-module.js';
import type { FunctionBuilder } from './function-builder.js';
import { ModuleBuilder } from './module-builder.js';
import type { LocalValue } from './values.js';

function bodyOf(write: (body: FunctionBuilder, n: LocalValue, p: LocalValue) => void) {
  const builder = new ModuleBuilder({ source: { file: 'a.toy', text: 'one\ntwo' } });
  builder.function('f', { parameters: { n: 'i32', p: 'ptr' }, returns: 'i32' }).define(write);
  return printModule(builder.build())
    .split('\n')
    .slice(3, -2)
    .map((line) => line.trim());
}

test('structured control flow becomes blocks, and plain numbers take their types from the context', () => {
  const lines = bodyOf((body, n) => {
    const total = body.variable('total', 'i32', 0);
    body.while(
      () => body.compare('slt', total, n),
      (loop) => {
        body.if(body.compare('eq', 7, total), loop.break);
        body.assign(total, body.add(total, 1));
      },
    );
    body.return(total);
  });
  expect(lines).toEqual([
    ...['var %total: i32', 'entry:', '%total = copy 0', 'jump while'],
    ...['while:', '%0: i1 = slt %total, %n', 'branch %0, do, done'],
    ...['do:', '%1: i1 = eq i32 7, %total', 'branch %1, then, end'],
    ...['done:', 'return %total', 'then:', 'jump done'],
    ...['end:', '%2: i32 = add %total, 1', '%total = copy %2', 'jump while'],
  ]);
});

test('both arms may return, and code may follow a return', () => {
  const lines = bodyOf((body, n) => {
    body.if(
      true,
      () => body.return(1),
      () => {
        body.return(2);
        body.return(n);
      },
    );
  });
  expect(lines.slice(-4)).toEqual(['end:', 'unreachable', 'dead:', 'return %n']);
});

test('memory, atomics, intrinsics, phis and switches are written as asked', () => {
  const lines = bodyOf((body, n, p) => {
    const slot = body.named('n', body.reserve(16));
    body.store('f32', body.address(slot, { index: body.convert('sext', n, 'i64'), scale: 4 }), 2);
    body.intrinsic('memset', body.alloca(8), 0, 8);
    body.intrinsic('sqrt', 2);
    const old = body.compareExchange(p, body.atomic('add', p, integer('i32', 1)), 0, 'acquire');
    body.fence();
    const [entry, join] = [body.here(), body.label('join')];
    body.switch(old, [[-1, join]], join);
    body.enter(join);
    const merged = body.phi('i32', 'merged');
    merged.from(entry, 5);
    body.return(body.select(body.load('i1', p), merged, 0));
  });
  expect(lines).toEqual([
    ...['entry:', '%n.1: ptr = reserve 16 align 8', '%0: i64 = sext %n', '%1: ptr = address %n.1 + %0 * 4'],
    ...['store %1, f32 2.0', '%2: ptr = alloca 8 align 8', 'memset %2, 0, 8', '%3: f64 = sqrt 2.0'],
    ...['%4: i32 = atomic add seq_cst %p, 1', '%5: i32 = compare_exchange acquire %p, %4, 0', 'fence seq_cst'],
    ...['switch %5, [-1: join] else join', 'join:', '%merged: i32 = phi [entry: 5]', '%6: i1 = load %p'],
    ...['%7: i32 = select %6, %merged, 0', 'return %7'],
  ]);
});

test('a function may be called before it is defined, and a variadic call lists its extra arguments', () => {
  const builder = new ModuleBuilder();
  const printf = builder.declare('printf', { parameters: { format: 'ptr' }, returns: 'i32', variadic: true });
  const later = builder.function('later', { returns: 'f64', linkage: 'internal' });
  builder.beforeMain(
    builder.function('start').define((body) => body.call(printf, [builder.string('%f'), ...body.call(later)])),
  );
  later.define((body) => body.return(1));
  builder.data('table', [later, 'é'], { readOnly: true });
  const text = printModule(builder.build());
  expect(text).toContain('%0: f64 = call @later()\n  %1: i32 = call variadic @printf(@string.0, %0)\n  return\n');
  expect(text).toContain('constant @table = @later, "\\xc3\\xa9"');
  expect(text).toContain('constructor @start');
});

test.each<[string, Parameters<typeof bodyOf>[0]]>([
  ['a.toy:2:1: in @f, a value of type ptr is given where i32 is needed', (body, n, p) => body.at(4).add(n, p)],
  ['1.5 is not exactly an i32', (body, n) => body.add(n, 1.5)],
  ['4294967296 does not fit in i32', (body) => body.return(2 ** 32)],
  ['control reaches the end', (body, n) => body.if(true, () => body.return(n))],
  ['the block lost is never entered', (body) => body.jump(body.label('lost'))],
  ['the block entry is entered twice', (body) => body.enter(body.here())],
  ['of another function', (_, n) => bodyOf((other) => other.return(n))],
  ['%v is never given a value', (body) => body.return(body.variable('v', 'i32'))],
])('a mistake is reported: %s', (message, write) => {
  expect(() => bodyOf(write)).toThrow(message);
});

test('a function that is never defined is reported', () => {
  const builder = new ModuleBuilder();
  builder.function('forgotten');
  expect(() => builder.build()).toThrow('@forgotten has no body');
});

test('each property that the text has a word for is an option', () => {
  const builder = new ModuleBuilder({ shared: true, noPlt: true });
  const group = { name: 'key', comdat: true };
  const manner = { framePointer: 'calls', probeStack: true, noRedZone: true, noJumpTables: true } as const;
  const entry = { features: ['fma'], prefix: ['id'], prologue: [integer('i8', 1)] };
  const start = builder.function('start', { group, retained: true, ...manner, ...entry }).define(() => {});
  builder.data('note', [integer('i8', 0)], { section: 'notes', associated: 'start', zeroFilled: true });
  builder.declare('puts', { parameters: { text: 'ptr' }, eager: true });
  builder.declare('errno', { threadLocal: true, initialExec: true });
  builder.beforeMain(start, 7, group);
  expect(printModule(builder.build()).split(/\n+/)).toEqual([
    'version 1',
    'shared',
    'no_plt',
    'function @start() comdat "key" retained frame_pointer calls probe_stack no_red_zone no_jump_tables ' +
      'features ["fma"] prefix ["id"] prologue [i8 1] {',
    'entry:',
    '  return',
    '}',
    'data @note section "notes" associated @start zero_filled = i8 0',
    'eager declare @puts',
    'thread_local initial_exec declare @errno',
    'constructor @start priority 7 comdat "key"',
    '',
  ]);
  expect(() => builder.declare('puts', { eager: false })).toThrow('an earlier declaration made it true');
  builder.data('stray', ['x'], { associated: 'puts' });
  expect(() => builder.build()).toThrow('@stray cannot be associated with @puts, which has no section');
});
