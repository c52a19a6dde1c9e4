import { sandbox, SUCCESS } from '../../sandbox.test-support.js';
import { runWithCounters } from './run-with-counters.js';

const names = Array.from({ length: 36 }, (_, n) => `v${n}`);
const cases = names
  .slice(0, 8)
  .map((name, n) => `case ${n}: ${name} += note(v${n + 9}); if (v${n + 3} & 4) v${n + 20} ^= i; break;`);
/** `crowd` has a jump table, critical edges and calls that don't always return. Its frame holds slots alone. */
const PROGRAM = `#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#define APART __attribute__((noinline))
jmp_buf start;
volatile unsigned long notes, rounds;
APART unsigned long note(unsigned long n) { if (++notes % 97 == 0) longjmp(start, 1); return n >> 3; }
APART void crowd(void) {
  unsigned long ${names.map((name, n) => `${name} = notes + ${n}`).join(', ')};
  for (unsigned long i = 0; ; i++) {
    switch ((v0 + i) % 11) { ${cases.join('\n')} }
    ${names.map((name, n) => `${name} += v${(n + 1) % 36} ^ i;`).join(' ')}
    if (++rounds == 1000) printf("%lu\\n", v35), exit(3);
  }
}
int main(void) { setjmp(start); crowd(); }
`;

/** The slots that a finished instruction writes and reads. */
const ACCESSES = {
  x86_64(line) {
    if (!line.includes('(%rsp)')) return [0, 0];
    if (!line.endsWith('(%rsp)') || /^\t(?:test|cmp)/.test(line)) return [0, 1];
    return [1, line.startsWith('\tmov') ? 0 : 1];
  },
  aarch64(line) {
    const [, way, width] = /^\t(st|ld)([rp]) .*\[sp/.exec(line) ?? [];
    return ['st', 'ld'].map((each) => (each !== way ? 0 : width === 'p' ? 2 : 1));
  },
};
const ALLOCATORS = ['linear-scan', 'greedy', 'ssa-colouring'];

test.each(['x86_64', 'aarch64'])("on %s one run's counts give what each allocator's own code executes", (target) => {
  const box = sandbox({ 'a.c': PROGRAM });
  const clang = [`--target=${target}-linux-gnu`, '-O2', '-fno-slp-vectorize', '-S', '-emit-llvm', 'a.c'];
  expect(box.run('clang-22', clang)).toMatchObject(SUCCESS);
  expect(box.placement(`compare a.ll --allocators ${ALLOCATORS} --count --json a.json`)).toMatchObject(SUCCESS);
  const { functions, runs } = JSON.parse(box.read('a.json'));
  const { results } = functions.find(({ name }) => name === 'crowd');

  ALLOCATORS.forEach((allocator, which) => {
    const lines = box.placement(`compile a.ll --allocator ${allocator} -o -`).stdout.split('\n');
    const start = lines.indexOf('crowd:');
    const [body, end] = [/^\tsubq? (?:sp|\$\d+,\s?%rsp)/, /\.cfi_endproc/].map((pattern) =>
      lines.findIndex((line, index) => index > start && pattern.test(line)),
    );
    const counted = [...lines.keys()].slice(body, end).filter((line) => ACCESSES[target](lines[line]).some(Boolean));
    const { counts, ...behaviour } = runWithCounters(lines, counted, { target, driver: 'cc' }, []);
    const [spills, reloads] = [0, 1].map((kind) =>
      counted.reduce((sum, line, index) => sum + counts[index] * ACCESSES[target](lines[line])[kind], 0),
    );
    expect(runs).toMatchObject([{ ...behaviour, status: 3 }]);
    expect(spills).toBeGreaterThan(5000);
    expect({ allocator, ...results[which].executed }).toMatchObject({ allocator, spills, reloads });
  });
});
