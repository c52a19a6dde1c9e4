/** For the benchmark: prints the CPU seconds of each compile of a file, from text to assembly, once V8 is warm. */
import { readFileSync } from 'node:fs';
import { compile } from '@placement/compiler';
import { readLlvm } from '@placement/llvm-import';
import { cpuMilliseconds } from './bench/usage.js';

const WARMING_ROUNDS = 4;

const [file, rounds] = process.argv.slice(2);
const text = readFileSync(file, 'utf8');
const seconds = Array.from({ length: WARMING_ROUNDS + Number(rounds) }, () => {
  // V8 puts off joining a text until it is read.
  return cpuMilliseconds(() => Buffer.from(compile(readLlvm({ file, text })).assembly)) / 1000;
});
console.log(seconds.slice(WARMING_ROUNDS).join(' '));
