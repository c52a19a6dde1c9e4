import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { parseModule } from '@placement/ir';
import { callback, jit, readBytes, readString, writeBytes } from './index.js';

const load = (text, options?) => jit(parseModule({ file: 'a.pir', text }), options);
const identity = (type) => `function @same(%x: ${type}) -> ${type} {\n return %x\n}`;

function permissionsAt(address) {
  for (const [, from, to, mode] of readFileSync('/proc/self/maps', 'utf8').matchAll(/^(\w+)-(\w+) (...)/gm))
    if (BigInt(`0x${from}`) <= address && address < BigInt(`0x${to}`)) return mode;
  return undefined;
}

test.each([
  ['i1', 'i1', [true, false], [1, undefined]],
  ['i8', 'i8', [-128, 127], [128, -129, 1.5, 1n]],
  ['i8', 'u8', [0, 255], [256, -1]],
  ['i16', 'i16', [-32768, 32767], [32768]],
  ['i16', 'u16', [65535], [65536]],
  ['i32', 'i32', [-(2 ** 31), 2 ** 31 - 1], [2 ** 31, NaN, '1']],
  ['i32', 'u32', [2 ** 32 - 1], [2 ** 32, -1]],
  ['i64', 'i64', [-(2n ** 63n), 2n ** 63n - 1n, 5n], [2n ** 63n, 2 ** 53]],
  ['i64', 'u64', [2n ** 64n - 1n], [-1n, -1, 2n ** 64n]],
  ['f32', 'f32', [1.5, -0, Infinity], [1n]],
  ['f64', 'f64', [0.1, NaN], [null]],
  ['ptr', 'ptr', [0n, 2n ** 64n - 1n], [1, -1n, {}, [1], 'a\0b']],
  ['ptr', 'string', ['', 'héllo', null], [1n, 'a\0b']],
])('an %s crosses as %s, there and back, and nothing else does', (irType, type, right, wrong) => {
  const text = `${identity(irType)}\nfunction @via(%x: ${irType}, %f: ptr) {\n call %f(%x)\n return\n}`;
  const program = load(text);
  const same = program.function('same', { parameters: [type], returns: type });
  const via = program.function('via', { parameters: [type, 'ptr'] });
  const received = [];
  for (const value of right)
    via(
      value,
      callback({ parameters: [type] }, (each) => received.push(each)),
    );
  expect([right.map((value) => same(value)), received]).toEqual([right, right]);
  for (const value of wrong) expect(() => same(value)).toThrow(/^argument 1 of `same` must be /);
  expect(() => same()).toThrow('`same` takes 1 arguments, but is given 0');
});

test('arguments beyond the registers arrive, and a narrow one is extended as its function asks', () => {
  const names = Array.from({ length: 20 }, (_, index) => `%a${index}`);
  const program = load(`
    function @last(${names.map((name, index) => `${name}: ${index % 2 ? 'f64' : 'i64'}`).join()}) -> f64 {
      %x: f64 = sitofp %a18
      %y = fsub %x, %a19
      return %y
    }
    function @widen(%x: i8 signext) -> i32 {
      %y: i32 = sext %x
      return %y
    }`);
  expect(program.function('last')(...names.map((_, index) => index * index))).toBe(18 * 18 - 19 * 19);
  expect(program.function('widen', { parameters: ['u8'], returns: 'i32' })(255)).toBe(-1);
});

test.each([
  [identity('i32'), { parameters: ['i64'], returns: 'i32' }, '`same` has the signature (i32) -> i32, not (i64) -> i32'],
  [identity('i32'), { parameters: ['i32'] }, 'not (i32)'],
  [identity('i32'), { parameters: ['int'] }, 'there is no type `int`'],
  [identity('i32'), { arguments: [] }, 'arguments'],
  [identity('i128'), undefined, 'passes a value of type i128'],
  ['function @same(...) {\n return\n}', undefined, 'is variadic'],
  ['data @same = i32 1', undefined, '`same` is no function'],
  ['', undefined, 'the program has no symbol `same`'],
])('a call that would go wrong is refused: %#', (text, signature, message) => {
  expect(() => load(text).function('same', signature)).toThrow(message);
});

test.each([
  ['function @f() {\n  call @deflate()\n  return\n}', {}, /^a.pir:2:\d+: `deflate` is defined nowhere/],
  ['\nthread_local data @mine = i32 1', {}, /^a.pir:2:\d+: `mine` is thread-local/],
  ['target "riscv64"', {}, 'this module is for riscv64'],
  ['', { libraries: ['libnone.so'] }, 'cannot load the library `libnone.so`'],
  ['', { imports: { f: () => 0 } }, 'the import `f` must be'],
  ['', { imports: { f: -1n } }, 'the import `f` must be'],
  [identity('i8'), { imports: { same: 1n } }, '`same` is imported, but the module defines it'],
  ['', { target: 'aarch64' }, 'no option `target`'],
  ['', { import: {} }, 'import'],
])('what cannot be loaded is refused by name: %#', (text, options, message) => {
  expect(() => load(text, options)).toThrow(message);
});

test("code reaches libc's data, libm, libgcc, a named library and another program, however far off they are", () => {
  const other = load('data @shared = i64 40');
  const program = load(
    `declare @environ
    declare @shared
    weak declare @absent
    function @first() -> ptr {
      %list: ptr = load @environ
      %entry: ptr = load %list
      return %entry
    }
    function @mixed(%x: f64) -> i64 {
      %root: f64 = call @cbrt(%x)
      %wide: f128 = fpext %root
      %square = fmul %wide, %wide
      %whole: i64 = fptosi %square
      %more: i64 = load @shared
      %none: i64 = bitcast @absent
      %sum = add %whole, %more
      %all = add %sum, %none
      return %all
    }
    function @version() -> ptr {
      %text: ptr = call @zlibVersion()
      return %text
    }`,
    { imports: { shared: other.address('shared') }, libraries: ['libz.so.1'] },
  );
  expect(readString(program.function('first')())).toContain('=');
  expect(program.function('mixed')(8)).toBe(44n);
  expect(program.function('version', { returns: 'string' })()).toMatch(/^1\./);
});

