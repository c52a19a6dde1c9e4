/** For `--tables jit`, in a process of its own, so that its memory is the JIT's alone. It prints its figures as JSON. */
import { compile } from '@placement/compiler';
import { type Module, ModuleBuilder } from '@placement/ir';
import { jit } from '@placement/jit';
import { median } from './bench/table.js';

const ROUNDS = 10_000;
const WARMING_ROUNDS = 2000;
const OPERATORS = ['add', 'xor', 'mul', 'sub', 'or'] as const;
const SIGNATURE = { parameters: ['i64', 'i64'], returns: 'i64' } as const;

/** A hundred instructions, the return among them, with a constant that is new in each round. */
function moduleFor(round: number): Module {
  const builder = new ModuleBuilder();
  builder.function('work', { parameters: { a: 'i64', b: 'i64' }, returns: 'i64' }).define((body, a, b) => {
    const values = [a, b, body.add(a, round)];
    for (let step = 0; step < 98; step++) {
      const [latest, earlier] = [values[values.length - 1], values[Math.max(0, values.length - 2 - (step % 7))]];
      values.push(body.binary(OPERATORS[step % OPERATORS.length], latest, earlier));
    }
    body.return(values[values.length - 1]);
  });
  return builder.build();
}

const toAssembly: number[] = [];
const toFirstCall: number[] = [];
const megabytes: number[] = [];
for (let round = 1; round <= WARMING_ROUNDS + ROUNDS; round++) {
  const module = moduleFor(round);
  const measures = [
    () => {
      const start = performance.now();
      compile(module);
      toAssembly.push(performance.now() - start);
    },
    () => {
      const start = performance.now();
      const program = jit(module);
      program.function('work', SIGNATURE)(3, 4);
      toFirstCall.push(performance.now() - start);
      program.free();
    },
  ];
  // Whichever goes second finds the module in the processor's cache.
  for (const measure of round % 2 === 0 ? measures : measures.reverse()) measure();
  if (round % WARMING_ROUNDS === 0) megabytes.push(process.memoryUsage.rss() / 1e6);
}
const [assembly, firstCall] = [toAssembly, toFirstCall].map((times) => median(times.slice(WARMING_ROUNDS)) * 1000);
console.log(JSON.stringify({ assembly, firstCall, megabytes, roundsBetween: WARMING_ROUNDS }));
