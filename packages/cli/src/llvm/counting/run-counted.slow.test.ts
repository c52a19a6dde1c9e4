import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { sandbox, SUCCESS } from '../../sandbox.test-support.js';
import { Llc } from '../llc.js';
import { DIALECTS } from '../../lab/running/dialects.js';
import { runCounted } from './run-counted.js';
import { readCode, tallyFunctions } from './stretches.js';

const cases = Array.from(
  { length: 12 },
  (_, n) => `case ${n}: if (x & ${4 << n}) note(${n}); x = x * ${n + 3} + 1; break;`,
);
/** A jump table, flags that outlive a jump, the red zone, a call that returns twice, and two that never do. */
const PROGRAM = `#include <setjmp.h>
#include <stdio.h>
#include <unistd.h>
#define APART __attribute__((noinline))
jmp_buf start;
volatile unsigned notes;
APART void note(unsigned n) { notes += n; if (notes % 7 == 3) longjmp(start, 1); }
APART unsigned choose(unsigned x) { switch (x % 13) { ${cases.join('\n')} } return x; }
APART int order(long a, long b) { volatile long kept[4] = {a, b}; if (a < b) kept[2] = 1; else if (a > b) kept[3] = notes; return kept[0] + kept[2] + kept[3]; }
APART void leave(unsigned sum) { printf("%u %u\\n", sum, notes); fflush(stdout); _exit(3); }
int main(void) {
  static volatile unsigned turn, sum;
  setjmp(start);
  while (++turn < 300) { unsigned chosen = choose(turn * 2654435761u); sum += chosen + order(turn % 5, 2); }
  leave(sum);
}
`;
const llc = new Llc(undefined);

function count(assembly, target) {
  const code = readCode(Buffer.from(assembly), DIALECTS[target]);
  const run = runCounted(llc, code, target, 'cc');
  return { ...run, tallies: tallyFunctions(code, (index) => run.counts[index]) };
}

function assemblyOf(text, target = 'x86_64') {
  const words = [`--target=${target}-linux-gnu`, '-O2', '-S', 'a.c', '-o', '-'];
  // Padding runs, but is no allocator's doing.
  return sandbox({ 'a.c': text })
    .run('clang-22', words)
    .stdout.replace(/^\t\.p2align\t4\b.*\n/gm, '');
}

test.each(['x86_64', 'aarch64', 'riscv64'])(
  "on %s the counts are those of qemu's trace of the plain code",
  (target) => {
    const assembly = assemblyOf(PROGRAM, target);
    const { run, read } = sandbox({ 'a.s': assembly });
    expect(run('clang-22', [`--target=${target}-linux-gnu`, '-c', 'a.s'])).toMatchObject(SUCCESS);
    expect(run(`${target}-linux-gnu-gcc`, ['-static', 'a.o'])).toMatchObject(SUCCESS);
    const plain = run(`qemu-${target}`, ['-singlestep', '-d', 'exec,nochain', '-D', 'trace', './a.out']);
    const traced = read('trace').match(/\S*$/gm);

    const { status, outputSha256, tallies } = count(assembly, target);
    expect([status, outputSha256]).toEqual([3, createHash('sha256').update(plain.stdout).digest('hex')]);
    for (const name of ['note', 'choose', 'order', 'leave', 'main'])
      expect([name, tallies.get(name).instructions]).toEqual([name, traced.filter((each) => each === name).length]);
  },
);

test.each([
  ['a thread', 'pthread_t thread; pthread_create(&thread, 0, idle, 0); pthread_join(thread, 0);'],
  ['a fork', 'if (fork() == 0) _exit(0);'],
])('a program with %s gets no counts', (_, body) => {
  const text = `#include <pthread.h>\n#include <unistd.h>\nvoid *idle(void *p) { return p; }\nint main() { ${body} }`;
  expect(() => count(assemblyOf(text), 'x86_64')).toThrow('its counts would not be exact');
});

test('cached counts are not taken for those of a run whose input has changed', () => {
  const text = '#include <stdio.h>\nint main(int count, char **words) { return getc(fopen(words[1], "r")); }';
  const code = readCode(Buffer.from(assemblyOf(text)), DIALECTS.x86_64);
  const { path } = sandbox();
  const statusWith = (input) => {
    writeFileSync(path('input'), input);
    return runCounted(new Llc(path('kept')), code, 'x86_64', 'cc', [path('input')]).status;
  };
  expect(['A', 'B'].map(statusWith)).toEqual([65, 66]);
});