test('no memory is writable and executable, constants are read-only, and free gives all back', () => {
  const program = load(`${identity('i8')}\nconstant @table = @same\ndata @count = i32 7`);
  const addresses = ['same', 'table', 'count'].map((name) => program.address(name));
  expect(addresses.map(permissionsAt)).toEqual(['r-x', 'r--', 'rw-']);
  program.write('count', Uint8Array.of(1), 1);
  writeBytes(addresses[2] + 2n, Uint8Array.of(2));
  expect([...program.read('count')]).toEqual([7, 1, 2, 0]);
  expect(new BigUint64Array(readBytes(addresses[1], 8).buffer)[0]).toBe(addresses[0]);
  expect(() => program.write('count', new Uint8Array(2), 3)).toThrow("don't fit");
  expect(() => program.write('table', new Uint8Array(1))).toThrow('read-only');
  const same = program.function('same');
  program.free();
  program.free();
  expect(permissionsAt(addresses[0])).not.toBe('r-x');
  expect(() => same(1)).toThrow('this program has been freed');
});

const HOOKS = `
  function @start() {\n call @note(i32 1)\n call @atexit(@leave)\n return\n}
  function @leave() {\n call @note(i32 3)\n return\n}
  function @end() {\n call @note(i32 4)\n return\n}
  function @work() -> i32 {\n call @note(i32 2)\n call @note(i32 2)\n return 9\n}
  constructor @start
  destructor @end`;

test('constructors run at once; a program that its callback frees lasts until the call returns', () => {
  const notes = [];
  const note = callback({ parameters: ['i32'] }, (step) => notes.push(step) > 1 && program.free());
  const program = load(HOOKS, { imports: { note } });
  expect(program.function('work')()).toBe(9);
  expect(notes).toEqual([1, 2, 2, 3, 4]);
});

test("a callback's first exception is thrown by the call, and the program lives on", () => {
  let count = 0;
  const note = callback({ parameters: ['i32'] }, (step) => {
    if (step === 2 && count++ < 2) throw new Error(`number ${count}`);
  });
  const program = load(HOOKS, { imports: { note } });
  expect(() => program.function('work')()).toThrow('number 1');
  expect(program.function('work')()).toBe(9);
  program.free();
  const wrong = callback({ returns: 'u8' }, () => 256);
  const calling = load('function @f(%g: ptr) {\n call %g()\n return\n}');
  expect(() => calling.function('f')(wrong)).toThrow("a callback's result must be an integer from 0 to 255");
});

test("a program that another has called lasts until that call returns, which throws its callback's exception", () => {
  const notes = [];
  const note = callback({ parameters: ['i32'] }, (step) => {
    if (notes.push(step) !== 2) return;
    inner.free();
    throw new Error('from within');
  });
  const inner = load(HOOKS, { imports: { note } });
  const outer = load('function @f() {\n call @work()\n return\n}', { imports: { work: inner.address('work') } });
  expect(() => outer.function('f')()).toThrow('from within');
  expect(notes).toEqual([1, 2, 2, 3, 4]);
});

test('an alias can be called, and an empty statement of assembly needs no assembler', () => {
  const text = 'function @f(%x: i32) -> i32 {\n assembly "" ()\n return %x\n}\nalias @other = @f';
  expect(load(text).function('other')(5)).toBe(5);
});

/** It runs the built package. */
function runScript(script, after = '') {
  const start = `
    import { parseModule } from '@placement/ir';
    import { callback, jit } from '@placement/jit';
    const load = (text, imports) => jit(parseModule({ file: 'a.pir', text }), { imports });`;
  const env = { ...process.env, NODE: process.execPath, SCRIPT: start + script };
  return spawnSync('sh', ['-c', `"$NODE" --input-type=module -e "$SCRIPT" ${after}`], { env, encoding: 'utf8' });
}

test('at an exit from within a callback, the exit handlers of each program can still call back', () => {
  const script = `
    const note = callback({ parameters: ['i32'] }, (step) => (step === 2 ? process.exit(5) : console.log(step)));
    const first = load(${JSON.stringify(`${HOOKS}\nfunction @say(%x: i32) {\n call @note(%x)\n return\n}`)}, { note });
    load('function @end() {\\n call @say(i32 7)\\n return\\n}\\ndestructor @end', { say: first.address('say') });
    first.function('work')();`;
  expect(runScript(script)).toMatchObject({ status: 5, stdout: '1\n7\n3\n4\n', stderr: '' });
});

test('what compiled code and its children print to a pipe is not lost', () => {
  const text = 'function @f() {\n call @printf("%1000000d", i32 1)\n call @system("echo child")\n return\n}';
  const script = `console.log('node'); load(${JSON.stringify(text)}).function('f')();`;
  const { stdout } = runScript(script, '| { read first; sleep 0.5; wc -c; }');
  expect(Number(stdout)).toBe(1_000_000 + 'child\n'.length);
});

test('freed programs and finished calls give back their callbacks, of which there are only 8,192', () => {
  const nothing = callback({}, () => 0);
  const imports = Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`f${index}`, nothing]));
  for (let round = 0; round < 9; round++) load('', { imports }).free();
  const same = load(identity('ptr')).function('same');
  expect(Array.from({ length: 9000 }, () => same(nothing))).not.toContain(0n);
});
