import { spawnSync } from 'node:child_process';
import { read } from '../import.test-support.js';

const ESCAPE = 'call void %p(ptr %a)';
const FIELD = (offset, use) => `%q = getelementptr i8, ptr %a, i64 ${offset}\n${use}`;

/** What is allocated, its use, and how near the canary it lies under `ssp` and under `sspstrong`. */
const CASES = [
  ['[8 x i8]', '', 3, 3],
  ['[7 x i8]', '', 0, 2],
  ['[2 x i32]', '', 0, 3],
  ['[4 x [8 x i8]]', '', 0, 3],
  ['{ [1 x i8], { i32, [9 x i8] } }', '', 3, 3],
  ['{ i64, [0 x i32] }', '', 0, 2],
  ['i32, i32 8', '', 3, 3],
  ['i32, i32 7', '', 0, 2],
  ['<16 x i8>', '', 0, 0],
  ['i64', ESCAPE, 0, 1],
  ['i64', 'store ptr %a, ptr %p', 0, 1],
  ['i64', 'store ptr %p, ptr %a', 0, 0],
  ['i64', '%q = ptrtoint ptr %a to i64', 0, 1],
  ['i64', 'call void @llvm.lifetime.start.p0(ptr %a)', 0, 0],
  ['i64', 'call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 %n, i1 false)', 0, 1],
  ['i64', FIELD(4, 'store i32 0, ptr %q'), 0, 0],
  ['i64', FIELD(5, '%v = load i32, ptr %q'), 0, 1],
  ['i64', FIELD(-1, ''), 0, 1],
  ['i64', FIELD('%n', ''), 0, 1],
  ['i64', '%v = cmpxchg ptr %a, ptr null, ptr %p seq_cst seq_cst', 0, 0],
];

const definition = (name, attributes, type, use) =>
  `define void @${name}(ptr %p, i64 %n) ${attributes} {\n%a = alloca ${type}\n${use}\nret void\n}\n`;

function protectionOf(attributes, type, use = '') {
  const [{ stackProtector, blocks }] = read(definition('f', attributes, type, use)).symbols;
  return [stackProtector === true, blocks[0].instructions[0].nearCanary ?? 0];
}

test.each(CASES)('alloca %s, used by `%s`', (type, use, plain, strong) => {
  expect(['', 'ssp', 'sspstrong', 'sspreq'].map((level) => protectionOf(level, type, use))).toEqual([
    [false, 0],
    [plain > 0, plain],
    [strong > 0, strong],
    [true, strong],
  ]);
});

test('llc guards the same functions', () => {
  const levels = ['ssp', 'sspstrong'];
  const input = CASES.flatMap(([type, use], index) =>
    levels.map((level) => definition(level + index, level, type, use)),
  );
  const { stdout } = spawnSync('llc-22', ['-O0', '-mtriple=x86_64-linux-gnu'], {
    input: input.join(''),
    encoding: 'utf8',
  });
  const functions = stdout.split('# -- End function').slice(0, -1);
  expect(functions.map((text) => text.includes('__stack_chk_fail'))).toEqual(
    CASES.flatMap(([, , plain, strong]) => [plain > 0, strong > 0]),
  );
});

test('the size of a buffer can be set, and one of variable size always counts', () => {
  expect(protectionOf('ssp "stack-protector-buffer-size"="4"', '[4 x i8]')).toEqual([true, 3]);
  expect(protectionOf('ssp', 'i8, i64 %n')[0]).toBe(true);
});
