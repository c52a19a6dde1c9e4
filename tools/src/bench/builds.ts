/** Builds the real programs, and counts what they execute. What repeats exactly is cached by its inputs. */
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Compilation, compile, type CompileOptions } from '@placement/compiler';
import { readModule } from '../system/back-end.js';
import { cached, inScratchDirectory, versionOf } from '../system/cache.js';
import { type Command, Failure, run } from '../system/commands.js';
import { expectedOutputOf, type RealProgram } from '../system/real-programs.js';
import { gccFor, link, LLC, type Target } from '../system/toolchain.js';
import type { Benchmark } from './compilers.js';

const CACHEGRIND = ['valgrind', '--tool=cachegrind', '--cache-sim=no'] as const;

export interface Build {
  /** The path of the object file. */
  readonly object: string;
  readonly statistics: Compilation['statistics'];
}

export function ourBuild({ input, target }: Benchmark, options: CompileOptions): Build {
  const { assembly, statistics } = compile(readModule(input), options);
  return { object: assemble(assembly, target), statistics };
}

/** The remarks are its register allocator's, in YAML. */
export function llcBuild({ program, input, target }: Benchmark): { object: string; remarks: string } {
  const directory = cached(`llc/${program}`, [versionOf(LLC[0]), readFileSync(input)], (output) => {
    mkdirSync(output);
    const remarks = ['-pass-remarks-filter=regalloc', `-pass-remarks-output=${join(output, 'remarks')}`];
    run([...LLC, '-O2', ...remarks, input, '-o', join(output, 'assembly')]);
  });
  const [assembly, remarks] = ['assembly', 'remarks'].map((name) => readFileSync(join(directory, name), 'utf8'));
  return { object: assemble(assembly, target), remarks };
}

function assemble(assembly: string, target: Target): string {
  return cached('objects/benchmark.o', [target, assembly], (object) => {
    writeFileSync(`${object}.s`, assembly);
    run([gccFor(target), '-c', `${object}.s`, '-o', object]);
  });
}

function runChecked(program: RealProgram, object: string, command: Command): void {
  if (run(command) !== expectedOutputOf(program))
    throw new Failure(`${program} prints the wrong output from ${object}`);
}

/** Each object's least wall time. They take turns, and since a busy machine only adds time, the least repeats best. */
export function millisecondsToRun(program: RealProgram, objects: readonly string[], rounds: number): number[] {
  return inScratchDirectory((directory) => {
    const executables = objects.map((_, index) => join(directory, String(index)));
    objects.forEach((object, index) => link([object], 'x86_64', executables[index]));
    const least = objects.map(() => Infinity);
    for (let round = 0; round < rounds; round++) {
      for (const [index, object] of objects.entries()) {
        const start = performance.now();
        runChecked(program, object, [executables[index]]);
        least[index] = Math.min(least[index], performance.now() - start);
      }
    }
    return least;
  });
}

export function millionsExecuted(program: RealProgram, object: string): number {
  const path = cached(`executed/${program}.txt`, [versionOf('valgrind'), readFileSync(object)], (output) => {
    const report = inScratchDirectory((directory) => {
      const [executable, file] = ['out', 'report'].map((name) => join(directory, name));
      link([object], 'x86_64', executable);
      runChecked(program, object, [...CACHEGRIND, `--cachegrind-out-file=${file}`, executable]);
      return readFileSync(file, 'utf8');
    });
    const executed = /^summary: (\d+)/m.exec(report)?.[1];
    if (executed === undefined) throw new Failure('valgrind gave no count of instructions');
    writeFileSync(output, executed);
  });
  return Number(readFileSync(path, 'utf8')) / 1e6;
}
