/** A file past each limit of docs/language/limits.md. The command must refuse it, with its place, in little time and memory. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inScratchDirectory } from '../system/cache.js';
import { attempt, Failure } from '../system/commands.js';
import { PLACEMENT } from '../system/toolchain.js';

export type Excess = readonly [file: string, limit: string, text: () => string];

const MEMORY_CAP = '--data=1000000000';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index)}\n`).join('');
const pir = (body: string) => `function @f(%p: ptr) {\n${body}\nreturn\n}`;
const ll = (body: string) => `define void @f(ptr %p) {\n${body}\nret void\n}`;
const MACHINE = 'machine m { class int(r0, r1) }\n';
const INSTRUCTIONS = 'a function has at most 1000000 instructions';
const NESTING = 'nest at most 256 deep';
const BITS = 'an integer has at most 16384 bits';

export const PAST_LIMITS: readonly Excess[] = [
  ['long.pir', INSTRUCTIONS, () => pir('barrier\n'.repeat(1_000_000))],
  ['long.ll', INSTRUCTIONS, () => ll('fence seq_cst\n'.repeat(1_000_000))],
  ['long.problem', INSTRUCTIONS, () => MACHINE + 'pause\n'.repeat(1_000_001)],
  ['lanes.ll', 'vectors take more than 1000000 instructions', () => ll('load <65536 x i32>, ptr %p\n'.repeat(1000))],
  ['deep.pir', NESTING, () => `type t = ${'[1 * '.repeat(100_000)}`],
  ['chain.pir', NESTING, () => `type t0 = i8\n${lines(100_000, (n) => `type t${n + 1} = [1 * t${n}]`)}`],
  ['deep.ll', NESTING, () => `@a = external global ${'{'.repeat(100_000)}`],
  ['sum.ll', NESTING, () => `@a = global i64 ${'add (i64 1, i64 '.repeat(100_000)}`],
  ['wide.pir', BITS, () => pir('%x: i16385 = load %p')],
  ['wide.ll', BITS, () => ll('load i16385, ptr %p')],
  [
    'doubling.pir',
    'a type has at most 65536 fields',
    () => `type t0 = i8\n${lines(50, (n) => `type t${n + 1} = struct(a: t${n}, b: t${n})`)}`,
  ],
  ['vector.ll', 'a vector has 1 to 65536 lanes', () => ll('load <65537 x i8>, ptr %p')],
  ['mask.ll', 'a vector of i1 has at most 16384 bits', () => ll('load <20000 x i1>, ptr %p')],
  ['word.problem', 'a name has at most 65536 characters', () => MACHINE + 'a'.repeat(12e6)],
  ['quoted.problem', 'a name has at most 65536 characters', () => `${MACHINE}"${'a'.repeat(12e6)}"`],
  ['value.ll', 'has more than 65536 parts', () => ll('load [4000000000 x i8], ptr %p')],
  ['array.ll', 'a size must be below 2^53', () => '@a = global [4000000000 x [4000000000 x i8]] zeroinitializer'],
  ['frame.pir', 'the limit is 2113929216', () => pir('%x: ptr = reserve 4000000000 align 8\ncall @g(%x)')],
  ['hot.problem', 'a frequency is at most 1e+100', () => `${MACHINE}hot frequency 1e308: return`],
  ['registers.problem', 'no class can have 1000000000 registers', () => 'machine m { class int(r0..r999999999) }'],
  ['listed.problem', 'may have at most 1024 registers', () => 'machine m { class int(r0..r1023, sp) }'],
  ['classes.problem', 'at most 256 classes', () => `machine m {\n${lines(257, (n) => `class c${n}(r${n})`)}}`],
];

/** Gives the wall time of the refusal. Throws a `Failure` if the command does anything else. */
export function secondsToRefuse([name, limit, text]: Excess): number {
  return inScratchDirectory((directory) => {
    const file = join(directory, name);
    writeFileSync(file, text());
    const words = name.endsWith('.problem') ? ['allocate', file] : ['compile', file, '-o', `${file}.s`];
    const start = performance.now();
    const { errors, problem } = attempt(['prlimit', MEMORY_CAP, ...PLACEMENT, ...words]);
    const isPlaced = errors.startsWith(file) && /^:\d+:\d+: .*\n$/.test(errors.slice(file.length));
    if (problem === 'exited with status 1' && isPlaced && errors.includes(limit))
      return (performance.now() - start) / 1000;
    throw new Failure(`${name} is not refused with "${limit}": the command ${problem ?? 'succeeded'}\n${errors}`);
  });
}
