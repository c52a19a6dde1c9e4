/** LLVM keeps no list of its string attributes, module flags and the like, so this asks clang what it writes. */
import { importLlvm } from '@placement/llvm-import';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CORPUS = join(__dirname, '../../corpus');
const CASES = readdirSync(join(CORPUS, 'cases')).filter((name) => name.endsWith('.c'));

// With `--coverage`, clang leaves a file of notes where it runs.
const scratch = mkdtempSync(join(tmpdir(), 'placement-attributes-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const SAMPLE = `
#pragma clang section bss="b" data="d" rodata="r" relro="l" text="t"
int counter; __thread int depth; extern int use(char *, ...);
__attribute__((error("no"))) void never(void); __attribute__((warning("rather not"))) void seldom(void);
__attribute__((malloc, alloc_size(1), returns_nonnull)) void *take(long);
__attribute__((cold, used, retain, noinline)) int work(int n) {
  char room[64]; seldom(); if (n > 9) never(); if (n < 0) __builtin_trap(); return use(room, take(n), counter + n, depth);
}
#ifdef __x86_64__
__attribute__((no_caller_saved_registers, target("general-regs-only"))) void quiet(void) {}
__attribute__((force_align_arg_pointer)) void entered(void) {}
#endif`;

/** Options that go together share a line, since each line is a run of clang. */
const OPTIONS = {
  both: [
    '-O0 -g',
    '-O2 -g -fPIC -fno-semantic-interposition -fno-plt -ftls-model=initial-exec -ffast-math -fno-jump-tables',
    '-Oz -ffreestanding -fno-builtin-memcpy -fno-omit-frame-pointer -mno-red-zone -fopenmp -frecord-command-line -flto',
    '-O1 -fstack-protector-strong -fstack-clash-protection -mstackrealign -fzero-call-used-regs=all-gpr -pg',
    '-O1 -mgeneral-regs-only -fpatchable-function-entry=5,2 -finstrument-functions-after-inlining -ftrap-function=stop',
    '-O1 -fsanitize=address,undefined -fprofile-instr-generate -fno-optimize-sibling-calls -frounding-math -fexceptions',
    '-O1 -fsanitize=thread,kcfi --coverage -fxray-instrument -fsplit-stack -mspeculative-load-hardening -mharden-sls=all',
  ],
  x86_64: [
    '-O1 -fstack-protector -mstack-protector-guard=tls -mstack-protector-guard-reg=gs -mstack-alignment=32',
    '-O1 -fcf-protection -mretpoline -mfunction-return=thunk-extern -march=x86-64-v4',
    '-mcmodel=large -pg -mfentry',
  ],
  aarch64: [
    '-O1 -mbranch-protection=standard -ffixed-x18 -mstrict-align -march=armv9-a',
    '-mbranch-protection=none',
    '-mbranch-protection=pac-ret+leaf+b-key -mstack-protector-guard=global',
  ],
};

/** A module for each attribute, feature, flag, list and metadata kind of the text, which holds that alone. */
function probesOf(text: string): string[] {
  const all = (pattern: RegExp, within = text) => Array.from(within.matchAll(pattern), (match) => match[1]);
  const definition = (rest: string) => `define void @f() ${rest} {\n  ret void\n}`;
  const attributes = all(/("[^"]*"(?:="[^"]*")?|\w+(?:\([^)]*\)|=\d+)?)/g, all(/^attributes #\d+ = (.*)/gm).join(' '));
  const features = all(/"target-features"="([^"]*)"/g).flatMap((list) => list.split(','));
  const flags = all(/(!\d+)/g, all(/^!llvm\.module\.flags = (.*)/gm).join());
  return [
    ...attributes.map((attribute) => `${definition('#0')}\nattributes #0 = { ${attribute} }`),
    ...features.map((feature) => definition(`"target-features"="${feature}"`)),
    ...flags.map((node) => `!llvm.module.flags = !{!0}\n!0 = ${all(new RegExp(`^${node} = (.*)`, 'gm'))[0]}`),
    ...all(/^(![a-z][\w.-]*) = /gm).map((name) => `${name} = !{}`),
    ...all(/ (![A-Za-z][\w.]*) !\d/g).map((kind) => `declare ${kind} !0 void @f()`),
    ...all(/^(target datalayout.*)/gm),
  ];
}

function faultOf(text: string): string[] {
  try {
    importLlvm({ file: 'probe.ll', text });
    return [];
  } catch (error) {
    const isListed = / is not supported: (?!it is unknown)/.test(String(error));
    return isListed ? [] : [String(error)];
  }
}

test('a probe shows up an attribute that is in no list', () => {
  expect(probesOf('attributes #0 = { ssp "novel"="1" nounwind }').flatMap(faultOf)).toEqual([
    expect.stringContaining('`novel`'),
  ]);
});

describe.each([16, 19, 22])('clang %i', (release) => {
  test.each(['x86_64', 'aarch64'] as const)('all that it writes for %s is in a list', (target) => {
    const emit = (...words: string[]): string => {
      const common = [`--target=${target}-linux-gnu`, '-w', '-S', '-emit-llvm', '-o', '-'];
      const { status, stdout, stderr } = spawnSync(`clang-${release}`, [...common, ...words], {
        cwd: scratch,
        input: SAMPLE,
        encoding: 'utf8',
        maxBuffer: 2 ** 28,
      });
      expect({ words, status, stderr }).toEqual({ words, status: 0, stderr: '' });
      return stdout;
    };
    const texts = [
      ...[...OPTIONS.both, ...OPTIONS[target]].map((line) => emit(...line.split(' '), '-x', 'c', '-')),
      emit('-O2', '-std=c++17', join(CORPUS, 'unwinding/foreign.cpp')),
      // What a function has of string attributes is settled before the optimiser runs.
      ...CASES.map((name) => emit('-O2', '-Xclang', '-disable-llvm-passes', join(CORPUS, 'cases', name))),
    ];
    const probes = [...new Set(texts.flatMap(probesOf))];
    expect(probes.length).toBeGreaterThan(100);
    expect(probes.flatMap(faultOf)).toEqual([]);
  });
});
