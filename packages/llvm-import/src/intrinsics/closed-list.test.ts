/** Holds our lists against the target-independent intrinsics that LLVM's own headers name. */
import { readFileSync } from 'node:fs';
import { read } from '../import.test-support.js';
import { expanderOf, isDropped, markerNamed } from './intrinsics.js';

function intrinsicsOf(version: number): string[] {
  const table = readFileSync(`/usr/lib/llvm-${version}/include/llvm/IR/IntrinsicImpl.inc`, 'latin1');
  const names = [...table.matchAll(/^\s*"(llvm\.[\w.]+)(?:\\0)?"/gm)].map(([, name]) => name);
  // They come first, in alphabetical order, and those of AArch64 next.
  return names.slice(
    0,
    names.findIndex((name) => name.startsWith('llvm.aarch64.')),
  );
}

const NAMES = [...new Set([16, 19, 22].flatMap(intrinsicsOf))];
const isKnown = (name: string): boolean => isDropped(name) || (markerNamed(name) ?? expanderOf(name)) !== undefined;
const calling = (name: string): string => `define void @f() {\n  call void @${name}(metadata !0)\n  ret void\n}`;

test('each intrinsic that is neither expanded nor dropped is refused with its place and name', () => {
  const others = NAMES.filter((name) => !isKnown(name));
  expect(others).toEqual(expect.arrayContaining(['llvm.eh.dwarf.cfa', 'llvm.set.fpenv', 'llvm.xray.customevent']));
  for (const name of others) {
    expect(() => read(calling(name))).toThrow(/^a\.ll:2:13: .* not supported/);
    expect(() => read(calling(name))).toThrow(`@${name}`);
  }
});

test('only hints are dropped', () => {
  expect(
    NAMES.filter(isDropped)
      .map((name) => name.slice('llvm.'.length))
      .sort(),
  ).toEqual([
    ...['assume', 'dbg.addr', 'dbg.assign', 'dbg.declare', 'dbg.label', 'dbg.value', 'donothing'],
    ...['experimental.noalias.scope.decl', 'fake.use', 'invariant.end'],
    ...['pseudoprobe', 'sideeffect', 'va_end', 'var.annotation'],
  ]);
});

test.each(['llvm.lifetime.extend', 'llvm.assumed', 'llvm.prefetch.range.p0'])('%s is no hint that we know', (name) => {
  expect(() => read(calling(name))).toThrow(`@${name} is not supported`);
});

test('each constrained intrinsic is expanded', () => {
  const constrained = NAMES.filter((name) => name.includes('.constrained.'));
  expect(constrained).toContain('llvm.experimental.constrained.fcmps');
  expect(constrained.filter((name) => !isKnown(name))).toEqual([]);
});

test('a prefetch of data is kept, and one of instructions is dropped', () => {
  const calls = [1, 0].map((cache) => `call void @llvm.prefetch.p0(ptr %p, i32 1, i32 2, i32 ${cache})`);
  const [{ blocks }] = read(`define void @f(ptr %p) {\n${calls.join('\n')}\nret void\n}`).symbols;
  expect(blocks[0].instructions).toMatchObject([{ name: 'prefetch', arguments: [0, { value: 1n }, { value: 2n }] }]);
});
