import { parseModule } from '@placement/ir';
import { ModuleAssembly } from './module-assembly.js';

const assemblyFor = (text: string): ModuleAssembly => new ModuleAssembly(parseModule({ file: 'test.pir', text }));
const textOf = (assembly): string => (assembly.finish(), assembly.out.take().join(''));

test.each([
  ['data @x = i32 1', '.data'],
  ['data @x = i32 0, zeros 8', '.bss'],
  ['data @x = f64 -0.0', '.data'],
  ['constant @x = i32 0', '.rodata'],
  ['constant @x = @x + 8', '.data.rel.ro,"aw",%progbits'],
  ['constant @x = distance i32 from @x to @x + 4', '.rodata'],
  ['thread_local data @x = i32 0', '.tbss,"awT",%nobits'],
  ['thread_local data @x = i32 1', '.tdata,"awT",%progbits'],
  ['constant @x section "mine" = i8 1\ndata @y section "mine" = i8 1', 'mine,"aw",%progbits'],
  ['data @x section ".bss.mine" = i8 0', '.bss.mine,"aw",%nobits'],
  ['data @x section ".rodata" = i8 1', '.rodata,"aw",%progbits,unique,1'],
  ['data @x section "a,\\"b" = i8 1', '"a,\\042b","aw",%progbits'],
  ['weak data @x comdat "a b" retained = i8 1', '.data,"awGR",%progbits,"a b",comdat,unique,2'],
])('`%s` goes in %s', (text, section) => {
  expect(textOf(assemblyFor(text)).split('\n')[0]).toBe(`\t.section ${section}`);
});

test.each([
  ['data @x section ".bss.mine" = i8 1', '1:1: @x cannot lie in the section ".bss.mine", which holds only zeros'],
  ['data @x section ".tdata" = i8 1', '1:1: @x cannot lie in the section ".tdata", which holds thread-local data'],
  ['data @x section "s" = i8 1\nthread_local data @y section "s" = i8 1', '2:1: @y cannot lie in the section "s"'],
])('`%s` is refused', (text, message) => expect(() => assemblyFor(text)).toThrow(message));

test('a distance that no relocation can express is refused at its place', () => {
  const finish = (ends: string) =>
    textOf(
      assemblyFor(`data @a = i8 1\ndata @b = i8 1\nconstant @c = i8 1\ndeclare @d\nconstant @x = distance i32 ${ends}`),
    );
  expect(finish('from @a to @b')).toContain('.long b-a\n');
  expect(finish('from @c to @a')).toContain('.long a-c\n');
  expect(() => finish('from @a to @c')).toThrow(/^test\.pir:5:1: a distance must start .* @a is in neither/);
  expect(() => finish('from @d to @d')).toThrow('@d is in neither');
});

test.each(['declare @"a;b"', 'preemptible data @"a,b" = i8 1', 'thread_local data @"a;b" = i8 1'])(
  '`%s` is refused, as its name could take no suffix',
  (text) => expect(() => assemblyFor(text)).toThrow(/^test\.pir:1:1: the assembler can't spell/),
);

test('an odd width is written least significant byte first, and text is escaped', () => {
  const text = textOf(assemblyFor('data @x = i24 -2, bytes "a\\"\\n1"'));
  expect(text).toContain('\t.byte 254,255,255\n\t.ascii "a\\042\\0121"\n');
});

test('the pool holds each constant once, whatever the order in which functions ask', () => {
  const [forwards, backwards] = [assemblyFor(''), assemblyFor('')];
  for (const bits of [1n, -1n, 1n]) forwards.poolLabelOf(bits, 4);
  for (const bits of [0xffff_ffffn, 1n]) backwards.poolLabelOf(bits, 4);
  const text = textOf(forwards);
  expect(text).toBe(textOf(backwards));
  expect(text.match(/\.long/g)).toHaveLength(2);
});

test('unknown, preemptible and possibly missing symbols are reached indirectly', () => {
  const assembly = assemblyFor('data @own = i8 0\ndeclare @theirs\nweak nonpreemptible declare @maybe');
  expect(['own', 'theirs', 'maybe', 'memcpy'].map((name) => assembly.isIndirect(name))).toEqual([
    false,
    true,
    true,
    true,
  ]);
});

test('constructors sort by priority, and the stack is not executable', () => {
  const text = textOf(assemblyFor('function @f() {\nreturn\n}\nconstructor @f priority 200\ndestructor @f'));
  expect(text).toMatch(/\.init_array\.00200,[^]*\.fini_array,[^]*\.note\.GNU-stack,""/);
});
