import { assemblyOf, mainOf, outputOf } from './assemble.test-support.js';

test('a shared object reaches thread-local, preempted and missing symbols', () => {
  const library = `
    internal thread_local data @calls = i64 5
    preemptible data @setting = i64 1, i64 2
    weak declare @missing
    preemptible function @hook() -> i64 {
      return 1
    }
    function @report() {
      %mine = thread_local_address @calls
      %count: i64 = load %mine
      %second: i64 = load @setting + 8
      %hooked = call @hook()
      call @printf("%ld %ld %ld %p", %count, %second, %hooked, @missing)
      return
    }`;
  const main = 'long setting[] = {10, 20}; long hook(void) { return 30; } void report(void); int main() { report(); }';
  const files = { 'library.s': assemblyOf(library), 'main.c': main };
  const builds = [
    ['-shared', '-Wl,-z,text', 'library.s', '-o', 'library.so'],
    ['main.c', './library.so'],
  ];
  expect(outputOf(files, ...builds)).toBe('5 20 30 (nil)');
});

test('odd names stay names', () => {
  const names = ['a b', '1st', '$x', '; .error', 'é', 'rax', '#', 'a,b', 'a(b'];
  const symbols = names.map((name, index) => `data @"${name}" = i8 ${index}\nfunction @"${name} "() {\nreturn\n}\n`);
  const uses = names.map(
    (name, index) => `%${index}: i8 = load @"${name}"\ncall @"${name} "()\ncall @printf("%hhd", %${index})\n`,
  );
  const hidden = 'internal constant @"\\"line\\nbreak" section "odd \\"section" = "!"\n';
  const text = symbols.join('') + hidden + mainOf([...uses, 'call @printf(@"\\"line\\nbreak")']);
  expect(outputOf({ 'main.s': assemblyOf(text) })).toBe('012345678!');
});

test('a public name that the assembler can’t spell is refused at its place', () => {
  expect(() => assemblyOf('\ndata @"a\\nb" = i8 0')).toThrow(
    /^test\.pir:2:\d+: the assembler can't spell the name "a\\nb"/,
  );
});

test('a cycle of empty blocks is still a loop', () => {
  const assembly = assemblyOf('function @f() {\njump a\na:\njump b\nb:\njump a\n}');
  expect(assembly).toMatch(/(\.L\w+):\n\tjmp \1\n/);
});

test('a seldom taken edge carries its own constant, and the likely path has no jump', () => {
  const text = `function @f(%x: i64) -> i64 {
    entry:
      %bad = eq %x, 0
      branch %bad, join, work probability 0.01
    work:
      %y = call @g(%x)
      jump join
    join:
      %z = phi [entry: 77, work: %y]
      call @g(%z)
      return 0
    }
    declare @g(i64) -> i64`;
  const [likely, seldom] = assemblyOf(text).split('\tret\n');
  expect(likely).not.toMatch(/jmp|\$77/);
  expect(seldom).toMatch(/\$77.*\n\tjmp/);
});

test('each case of an interpreter ends in its own dispatch', () => {
  const operations = ['add', 'sub', 'mul', 'xor', 'or'];
  const text = `function @run(var %at: ptr, var %x: i64) -> i64 {
      jump next
    next:
      %opcode: i8 = load %at
      %at = address %at + 1
      switch %opcode, [${operations.map((name, index) => `${index}: on_${name}`).join(', ')}, 5: done] else never
    ${operations.map((name) => `on_${name}:\n%x = ${name} %x, 7\njump next\n`).join('')}
    done:
      return %x
    never:
      unreachable
    }`;
  const assembly = assemblyOf(text);
  expect(assembly).not.toMatch(/jmp \.L/);
  expect(assembly.match(/jmp \*/g)?.length).toBeGreaterThanOrEqual(operations.length);
});

test.each(['', 'no_plt'])('each model of a shared object reaches its own thread-local data %s', (setting) => {
  const models = ['', 'local_dynamic', 'initial_exec'];
  const data = models.map(
    (model, index) => `internal thread_local ${model} data @cell${index} = i64 0, i64 ${index}\n`,
  );
  const reads = models.map(
    (_, index) => `%p${index} = thread_local_address @cell${index} + 8\n%v${index}: i64 = load %p${index}\n`,
  );
  const library = `${setting}\n${data.join('')}function @report() {\n${reads.join('')}call @printf("%ld %ld %ld", %v0, %v1, %v2)\nreturn\n}`;
  const files = { 'library.s': assemblyOf(library), 'main.c': 'void report(void); int main() { report(); }' };
  expect(files['library.s'].match(/@(?:tlsgd|tlsld|gottpoff)/g)).toEqual(['@tlsgd', '@tlsld', '@gottpoff']);
  expect(outputOf(files, ['-shared', 'library.s', '-o', 'library.so'], ['main.c', './library.so'])).toBe('0 1 2');
  expect(outputOf(files)).toBe('0 1 2');
});

test('with branch targets marked, only a table and an untracked call go unchecked', () => {
  const cases = [0, 1, 2, 3, 4, 5];
  const text = `mark_branch_targets
    function @f(%x: i8, %g: ptr) {
      call %g()
      call untracked %g()
      switch %x, [${cases.map((index) => `${index}: on${index}`).join(', ')}] else on0
      ${cases.map((index) => `on${index}:\ncall @h(${index})\nreturn`).join('\n')}
    }`;
  expect(assemblyOf(text).match(/endbr64|(?:notrack )?\w+ \*/g)).toEqual([
    'endbr64',
    'call *',
    'notrack call *',
    'notrack jmp *',
  ]);
});

test('a tail call leaves no result on the x87’s stack that its caller doesn’t expect', () => {
  const assembly = assemblyOf('declare @g() -> f80\nfunction @f() {\n%r = call tail @g()\nreturn\n}');
  expect(assembly).toMatch(/call g.*\n\tfstp %st\(0\)/);
});
