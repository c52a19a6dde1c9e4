import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { type LlvmTarget, tripleOf } from '@placement/llvm-bridge';
import * as z from 'zod';
import { writeOutput } from '../../system/files.js';
import { Scratch } from '../../system/scratch.js';
import { cannotStart, type Driver, runTool, startOf, systemDriver } from '../../system/tools.js';
import type { Llc } from '../llc.js';
import { DIALECTS } from './dialects.js';
import { instrument, readCounts, RUNTIME } from './instrument.js';
import type { Code } from './stretches.js';

const runSchema = () =>
  z.object({
    status: z.number(),
    outputSha256: z.string(),
    /** By stretch. */
    counts: z.array(z.number()),
  });

export type Run = z.infer<ReturnType<typeof runSchema>>;

/** The program has crashed, or can't be counted. */
export class RunFailure extends Error {}

/** Links the code as a whole program with counters in it, and runs that with no input. */
export function runCounted(llc: Llc, code: Code, target: LlvmTarget, driver: Driver): Run {
  const assembly = instrument(code, DIALECTS[target]);
  const record = llc.cache.through(['run', target, driver, RUNTIME, assembly], () => {
    const scratch = new Scratch();
    try {
      const executable = build(llc, assembly, target, driver, scratch);
      return Buffer.from(JSON.stringify(execute(executable, code, target, scratch.pathFor('counts'))));
    } finally {
      scratch.remove();
    }
  });
  return runSchema().parse(JSON.parse(record.toString()));
}

function build(llc: Llc, assembly: Buffer, target: LlvmTarget, driver: Driver, scratch: Scratch): string {
  const [object, runtime, executable] = ['program.o', 'counts.c', 'program'].map((name) => scratch.pathFor(name));
  const words = [`-triple=${tripleOf(target)}`, ...DIALECTS[target].assemblerFlags, '-filetype=obj', '-o', object];
  runTool(llc.assembler, words, { input: assembly, stdio: ['pipe', 'inherit', 'inherit'] });
  writeOutput(runtime, RUNTIME);
  const libraries = ['-lm', '-Wl,--as-needed', '-latomic'];
  runTool(systemDriver(target, driver), [object, '-x', 'c', runtime, ...libraries, '-o', executable]);
  return executable;
}

function execute(executable: string, code: Code, target: LlvmTarget, countsFile: string): Run {
  const { tool, words } = startOf(executable, target);
  const descriptor = openSync(countsFile, 'w+');
  try {
    const { error, status, signal, stdout } = spawnSync(tool.command, words, {
      stdio: ['ignore', 'pipe', 'inherit', descriptor],
      maxBuffer: Infinity,
    });
    if (error !== undefined) throw cannotStart(tool, error);
    if (status === null) throw new RunFailure(`the program was ended by ${signal || 'a signal'}`);
    const counts = readCounts(code, readFileSync(countsFile));
    if (typeof counts === 'string') throw new RunFailure(counts);
    return { status, outputSha256: createHash('sha256').update(stdout).digest('hex'), counts };
  } finally {
    closeSync(descriptor);
  }
}
