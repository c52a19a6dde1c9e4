/** Writes the assembly of ten seeded programs, and to standard error what they must print. */
import { ALLOCATORS } from '@placement/compiler';
import { Random } from '@placement/testing';
import { executable } from './executable.js';
import { interpret } from './interpret.js';
import { randomProgram } from './random-program.js';

const programs = Array.from({ length: 10 }, (_, seed) => randomProgram(new Random(seed)));
process.stdout.write(executable(programs, ALLOCATORS.greedy));
console.error(programs.map(interpret).join('\n'));
