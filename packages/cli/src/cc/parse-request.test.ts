import { parseRequest } from './parse-request.js';

const parse = (line: string) => parseRequest(line.split(' '));

test('joined and separate values mean the same', () => {
  const separate = parse('-o a.o -x c -l m -L lib -MF a.d -MT t --target x86_64-pc-linux-gnu --profile O2 a');
  expect(parse('-oa.o -xc -lm -Llib -MFa.d -MTt --target=x86_64 --profile=O2 a')).toEqual(separate);
  expect(separate).toMatchObject({ output: 'a.o', target: 'x86_64', profile: 'O2' });
});

test("a flag's value is never taken for an input", () => {
  const flags = '-include a.h -isystem inc -I dir -D x.c -U y -Xclang x.h --param a=1';
  expect(parse(flags)).toMatchObject({ stage: 'link', linkLine: [], clangFlags: flags.split(' ') });
});

test('files and linker flags keep their order, and -x holds until -x none', () => {
  expect(parse('-Wl,--start-group a.a -lb -x c c.txt -x none -pthread d.S -std=c11 -undef -static').linkLine).toEqual([
    ...['-Wl,--start-group', { file: 'a.a', language: 'object' }, '-l', 'b', { file: 'c.txt', language: 'c' }],
    ...['-pthread', { file: 'd.S', language: 'assembler-with-cpp' }, '-static'],
  ]);
});

test.each([
  ['-g', 'release', undefined],
  ['-O2 -O0', 'debug', '-O0'],
  ['-O0 --allocator greedy', 'release', '-O0'],
  ['-O', 'release', undefined],
  ['-Os', 'release', '-Os'],
  ['-O0 -O2', 'O2', undefined],
  ['-O3 -flto', 'O3', undefined],
  ['--profile release -O3', 'release', undefined],
])('%s chooses %s', (line, profile, level) => {
  const request = parse(line);
  expect([request.profile, request.clangLevel, request.clangFlags]).toEqual([profile, level, []]);
});

test.each([
  ['cc', 'a.c', 'c', 'cc'],
  ['cc', 'a.o', 'object', 'cc'],
  ['cc', 'a.C', 'c++', 'c++'],
  ['cc', 'A.CPP', 'c++', 'c++'],
  ['cc', '-x c++ a', 'c++', 'c++'],
  ['c++', 'a.c', 'c++', 'c++'],
  ['c++', '-x c a.c', 'c', 'c++'],
  ['c++', 'a.o', 'object', 'c++'],
])('to %s, %s is %s, and is linked by %s', (driver, line, language, linkDriver) => {
  expect(parseRequest(line.split(' '), driver)).toMatchObject({ linkLine: [{ language }], linkDriver });
});

test('the earliest stage wins', () => {
  expect(['-c -S', '-S -c', '-E -c', '-c -MM', '-c -MD'].map((line) => parse(line).stage)).toEqual([
    ...['assembly', 'assembly', 'preprocess', 'preprocess', 'object'],
  ]);
});

test.each([
  ['a.c -o', '-o needs a value'],
  ['-m32', 'the option -m32 is not supported'],
  ['-x objective-c a', 'the language `objective-c` is not supported'],
  ['a.mm', 'a.mm: the language of .mm files is not supported'],
  ['A.F90', 'A.F90: the language of .F90 files is not supported'],
  ['--target=x86_64-apple-darwin', 'there is no target'],
])('%s is refused', (line, message) => {
  expect(() => parse(line)).toThrow(message);
});

test.each(['--allocator greedy', '--weights w.ts', '--split chow'])(
  '-O0 with %s takes a profile that allocates',
  (option) => {
    expect(parse(`-O0 ${option}`).profile).toBe('release');
  },
);
