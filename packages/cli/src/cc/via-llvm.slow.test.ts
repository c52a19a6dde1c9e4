import { spawnSync } from 'node:child_process';
import { sandbox, SUCCESS } from '../sandbox.test-support.js';
import { parseRequest } from './parse-request.js';

const LIBRARY = '__thread int calls;\nint zero = 0;\nint *counter(void) { calls++; return &zero; }\n';
const MAIN = 'int printf(const char *, ...), *counter(void);\nint main(void) { printf("%d\\n", ++*counter()); }\n';

test('a shared library and its program build, with debug information and a section for each function', () => {
  const { placement, run } = sandbox({ 'library.c': LIBRARY, 'main.c': MAIN });
  expect(placement('cc --via llvm -shared library.c -o libcount.so')).toMatchObject(SUCCESS);
  expect(placement('cc -c -gdwarf-4 -ffunction-sections -MD main.c --via=llvm')).toMatchObject(SUCCESS);
  expect(placement('cc --via llvm main.o -L. -lcount')).toMatchObject(SUCCESS);
  expect(run('./a.out', [], { env: { LD_LIBRARY_PATH: '.' } }).stdout).toBe('1\n');
  expect(run('readelf', ['-SW', '--debug-dump=info', 'main.o']).stdout).toMatch(/\.text\.main[^]*Version: +4/);
  expect(run('cat', ['main.d']).stdout).toBe('main.o: main.c\n');
});

/** Here our allocator and LLVM's have nothing to differ in, so the whole text must be clang's own. */
test.each([
  '-fPIC -fdata-sections -fno-zero-initialized-in-bss -fno-unique-section-names -fstack-size-section',
  '-fno-pic -masm=intel -fno-use-init-array -fno-ident -mcmodel=large',
  '--target=aarch64-linux-gnu -ffunction-sections -mbranch-protection=standard -fno-verbose-asm',
])('%s gives the text that clang gives', (line) => {
  const text = 'int zero = 0, *volatile seen;\n__attribute__((constructor)) void start(void) { seen = 0; }\n';
  const { placement, run } = sandbox({ 'a.c': text });
  const words = ['-O2', '-S', '-fno-addrsig', ...line.split(' '), 'a.c', '-o', '-'];
  const withoutComments = ({ stdout }) => stdout.replace(/\s*#.*/g, '');
  const expected = withoutComments(run('clang-22', words));
  expect(expected).toContain('start:');
  expect(withoutComments(placement(['cc', '--via', 'llvm', ...words], { env: { PLACEMENT_CLANG: 'clang-22' } }))).toBe(
    expected,
  );
});

test('llc knows each flag that an option becomes', () => {
  const listed = spawnSync('clang-22', ['--autocomplete=-'], { encoding: 'utf8' }).stdout.match(
    /^-[fgm]\S*[^=\s](?=\t)/gm,
  );
  const valued = ['-falign-loops=32', '-fbinutils-version=2.40', '-mtls-dialect=gnu2', '-mtls-size=24', '-Ihere'];
  const flags = [...listed, ...valued].flatMap((flag) => {
    try {
      return parseRequest(['--via', 'llvm', flag]).llcFlags;
    } catch {
      return [];
    }
  });
  expect(flags.length).toBeGreaterThan(20);
  expect(spawnSync('llc-22', [...flags, '-o', '/dev/null'], { input: '', encoding: 'utf8' })).toMatchObject(SUCCESS);
});

test.each([
  ['--via gcc a.c', 2, '--via takes llvm, not `gcc`'],
  ['--keep-going a.c', 2, 'it needs --via llvm'],
  ['--via llvm --profile O3 a.c', 2, "--profile is for Placement's own back end"],
  ['--via llvm -fglobal-isel a.c', 2, 'the option -fglobal-isel is not supported'],
  ['--via llvm -fsplit-machine-functions a.c', 2, 'the option -fsplit-machine-functions is not supported'],
  ['--via llvm -Wa,--defsym,x=1 -c a.c', 2, 'the option -Wa,--defsym,x=1 is not supported'],
  ['--via llvm -fstack-protector -c a.ll', 1, 'a.ll: -fstack-protector is not supported for IR'],
  ['--via llvm --target riscv64 -march=rv64g -c a.c', 1, 'a.c: its -march lacks a part of RV64GC'],
])('cc %s is refused', (words, status, message) => {
  const { placement } = sandbox({ 'a.c': MAIN, 'a.ll': 'declare void @f()\n' });
  expect(placement(`cc ${words}`)).toMatchObject({ status, stderr: expect.stringContaining(message) });
});
