import { lines, read } from '../import.test-support.js';

const bodyOf = (parameters, body, rest = '') => {
  const all = lines(`${rest}\ndefine void @f(${parameters}) {\n${body}\nret void\n}`);
  return all.slice(all.findIndex((line) => line.includes('function @f')) + 2, all.lastIndexOf('return'));
};

test('a getelementptr with one variable index is one address', () => {
  expect(bodyOf('ptr %p, i64 %i', '%q = getelementptr { i8, [9 x i32] }, ptr %p, i64 1, i32 1, i64 %i')).toEqual([
    '%q: ptr = address %p + %i * 4 + 44',
  ]);
});

test('only an alloca of constant size in the entry block is reserved', () => {
  const body = bodyOf(
    'i64 %n',
    '%a = alloca i32, i32 3\n%b = alloca i8, i64 %n, align 32\nbr label %l\nl:\n%c = alloca i16',
  );
  expect(body.filter((line) => line.includes('='))).toEqual([
    '%a: ptr = reserve 12 align 4',
    '%b: ptr = alloca %n align 32',
    '%c: ptr = alloca 2 align 2',
  ]);
});

test('blocks keep their order, and a value may be used above its definition, even through a renaming', () => {
  const body = `br label %second
    first:
      %early = extractvalue { i8, i8 } %pair, 1
      store i8 %early, ptr %p
      br label %last
    second:
      %pair = insertvalue { i8, i8 } poison, i8 %x, 1
      br label %first
    last:`;
  expect(bodyOf('ptr %p, i8 %x', body)).toEqual([
    'jump second',
    'first:',
    'store %p, %x',
    'jump last',
    'second:',
    'jump first',
    'last:',
  ]);
});

test('a phi names each predecessor once, and its constant expression is computed in the entry block', () => {
  const [, f] = read(`@g = global i8 0
    define i64 @f(i1 %c) {
      br i1 %c, label %join, label %join
    join:
      %r = phi i64 [ ptrtoint (ptr @g to i64), %0 ], [ ptrtoint (ptr @g to i64), %0 ]
      ret i64 %r
    }`).symbols;
  expect(f.blocks[1].phis).toMatchObject([{ blocks: [0], values: [f.blocks[0].instructions[0].result] }]);
});

test('a numbered name and a quoted number are two names', () => {
  const [f] = read('define i8 @f(i8, i8 %"0") {\n%2 = sub i8 %"0", %0\nret i8 %2\n}').symbols;
  expect(f.blocks[0].instructions).toMatchObject([{ left: 1, right: 0 }]);
});

test('the address of a thread-local symbol is found once, with or without the intrinsic', () => {
  const body = '%a = call ptr @llvm.threadlocal.address.p0(ptr @t)\nstore i8 1, ptr @t';
  const found = bodyOf('', body, '@t = thread_local(initialexec) global i8 0');
  expect(found.map((line) => line.includes('thread_local_address @t'))).toEqual([true, true, false]);
});

test('empty assembly hides a tied value, and is a barrier where it clobbers memory', () => {
  expect(bodyOf('i32 %x', '%y = call i32 asm sideeffect "", "=r,0,~{memory}"(i32 %x)')).toEqual([
    '%y: i32 = opaque %x',
    'barrier',
  ]);
});

test('a compare-and-exchange has the stronger of its orderings', () => {
  const narrow = bodyOf('ptr %p', '%r = cmpxchg weak ptr %p, i8 1, i8 2 release acquire, align 1');
  expect(narrow[0]).toContain('compare_exchange acq_rel %p, 1, 2');
});
