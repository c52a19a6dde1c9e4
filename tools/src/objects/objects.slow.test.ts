import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, compileToObject, NeedsAssemblerError, withSections } from '@placement/compiler';
import { parseModule } from '@placement/ir';
import { faultOfObject } from '../corpus/object-trial.js';
import { faultOfFile } from '../corpus/trial.js';
import { inScratchDirectory } from '../system/cache.js';
import { run } from '../system/commands.js';
import { TARGETS } from '../system/toolchain.js';
import { differenceOf } from './compare-objects.js';
import { readSections, readSymbols } from './read-elf.js';

const EVERYTHING = readFileSync(join(__dirname, 'everything.pir'), 'utf8');
const read = (text) => parseModule({ file: 'test.pir', text });

/** It is linked and run only if it has something to print. */
function faultOf(module, options, expected?: string) {
  const subject = { input: '', linkWith: ['-lstdc++'], expected };
  return faultOfObject(
    compileToObject(module, options).bytes,
    compile(module, options).assembly,
    options.target,
    (object, linker) => (expected === undefined ? undefined : faultOfFile(object, subject, options.target, linker)),
  );
}

describe.each(TARGETS)('on %s', (target) => {
  const protections =
    target === 'aarch64' ? 'mark_branch_targets\nsigned_returns' : 'mark_branch_targets\nshadow_stack';

  test('one of each thing is as GNU as makes it, and runs under both linkers', () => {
    expect(faultOf(read(EVERYTHING), { target, debugInfo: true }, '42 7 3 5 1\n')).toBeUndefined();
  });

  test.each([
    ['shared', 'O2'],
    ['shared\nno_plt', 'checked'],
    [protections, 'release'],
  ])('so it is with %j, under %s', (lines, profile) => {
    expect(faultOf(read(`${lines}\n${EVERYTHING}`), { target, profile })).toBeUndefined();
  });

  test('it disassembles alike, with data among its code and with its source lines', () => {
    const options = { target, debugInfo: true };
    const [ours, theirs] = inScratchDirectory((directory) => {
      writeFileSync(join(directory, 'ours.o'), compileToObject(read(EVERYTHING), options).bytes);
      writeFileSync(join(directory, 'code.s'), compile(read(EVERYTHING), options).assembly);
      run([`${target}-linux-gnu-as`, 'code.s', '-o', 'theirs.o'], { directory });
      const dump = [`${target}-linux-gnu-objdump`, '--disassemble', '--reloc', '--line-numbers'] as const;
      return ['ours.o', 'theirs.o'].map((file) =>
        run([...dump, file], { directory })
          .split('Disassembly of')
          .slice(1)
          .map((part) => part.trim())
          .sort(),
      );
    });
    expect(ours.join('')).toMatch(/test\.pir:\d+\n[^]*\tret/);
    expect(ours).toEqual(theirs);
  });

  test('so it is with a section for each definition', () => {
    const module = withSections(read(EVERYTHING), { forEachFunction: true, forEachDatum: true });
    expect(faultOf(module, { target, debugInfo: true })).toBeUndefined();
  });

  test('so it is where jumps are at the edge of their reach, and each that grows pushes others', () => {
    const functions = Array.from({ length: 40 }, (_, count) => {
      const work = (length) => '  store volatile %p, i8 1\n'.repeat(length);
      return `function @f${count}(%p: ptr, %q: ptr) {
  jump top\ntop:\n  %a: i8 = load volatile %p\n  %stop = eq %a, 0\n  branch %stop, done, first
first:\n${work(count)}  %b: i8 = load volatile %q\n  %again = eq %b, 0\n  branch %again, top, second
second:\n${work((count * 7) % 41)}  %c: i8 = load volatile %q\n  %more = eq %c, 0\n  branch %more, first, done
done:\n  call tail @f${(count + 1) % 40}(%q, %p)\n  return\n}`;
    });
    expect(faultOf(read(functions.join('\n')), { target, profile: 'O2' })).toBeUndefined();
  });
});

test('signed return addresses are in the unwind table as GNU as puts them', () => {
  const signing = (name, words) => `function @${name}() sign_return always ${words} {\n call @abort()\n return\n}\n`;
  expect(
    faultOf(read(signing('a', '') + signing('b', 'second_key') + signing('c', '')), { target: 'aarch64' }),
  ).toBeUndefined();
});

test('an object may have more sections than two bytes can count', () => {
  const data = Array.from(
    { length: 66_000 },
    (_, index) => `data @d${index} section ".data.${index}" = i32 ${index}\n`,
  );
  const main = 'function @main() -> i32 {\n %x: i32 = load @d65999\n call @printf("%d", %x)\n return 0\n}';
  const { bytes } = compileToObject(read(`${data.join('')}data @last section ".data.last" = @d65998\n${main}`));
  inScratchDirectory((directory) => {
    const object = join(directory, 'many.o');
    writeFileSync(object, bytes);
    expect(run(['llvm-readelf-19', '--file-header', object])).toMatch(/Number of section headers: +0 \(660\d\d\)/);
    expect(faultOfFile(object, { input: '', expected: '65999' }, 'x86_64', 'lld')).toBeUndefined();
  });
});

test('zeros of any size take no room', () => {
  const { bytes } = compileToObject(read(`data @a = zeros ${2 ** 40}\ndata @b = zeros 8`));
  const sections = readSections(Buffer.from(bytes));
  expect(bytes.length).toBeLessThan(1000);
  expect(sections.find(({ name }) => name === '.bss').size).toBe(2 ** 40 + 8);
  expect(readSymbols(sections).find(({ name }) => name === 'b').value).toBe(2 ** 40);
});

test.each([
  ['assembly "nop"', 'test.pir:1:1: this module has assembly of its own, or an `ifunc`'],
  [
    'function @f() {\n assembly "nop" ()\n return\n}',
    'test.pir:2:2: `f` has inline assembly (`nop`), or an intrinsic that stands for it',
  ],
  [`data @a = i8 1, zeros ${2 ** 32}`, 'test.pir:1:1: the section ".data" holds more than 4 GiB'],
])('%j needs an assembler', (text, message) => {
  expect(() => compileToObject(read(text))).toThrow(NeedsAssemblerError);
  expect(() => compileToObject(read(text))).toThrow(`${message}, so its object needs an assembler`);
});

test('a distance that is too long for its field is refused', () => {
  const text = `data @a = zeros ${2 ** 33}\ndata @b = zeros 1\nconstant @c = distance i32 from @a to @b`;
  expect(() => compileToObject(read(text))).toThrow('test.pir:1:1: the distance to `b` does not fit in 4 bytes');
});

test.each([
  ['return 7', 'return 8', /^\.text\.mixed.* holds 08/],
  ['@greeting + 1', '@greeting + 2', /only ours has: .*relocation/],
  ['hidden data', 'protected data', /only ours has: symbol -1 .*visibility 3/],
  ['group "seven"', 'comdat "seven"', /in comdat seven/],
  [' retained', '', /only ours has: a "b", c \(3\)/],
  ['  store @count', '\n  store @count', /^\.debug_/],
])('the comparison sees %j become %j', (before, after, message) => {
  const objectOf = (text) => Buffer.from(compileToObject(read(text), { debugInfo: after.startsWith('\n') }).bytes);
  expect(differenceOf(objectOf(EVERYTHING.replace(before, after)), objectOf(EVERYTHING))).toMatch(message);
});
