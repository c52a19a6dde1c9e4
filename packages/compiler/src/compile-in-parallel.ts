import { checkFields, type Fields, type Module } from '@placement/ir';
import { type AllocatedBatch, type Batch, packBatch, unpackOutcome } from './batches.js';
import { type Compilation, ModuleCompiler, type Task } from './module-compiler.js';
import type { CompileOptions } from './options.js';

export interface Workers {
  readonly count: number;
  /** Hands the batch to a thread that runs `createBatchAllocator`. */
  allocate(batch: Batch): Promise<AllocatedBatch>;
}

const WORKERS: Fields<Workers> = { count: ['integer'], allocate: ['function'] };

/** So that this thread has work while a worker is held up by one large function. */
const BATCHES_AHEAD_FOR_A_WORKER = 16;

interface SentBatch {
  readonly tasks: readonly Task[];
  readonly answer: Promise<AllocatedBatch | undefined>;
}

/** Gives the same assembly as `compile`. The workers allocate and verify, while this thread selects and prints. */
export async function compileInParallel(
  module: Module,
  options: Omit<CompileOptions, 'homes'>,
  workers: Workers,
): Promise<Compilation> {
  const compiler = new ModuleCompiler(module, options);
  checkThreading(options, workers);
  const sent: SentBatch[] = [];
  const send = (tasks: readonly Task[]) =>
    // An error loses its type between threads, so a batch that fails there is done again here.
    sent.push({ tasks, answer: workers.allocate(packBatch(tasks)).catch(() => undefined) });
  // The last batch stays here, so a small module starts no worker.
  let latest: readonly Task[] = [];
  for (const tasks of compiler.select()) {
    if (latest.length > 0) send(latest);
    latest = tasks;
    if (sent.length < workers.count * BATCHES_AHEAD_FOR_A_WORKER) continue;
    await print(compiler, sent[0]);
    sent.shift();
  }
  for (const batch of sent) await print(compiler, batch);
  compiler.print(latest, compiler.allocate(latest));
  return compiler.finish();
}

/** `workers` is the caller's own object, so it may have any other keys. */
function checkThreading({ homes }: CompileOptions, workers: Workers): void {
  if (homes) throw new RangeError('`compileInParallel` cannot give `homes`, which stay on the workers; use `compile`');
  checkFields('the workers', { count: workers?.count, allocate: workers?.allocate }, WORKERS);
}

async function print(compiler: ModuleCompiler, { tasks, answer }: SentBatch): Promise<void> {
  const allocated = await answer;
  compiler.stopwatch.observe('wait');
  for (const [phase, time] of Object.entries(allocated?.phases ?? {})) compiler.stopwatch.add(phase, time);
  compiler.print(tasks, allocated?.outcomes.map(unpackOutcome) ?? compiler.allocate(tasks));
}
