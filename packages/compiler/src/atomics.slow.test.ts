/** Each atomic operator runs by each means: an instruction, a loop on one, a pair of words, and libatomic. */
import { float } from '@placement/ir';
import { type Configuration, outputOf } from './run.test-support.js';

type Model = (old: bigint, input: bigint, bits: number) => bigint;

const isLess = (left: bigint, right: bigint, bits: number) => BigInt.asIntN(bits, left) < BigInt.asIntN(bits, right);
const MODELS: Record<string, Model> = {
  xchg: (_, input) => input,
  sub: (old, input) => old - input,
  nand: (old, input) => ~(old & input),
  smin: (old, input, bits) => (isLess(old, input, bits) ? old : input),
  umax: (old, input) => (old > input ? old : input),
  uinc_wrap: (old, input) => (old >= input ? 0n : old + 1n),
  udec_wrap: (old, input) => (old === 0n || old > input ? input : old - 1n),
  usub_cond: (old, input) => (old >= input ? old - input : old),
  usub_sat: (old, input) => (old >= input ? old - input : 0n),
};
const FLOAT_CASES: [operator: string, old: number, input: number, updated: number][] = [
  ['fadd', 1.5, 2, 3.5],
  ['fmin', 0, -0, -0],
  ['fmax', NaN, 2, 2],
  ['fminimum', 1, NaN, NaN],
  ['fmaximum', -0, 0, 0],
];
/** The unaligned cell crosses a cache line. */
const CELLS = { aligned: '@cell', unaligned: 'unaligned @cell + 63' };

/** Each stores a value, updates it, and prints its name if what it then finds is right. */
const checks: { name: string; text: string }[] = [];

function addCheck(operator: string, type: string, cell: keyof typeof CELLS, [old, input, updated]: string[]): void {
  const name = `${operator}_${type}_${cell}_${checks.length}`;
  const bits = `i${type.slice(1)}`;
  const text = `function @${name}() {
    store release ${CELLS[cell]}, ${type} ${old}
    %old = atomic ${operator} acq_rel ${CELLS[cell]}, ${type} ${input}
    %kept = compare_exchange seq_cst ${CELLS[cell]}, ${type} ${updated}, %old
    %back: ${type} = load acquire ${CELLS[cell]}
    ${isSame('%kept', updated, '%first')}
    ${isSame('%back', old, '%second')}
    %both = and %first, %second
    %verdict = select %both, "${name}", "wrong"
    call @puts(%verdict)
    return
  }`;
  function isSame(found: string, wanted: string, result: string): string {
    return `${found}Bits: ${bits} = bitcast ${found}\n${result}Bits: ${bits} = bitcast ${type} ${wanted}\n${result} = eq ${found}Bits, ${result}Bits`;
  }
  checks.push({ name, text });
}

for (const [bits, cell] of [
  [16, 'aligned'],
  [128, 'aligned'],
  [32, 'unaligned'],
  [256, 'aligned'],
] as const) {
  const high = (1n << BigInt(bits - 1)) + 5n;
  for (const [operator, model] of Object.entries(MODELS)) {
    for (const [old, input] of [
      [0n, high],
      [high, 7n],
      [6n, 7n],
    ]) {
      const values = [old, input, BigInt.asUintN(bits, model(old, input, bits))];
      addCheck(operator, `i${bits}`, cell, values.map(String));
    }
  }
}
for (const [type, cell] of [
  ['f32', 'aligned'],
  ['f64', 'unaligned'],
] as const) {
  for (const [operator, ...values] of FLOAT_CASES) {
    addCheck(
      operator,
      type,
      cell,
      values.map((value) => `bits 0x${float(type, value).bits.toString(16)}`),
    );
  }
}

test.each<Configuration>([
  { target: 'x86_64', profile: 'release' },
  { target: 'aarch64', profile: 'release' },
  { target: 'aarch64', profile: 'debug' },
])('each atomic operation is right on $target under $profile', (configuration) => {
  const main = `function @main() -> i32 {\n${checks.map(({ name }) => `call @${name}()\n`).join('')}return 0\n}`;
  const program = ['data @cell align 64 = zeros 128', ...checks.map(({ text }) => text), main].join('\n');
  expect(outputOf(program, configuration).trim().split('\n')).toEqual(checks.map(({ name }) => name));
});
