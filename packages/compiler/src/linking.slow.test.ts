/** What symbols, sections and frames must come to once a program is linked and run. */
import { parseModule } from '@placement/ir';
import { importLlvm } from '@placement/llvm-import';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { compile } from './compile.js';

const folder = mkdtempSync(join(tmpdir(), 'linking-'));
afterAll(() => rmSync(folder, { recursive: true }));

const run = (command, words) => execFileSync(command, words, { cwd: folder, encoding: 'utf8', timeout: 30_000 });
const fixture = (name) => join(__dirname, 'linking', name);

describe.each(['x86_64', 'aarch64'])('%s', (target) => {
  const tool = (name, ...words) => run(`${target}-linux-gnu-${name}`, words);
  const link = (...words) => tool('gcc', '-Wa,--fatal-warnings', '-Wl,--fatal-warnings,-rpath,.', ...words);
  const execute = () =>
    target === 'aarch64' ? run('qemu-aarch64', ['-L', '/usr/aarch64-linux-gnu', 'a.out']) : run('./a.out', []);

  /** Gives the name of the file of assembly. */
  function save(module, options = {}, name = 'ours.s') {
    writeFileSync(join(folder, name), compile(module, { target, ...options }).assembly);
    return name;
  }

  function moduleOf(name, flags) {
    const words = [`--target=${target}-linux-gnu`, ...flags.split(' '), '-S', '-emit-llvm', '-o', '-', fixture(name)];
    return importLlvm({ file: name, text: run('clang-19', words) });
  }

  test('of each comdat one copy is kept, with its jump table, its data and its constructor', () => {
    const first = save(
      moduleOf('comdats.cpp', '-O1 -g -fno-threadsafe-statics -DMAIN'),
      { debugInfo: true },
      'first.s',
    );
    link(first, save(moduleOf('comdats.cpp', '-O1 -g -fno-threadsafe-statics'), { debugInfo: true }));
    expect(execute()).toBe('case 3, case 4, 1 entry, made 1 time\n');
  });

  test('each definition lies in its section, which has the flags and the type that its name and members need', () => {
    link(save(moduleOf('sections.c', '-O1')), '-Wl,--gc-sections');
    expect(execute()).toBe('early 1 1 1 1 1\n');
    expect(() => run('clang-19', [`--target=${target}-linux-gnu`, '-c', 'ours.s'])).not.toThrow();
    const symbols = tool('nm', 'a.out');
    expect(symbols.match(/\b(?:kept|dropped)_\w+/g).sort()).toEqual([
      'kept_code',
      'kept_data',
      'kept_named',
      'kept_zeros',
    ]);
    const sections = tool('readelf', '-SW', 'a.out');
    expect(sections).toMatch(/own_bss +NOBITS .* WA /);
    expect(sections).toMatch(/own_rodata +PROGBITS .* A /);
    expect(sections).toMatch(/\.note\.own +NOTE /);
  });

  test('the assembler has no complaint about zeros in the sections that it knows to hold none but zeros', () => {
    const names = ['.noinit', '.noinit.mine', '.lbss', '.sbss', '.persistent.bss'];
    const text = names.map((name, index) => `data @d${index} section "${name}" = i32 0\n`).join('');
    link('-c', save(parseModule({ file: 'a.pir', text })));
    const sections = tool('readelf', '-SW', 'ours.o');
    for (const name of names) expect(sections).toMatch(new RegExp(` ${name} +NOBITS`));
  });

  test('a function and data may share a section, and data may name one that the object uses itself', () => {
    const text = `data @a section "mixed" = i32 3
      constant @b section ".rodata.cst8" = i32 4
      constant @c section ".text" = i32 5
      function @main() -> i32 section "mixed" {
        %a: i32 = load @a
        %b: i32 = load @b
        %c: i32 = load @c
        store @a, %b
        call variadic @printf("%d %d %d %.1f", %a, %b, %c, f64 0.1)
        return 0
      }`;
    link(save(parseModule({ file: 'a.pir', text })), '-Wl,--no-warn-rwx-segments');
    expect(execute()).toBe('3 4 5 0.1');
  });

  test.each(['-fno-semantic-interposition', '-fno-plt', '-ftls-model=initial-exec'])(
    'a shared library under %s',
    (flag) => {
      link('-shared', save(moduleOf('library.c', `-O1 -fPIC ${flag}`)), '-o', 'libours.so');
      link('-fPIC', '-DCALLER', fixture('library.c'), './libours.so');
      const isBoundWithin = flag === '-fno-semantic-interposition';
      expect(execute()).toBe(`${isBoundWithin ? 'own' : 'replaced'} 13 1\n`);
      const relocations = tool('readelf', '-rW', 'libours.so');
      expect(/JUMP_SLOT.* printf/.test(relocations)).toBe(flag !== '-fno-plt');
      expect(/_TPOFF64|TLS_TPREL/.test(relocations)).toBe(flag === '-ftls-model=initial-exec');
    },
  );

  test.each(['-fno-plt', '-ftls-model=local-exec', '-fno-pic'])('the same code in an executable under %s', (flag) => {
    const caller = save(moduleOf('library.c', `-O1 -DCALLER -DALONE ${flag}`), {}, 'first.s');
    link(caller, save(moduleOf('library.c', `-O1 ${flag}`)));
    expect(execute()).toBe('own 13 1\n');
  });

  const savePir = (text) => save(parseModule({ file: 'a.pir', text }));

  test.each(['-fPIE -pie', '-fno-pic -no-pie'])('a shared module and a caller under %s agree on addresses', (flags) => {
    const library = savePir(`shared
      data @counter = i32 1
      function @bump() -> ptr {
        %old: i32 = load @counter
        %new = add %old, 1
        store @counter, %new
        return @bump
      }`);
    link('-shared', library, '-o', 'libours.so');
    link(...flags.split(' '), fixture('same-addresses.c'), './libours.so');
    expect(execute()).toBe('11 1\n');
  });

  test('an eager function leaves the others to be bound at their first call', () => {
    const library = savePir(`eager declare @puts
      declare @missing
      function @unused() {
        call @missing()
        return
      }
      function @main() -> i32 {
        call @puts("loaded")
        return 0
      }`);
    link('-shared', library, '-o', 'libours.so');
    link('./libours.so', '-Wl,--allow-shlib-undefined');
    expect(execute()).toBe('loaded\n');
    expect(tool('readelf', '-rW', 'libours.so')).toMatch(/GLOB_DAT.* puts/);
  });

  test.each(['', 'section "notes"', 'section "notes" comdat "KEY"'])(
    'the linker keeps an associated definition just if it keeps the other one: %s',
    (place) => {
      const pair = (name) => `function @${name}() -> i32 section ".text.${name}" {\nreturn 0\n}
        internal data @note_of_${name} ${place.replace('KEY', `${name}.notes`)} associated @${name} = @${name}\n`;
      link(savePir(pair('main') + pair('unused')), '-Wl,--gc-sections');
      expect(tool('nm', 'a.out').match(/\w*_of_\w+|unused/g)).toEqual(['note_of_main']);
      expect(() => run('clang-19', [`--target=${target}-linux-gnu`, '-c', 'ours.s'])).not.toThrow();
    },
  );

  test('the sanitiser finds the type of a function just before it', () => {
    link(save(moduleOf('function-type.c', '-O1 -fsanitize=function -fsanitize-trap=function')));
    expect(execute()).toBe('right, trapped\n');
  });

  test('the chain of frame pointers passes through each caller, and through a leaf on request', () => {
    // It is the default on AArch64.
    link(save(moduleOf('frame-chain.c', target === 'x86_64' ? '-O2 -fno-omit-frame-pointer' : '-O2')));
    expect(execute()).toBe('3 frames\n');
    const leaf = (words) =>
      compile(parseModule({ file: 'a.pir', text: `function @f() ${words} {\nreturn\n}` }), { target });
    expect(leaf('frame_pointer always').assembly).toMatch(/movq %rsp,%rbp|mov x29, sp/);
    expect(leaf('frame_pointer calls').assembly).not.toMatch(/rbp|x29/);
  });

  test.each(['release', 'debug'])('under %s, a probed frame of any size stops at the guard page', (profile) => {
    link(save(moduleOf('guard-page.c', '-O1 -fstack-clash-protection'), { profile }));
    expect(execute()).toBe('fixed: fits, stopped; varying: fits, stopped\n');
  });

  test('a function without jump tables has no computed jump', () => {
    const hasTable = (flags) =>
      /_table\d/.test(readFileSync(join(folder, save(moduleOf('comdats.cpp', flags))), 'utf8'));
    expect([hasTable('-O1'), hasTable('-O1 -fno-jump-tables')]).toEqual([true, false]);
  });
});

test('without the red zone, a leaf keeps nothing below the stack pointer', () => {
  const isBelow = (words) => {
    const text = `function @f() ${words} {\n%p: ptr = reserve 8 align 8\nstore volatile %p, i64 1\nreturn\n}`;
    return /-\d+\(%rsp\)/.test(compile(parseModule({ file: 'a.pir', text }), { target: 'x86_64' }).assembly);
  };
  expect([isBelow(''), isBelow('no_red_zone')]).toEqual([true, false]);
});
