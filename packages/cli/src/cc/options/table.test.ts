import { spawnSync } from 'node:child_process';
import { parseRequest } from '../parse-request.js';

const parse = (line: string) => parseRequest(line.split(' '));

test.each([
  ['--shared --static --pedantic --ansi --pipe', '-shared -static -pedantic -ansi -pipe'],
  [
    '-uentry -znow -Tscript -Btools -Iinc -isysteminc -includea.h',
    '-u entry -z now -T script -B tools -I inc -isystem inc -include a.h',
  ],
  ['--output=a --define-macro X=1 --include-directory=inc --language c', '-o a -DX=1 -Iinc -xc'],
  ['--std c11 --rtlib=libgcc --sysroot=/root --param=a=1', '-std=c11 -rtlib=libgcc --sysroot /root --param a=1'],
  [
    '--for-linker=-s --force-link entry --entry=start --no-undefined',
    '-Xlinker -s -u entry -e start -Wl,--no-undefined',
  ],
  ['--compile --optimize=3 --debug --warn-all --write-dependencies', '-c -O3 -g -Wall -MD'],
  ['-Wp,-DX,-MMD,a.d,-MT,goal', '-Xpreprocessor -DX -MMD -MF a.d -MT goal'],
])('`%s` is `%s`', (line, usual) => {
  expect(parse(line)).toEqual(parse(usual));
});

test.each([
  ['-fno-strict-aliasing', ['clangFlags']],
  ['-undef', ['clangFlags']],
  ['-I inc', ['clangFlags', 'assemblySourceFlags']],
  ['-Wa,--noexecstack', ['assemblerFlags']],
  ['-gz', ['assemblerFlags', 'linkLine']],
  ['-B tools', ['clangFlags', 'assemblerFlags', 'linkLine']],
  ['-Ttext=0x1000', ['linkLine']],
  ['-unwindlib=libgcc', ['clangFlags', 'linkLine']],
  ['-fsanitize-trap=all', ['clangFlags', 'linkLine']],
  ['-masm=intel', ['clangFlags']],
  ['-flto=thin', []],
])('%s goes to %j', (line, lists) => {
  const request = parse(line);
  for (const list of ['clangFlags', 'assemblerFlags', 'assemblySourceFlags', 'linkLine'])
    expect([list, request[list]]).toEqual([list, lists.includes(list) ? line.split(' ') : []]);
});

test.each([
  ...[
    '-mllvm=-x86-asm-syntax=intel',
    '-fstack-usage',
    '-femulated-tls',
    '-fno-use-init-array',
    '-gsplit-dwarf',
    '-ftrap-function=stop',
    '-pg',
  ],
  ...['-fbasic-block-sections=all', '-save-temps', '-specs=x', '-fstack-check', '-fno-such-option', '-MJ'],
  ...['-umbrella', '-object', '-Xclang -mllvm', '-Xclang -ffunction-sections', '-Xpreprocessor -femulated-tls'],
])('%s is refused by name', (line) => {
  expect(() => parse(line)).toThrow(`the option ${line} is not supported`);
});

test('-mllvm is refused, but for --via llvm, where both halves of LLVM get it', () => {
  expect(() => parse('-mllvm -enable-misched=0')).toThrow('the option -mllvm is not supported');
  expect(parse('-mllvm -enable-misched=0 --via llvm')).toMatchObject({
    clangFlags: ['-mllvm', '-enable-misched=0'],
    llcFlags: ['-enable-misched=0'],
  });
});

/** What the driver hands to the inner command, and what it says, for these flags. */
function plan(flags: readonly string[]): string {
  return spawnSync('clang-22', ['-###', '-c', '-xc', '/dev/null', ...flags], { encoding: 'utf8' }).stderr;
}

test("none of clang's own switches that we hand to it sets up the code generator", () => {
  const listed = spawnSync('clang-22', ['--autocomplete=-f'], { encoding: 'utf8' }).stdout.match(/^-\S*[^=\s](?=\t)/gm);
  const handedOn = listed.filter((flag) => {
    try {
      return parseRequest([flag]).clangFlags.includes(flag);
    } catch {
      return false;
    }
  });
  expect(handedOn.length).toBeGreaterThan(200);
  // Matrices are lowered by the optimiser, which runs before the IR is printed.
  const generators =
    /"-(mllvm(?!" "-enable-matrix)|f(function|data)-sections|femulated-tls|fno-use-init-array|fno-zero-init\S+|split-dwarf\S*|fstack-size-section|stack-usage-file|fsplit-machine-functions)"/;
  expect(plan(['-femulated-tls'])).toMatch(generators);
  // Of a switch and its opposite only the later would count, and an error would leave no plan.
  const usable = handedOn.filter((flag) => !/^-f(fixed-x|call-saved|.*profile|coverage|.*module)/.test(flag));
  for (const isOff of [false, true]) {
    const planned = plan(usable.filter((flag) => flag.startsWith('-fno-') === isOff));
    expect(planned).toContain('"-cc1"');
    expect(planned).not.toMatch(generators);
  }
});
