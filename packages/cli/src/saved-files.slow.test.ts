import { sandbox, SUCCESS } from './sandbox.test-support.js';

const PIR = `constant @"café" = "é ✓"
function @main() -> i32 {
  %größe: i32 = call @puts(@"café") // prints
  return %größe
}
`;
const LL = `@"café" = constant [3 x i8] c"\\C3\\A9\\00"
declare i32 @puts(ptr)
define i32 @main() {
  %"größe" = call i32 @puts(ptr @"café") ; prints
  ret i32 %"größe"
}
`;
const PROBLEM = `machine tiny { class int(r0, r1) }
function café {
  %größe = load # loads
  return %größe:r1
}
`;

/** All at once: a byte-order mark, CRLF, tabs, blank lines, blanks at the ends of lines, and no final newline. */
function asSaved(text) {
  return `\uFEFF\r\n${text.trimEnd().replace(/^ +/gm, '\t').replaceAll(' = ', '\t=\t').replaceAll('\n', ' \r\n\t\r\n')}`;
}

function expectSameResult(name, text, wordsFor, others = {}) {
  const saved = `Mes données/${name}`;
  const box = sandbox({ [name]: text, [saved]: asSaved(text), ...others });
  const clean = box.placement(wordsFor(name));
  expect(clean).toMatchObject({ ...SUCCESS, stdout: expect.stringContaining('café') });
  const result = box.placement(wordsFor(saved));
  expect({ ...result, stdout: result.stdout.replaceAll(saved, name) }).toEqual(clean);
}

test.each([
  ['a.pir', PIR],
  ['a.ll', LL],
])('%s compiles the same however it was saved', (name, text) => {
  expectSameResult(name, text, (file) => ['compile', file, '-o', '-']);
});

test('a .problem file and a Placement in JSON give the same however they were saved', () => {
  expectSameResult('a.problem', PROBLEM, (file) => ['allocate', file]);
  const others = { 'a.problem': PROBLEM };
  const json = JSON.stringify(JSON.parse(sandbox(others).placement('allocate a.problem --json').stdout), null, 2);
  expectSameResult('a.json', json, (file) => ['verify', 'a.problem', file], others);
});

describe.each(['x86_64', 'aarch64'])('for %s', (target) => {
  const NAMES = [
    'a b',
    'a;.error',
    'a#b',
    '/*',
    '//',
    'a,b',
    'a:',
    '1f',
    '$1',
    'a%rax',
    'x0',
    'sp',
    'a+1',
    '(a)',
    "it's",
    '{é}',
  ];

  test('odd names of symbols stay text in the assembly', () => {
    const definitions = NAMES.map(
      (name) => `data @"${name}" = i32 1
        function @"${name}()"() -> i32 {
          %x: i32 = load @"${name}"
          return %x
        }`,
    );
    const calls = NAMES.map((name, n) => `%r${n}: i32 = call @"${name}()"()\n%sum = add %sum, %r${n}`);
    const main = `function @main() -> i32 {\nvar %sum: i32\n%sum = copy 0\n${calls.join('\n')}\nreturn %sum\n}`;
    const box = sandbox({ 'a.pir': `${definitions.join('\n')}\n${main}` });
    expect(box.placement(`run a.pir --target ${target}`)).toMatchObject({ status: NAMES.length, stderr: '' });
  });

  test.each(['%rax', '_GLOBAL_OFFSET_TABLE_'])('%s is renamed if internal, and otherwise refused', (name) => {
    const text = `data @"${name}" = i32 42\nfunction @main() -> i32 {\n%x: i32 = load @"${name}"\nreturn %x\n}`;
    const box = sandbox({ 'internal.pir': `internal ${text}`, 'a.pir': text });
    expect(box.placement(`run internal.pir --target ${target}`)).toMatchObject({ status: 42, stderr: '' });
    expect(box.placement(`run a.pir --target ${target}`).stderr).toMatch(/^a.pir:1:1: the assembler can't spell/);
  });

  test("a file's odd name stays text in the assembly, with debug information too", () => {
    const file = 'é "a"\n.error "x" \\ ;#.c';
    const box = sandbox({ [file]: 'int main(void) { return 42; }' });
    expect(box.placement(['run', '-g', '--target', target, file])).toMatchObject({ status: 42, stderr: '' });
  });
});
