/** Functions on their way to another thread and back, as the plain data that a structured clone keeps. */
import { Allocation, Machine, Problem, VariableLocations } from '@placement/contracts';
import { checkFields } from '@placement/ir';
import { allocateFunction, type FunctionStatistics, type Outcome, type SelectedProblem } from './allocate-function.js';
import { inLockstep } from './lockstep.js';
import { chooseStrategy, type CompileOptions } from './options.js';
import { Stopwatch } from './stopwatch.js';

export type Batch = readonly { readonly machine: Machine['data']; readonly problem: Problem['columns'] }[];

interface PackedOutcome {
  readonly allocation: Allocation['columns'];
  readonly locations: VariableLocations['columns'] | undefined;
  readonly statistics: FunctionStatistics;
}

export interface AllocatedBatch {
  readonly outcomes: readonly PackedOutcome[];
  readonly phases: Readonly<Record<string, number>>;
}

export function packBatch(functions: readonly SelectedProblem[]): Batch {
  return functions.map(({ machine, problem }) => ({ machine: machine.data, problem: problem.columns }));
}

/** Gives what a worker does with each batch of `compileInParallel`. It takes the same options. */
export function createBatchAllocator(options: CompileOptions): (batch: Batch) => AllocatedBatch {
  const strategy = chooseStrategy(options);
  // The phases keep tables for each Machine that they meet, so equal descriptions must give the same one.
  const machines = new Map<string, Machine>();
  const machineFor = (data: Machine['data']): Machine => {
    const key = JSON.stringify(data);
    const machine = machines.get(key) ?? new Machine(data);
    machines.set(key, machine);
    return machine;
  };
  return (batch) => {
    for (const entry of batch)
      checkFields('a function of a batch', entry, { machine: ['object'], problem: ['object'] });
    const { phases, observe } = new Stopwatch(options.clock);
    const steps = batch.map(({ machine, problem }) =>
      allocateFunction({ machine: machineFor(machine), problem: new Problem(problem) }, strategy, observe),
    );
    return { outcomes: inLockstep(steps, observe).map(packOutcome), phases };
  };
}

function packOutcome({ allocation, locations, statistics }: Outcome): PackedOutcome {
  return { allocation: allocation.columns, locations: locations?.columns, statistics };
}

export function unpackOutcome({ allocation, locations, statistics }: PackedOutcome): Outcome {
  return {
    allocation: new Allocation(allocation),
    locations: locations && new VariableLocations(locations),
    statistics,
  };
}
