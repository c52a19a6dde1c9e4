import { compile, PROFILES } from '@placement/compiler';
import { parseModule } from '@placement/ir';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { riscv64 } from './target.js';

const CONFIGURATIONS = [...Object.keys(PROFILES).map((profile) => ({ profile })), { allocator: 'contrarian' }];

const directory = mkdtempSync(join(tmpdir(), 'riscv64-'));
afterAll(() => rmSync(directory, { recursive: true }));

const read = (path) => readFileSync(join(__dirname, path), 'utf8');
const compiled = (text, options) => compile(parseModule({ file: 'a.pir', text }), { ...options, target: riscv64 });

function outputOf({ assembly }) {
  const program = join(directory, 'program');
  const words = ['-Wa,--fatal-warnings', '-x', 'assembler', '-', '-o', program];
  execFileSync('riscv64-linux-gnu-gcc', words, { input: assembly });
  return execFileSync('qemu-riscv64', ['-L', '/usr/riscv64-linux-gnu', program], { encoding: 'utf8', timeout: 60_000 });
}

test.each(CONFIGURATIONS)('a loop and a call run under qemu, with %j', (options) => {
  expect(outputOf(compiled(read('squares.pir'), options))).toBe('total 332833500, mean 332833, last 998001\n');
});

test.each(CONFIGURATIONS)('more values than registers survive a call, and reach another, with %j', (options) => {
  const numbers = Array.from({ length: 30 }, (_, index) => index);
  const compilation = compiled(
    `declare @atoi(ptr) -> i32
    function @main() -> i32 {
      ${numbers.map((number) => `%v${number} = call @atoi("${-number}")`).join('\n')}
      call @printf("${numbers.map(() => '%d').join(' ')}", ${numbers.map((number) => `%v${number}`).join(', ')})
      return 0
    }`,
    options,
  );
  expect(compilation.statistics.functions[0].spills).toBeGreaterThan(0);
  expect(outputOf(compilation)).toBe(numbers.map((number) => -number).join(' '));
});

test.each(['collatz', 'phi_swap', 'sieve', 'three_paths', 'unusual_widths', 'vector_lanes'])(
  'the corpus program %s runs',
  (name) => {
    const path = `../../../corpus/programs/${name}`;
    expect(outputOf(compiled(read(`${path}.pir`), {}))).toBe(read(`${path}.expected`));
  },
);

test.each([
  ['sign_return always', '', '1:1: riscv64 does not support `signReturn`'],
  ['reserved_registers ["s1"]', '', '1:1: riscv64 does not support `reservedRegisters`'],
  ['mark_branch_targets', '', '1:1: riscv64 does not support `markBranchTargets`'],
  ['preserve_most', '', '1:1: riscv64 lacks the calling convention `preserve_most`'],
  ['', 'assembly volatile "nop"', '2:1: riscv64 takes no inline assembly'],
  ['personality @p', 'invoke @g() to on unwind pad\npad:\nlanding_pad cleanup\non:', '2:1: riscv64 has no exceptions'],
])('shared code refuses what the description lacks: %s %j', (header, body, message) => {
  expect(() => compiled(`function @f() ${header} {\n${body}\nreturn\n}`, {})).toThrow(`a.pir:${message}`);
});

test('a frame of many pages is probed', () => {
  const compilation = compiled(
    `function @main() -> i32 {
      %text = reserve 100000
      call @sprintf(%text, "%d", i32 7)
      call @puts(%text)
      return 0
    }`,
    {},
  );
  expect(compilation.assembly).toContain('lb zero, 0(sp)');
  expect(outputOf(compilation)).toBe('7\n');
});

test.each([
  ['%x: f64 = load %p\n%y = fadd %x, %x\nstore %p, %y', 'a.pir:4:1', 'the type f64'],
  ['%x: i64 = load acquire %p', 'a.pir:2:1', 'an atomic access'],
  ['fence seq_cst', 'a.pir:2:1', '`fence`'],
  ['%x = frame_address\nstore %p, %x', 'a.pir:2:1', '`frame_address`'],
])('%j is refused by name', (body, place, what) => {
  expect(() => compiled(`function @f(%p: ptr) {\n${body}\nreturn\n}`, {})).toThrow(
    `${place}: the riscv64 example does not support ${what}`,
  );
});
