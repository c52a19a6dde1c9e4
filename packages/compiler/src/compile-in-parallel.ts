import type { AnyModule } from '@placement/ir';
import { checkFields, type Fields } from '@placement/ir/internal';
import { type Batch, type CompiledBatch, errorOf, settingOf } from './batch-compiler.js';
import { ModuleCompiler, type Part } from './module-compiler.js';
import type { CompileOptions } from './options.js';
import { ASSEMBLY, type Compilation, compilationOf, type Findings, OBJECT, type ObjectCompilation } from './outputs.js';
import { objectCompilationOf, type Output } from './outputs.js';

declare function setTimeout(action: (value: unknown) => void): unknown;

/** Your own pool of threads, for `compileInParallel`. */
export interface Workers {
  readonly count: number;
  /** Hands the batch to a thread that runs `createBatchCompiler`. It must reject if that thread throws or ends. */
  compile(batch: Batch): Promise<CompiledBatch>;
}

const WORKERS: Fields<Workers> = { count: ['integer'], compile: ['function'] };

/** Small batches let the threads end together. */
const BATCHES_FOR_A_THREAD = 32;
/** So that a worker has more to do while this thread is too busy to answer it. */
const BATCHES_AHEAD_FOR_A_WORKER = 3;

/** Gives the same assembly as `compile`. This thread and the workers each take functions from reading to printing. */
export async function compileInParallel(
  module: AnyModule,
  options: CompileOptions,
  workers: Workers,
): Promise<Compilation> {
  return compilationOf(await compileWith(workers, module, options, ASSEMBLY));
}

/** Gives the same object as `compileToObject`. */
export async function compileToObjectInParallel(
  module: AnyModule,
  options: CompileOptions,
  workers: Workers,
): Promise<ObjectCompilation> {
  return objectCompilationOf(await compileWith(workers, module, options, OBJECT));
}

async function compileWith<Code, Whole>(
  workers: Workers,
  module: AnyModule,
  options: CompileOptions,
  output: Output<Code, Whole>,
): Promise<[Whole, Findings]> {
  const compiler = new ModuleCompiler(module, options, output);
  // It is the caller's own object, so it may have any other keys.
  checkFields('the workers', { count: workers?.count, compile: workers?.compile }, WORKERS);
  const { stopwatch, headers } = compiler;
  const [firstBatch = []] = compiler.read();
  if (firstBatch.length === headers.length || workers.count < 1) return compiler.finish([compiler.compile()]);

  const setting = settingOf(compiler, options);
  const here = async ({ first, end }: Batch): Promise<Part<Code>> => {
    // The workers' answers arrive only between tasks of the event loop.
    await new Promise((resolve) => setTimeout(resolve));
    stopwatch.observe('wait');
    return compiler.compile(first, end);
  };
  const there = async (batch: Batch): Promise<Part<Code>> => {
    const answer = await workers.compile(batch);
    if ('refusal' in answer) throw errorOf(compiler.module.source, answer.refusal);
    for (const [phase, time] of Object.entries(answer.phases)) stopwatch.add(phase, time);
    // The batch names its output, and the worker makes that.
    return answer.part as Part<Code>;
  };
  const size = Math.ceil(headers.length / ((workers.count + 1) * BATCHES_FOR_A_THREAD));
  const batches = Array.from({ length: Math.ceil(headers.length / size) }, (_, index) => {
    return { first: index * size, end: Math.min((index + 1) * size, headers.length), setting, output: output.name };
  });
  const lanes = Array.from({ length: workers.count * BATCHES_AHEAD_FOR_A_WORKER }, () => there);
  const parts = await shareOut(batches, [here, ...lanes]);
  stopwatch.observe('wait');
  return compiler.finish(parts);
}

/** Each lane takes the next batch when it is free. A failure stops them, and the earliest batch's is thrown. */
async function shareOut<Result>(batches: readonly Batch[], lanes: readonly ((batch: Batch) => Promise<Result>)[]) {
  const parts: Promise<Result>[] = [];
  let hasFailed = false;
  const run = async (lane: (typeof lanes)[number]): Promise<void> => {
    while (!hasFailed && parts.length < batches.length) {
      const part = lane(batches[parts.length]);
      parts.push(part);
      await part.catch(() => (hasFailed = true));
    }
  };
  await Promise.all(lanes.map(run));
  return Promise.all(parts);
}
