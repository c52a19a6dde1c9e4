import { instructionsOf, linesOf } from '../compiled.test-support.js';

const spelt = (hole, operand) => {
  const lines = instructionsOf('(%a: i64, %d: f64)', `assembly volatile "use ${hole}" (in ${operand}); return`);
  return lines.find((line) => line.startsWith('use ')).slice(4);
};

test.each([
  ['{0}', '["r"] %a', 'x0'],
  ['{0}', '["w"] %d', 'v0'],
  ['{0:z}', '["w"] %d', 'z0'],
  ['{0:w}', '["k"] %a', 'wsp'],
  ['{0}', '["p"] %a', '[x0]'],
  ['{0:w}', '["i"] i32 0', 'wzr'],
  ['{0}', '["Y"] f64 0.0', '0'],
  ['{0}', '["K"] i32 -2', '4294967294'],
  ['{0}', '["i"] i32 -2', '-2'],
  ['{0:L}', '["S"] @f', ':lo12:f'],
])('%s of %s is spelt %s', (hole, operand, expected) => {
  expect(spelt(hole, operand)).toBe(expected);
});

test.each([
  ['{0}', '["Upa"] %a', /`Upa`/],
  ['{0}', '["{x31}"] %a', /`\{x31\}`/],
  ['{0}', '["I"] i64 4097', /`I` needs a constant/],
  ['{0}', '["J"] i64 1', /`J` needs a constant/],
  ['{0}', '["K"] i64 5', /`K` needs a constant/],
  ['{0}', '["L"] i64 0', /`L` needs a constant/],
  ['{0}', '["N"] i64 0x10002', /`N` needs a constant/],
  ['{0:d}', '["r"] %a', /the modifier `d`/],
  ['{0:w}', '["w"] %d', /the modifier `w`/],
])('%s of %s is refused by name, at its place', (hole, operand, reason) => {
  expect(() => spelt(hole, operand)).toThrow(reason);
  expect(() => spelt(hole, operand)).toThrow(/^test\.pir:2:1: /);
});

test('the assembler is told of the features, by its own names for them', () => {
  const lines = linesOf('function @f() features ["v8.1a", "v8.2a", "rdm"] {\nassembly volatile "use" ()\nreturn\n}');
  expect(lines.filter((line) => line.startsWith('.arch'))).toEqual(['.arch armv8.2-a', '.arch_extension rdma']);
});

test('x29 may not be taken from a frame that is reached from it', () => {
  const statements = '%p = alloca %n; assembly volatile "" () clobbers ["fp"]; return %p';
  expect(() => instructionsOf('(%n: i64) -> ptr', statements)).toThrow(/changes `x29` is not supported/);
});
