import { AllocationError, ContractError } from '@placement/contracts';
import { type FunctionDefinition, type Module, ModuleError, validateModule, withOwnDebugInfo } from '@placement/ir';
import type { ModuleEmitter, SelectedFunction } from '@placement/lowering';
import { allocateFunction, type FunctionStatistics, type Outcome, type SelectedProblem } from './allocate-function.js';
import { describeHomes, type FunctionHomes } from './homes.js';
import { inLockstep, type Steps } from './lockstep.js';
import { chooseProfile, chooseStrategy, chooseTarget, type CompileOptions, type Strategy } from './options.js';
import { Stopwatch } from './stopwatch.js';

export interface Compilation {
  /** GNU assembly, position-independent. */
  readonly assembly: string;
  readonly statistics: {
    /** Milliseconds by phase, in the order in which they first ran. */
    readonly phases: Readonly<Record<string, number>>;
    readonly functions: readonly FunctionStatistics[];
  };
  readonly homes?: readonly FunctionHomes[];
}

/** Enough to use each phase's code many times while it is in the cache, and few enough to die young. */
const INSTRUCTIONS_IN_A_BATCH = 1500;

/** A function between selection and printing. */
export interface Task extends SelectedProblem {
  readonly definition: FunctionDefinition;
  readonly selected: SelectedFunction;
}

/** The steps of one compile. Selection may run ahead of printing, which must keep the module's order. */
export class ModuleCompiler {
  readonly stopwatch: Stopwatch;
  private readonly strategy: Strategy;
  private readonly module: Module;
  private readonly emitter: ModuleEmitter;
  private readonly parts: string[];
  private readonly functions: FunctionStatistics[] = [];
  private readonly homes: FunctionHomes[] = [];

  constructor(
    given: Module,
    private readonly options: CompileOptions,
  ) {
    this.strategy = chooseStrategy(options);
    this.stopwatch = new Stopwatch(options.clock);
    validateModule(given);
    this.stopwatch.observe('validate-module');

    const optimise = this.strategy.allocator !== undefined;
    const debugInfo = !optimise || options.debugInfo;
    this.module = debugInfo ? withOwnDebugInfo(given) : given;
    const { allocator, checks } = chooseProfile(options);
    const variablesInMemory = allocator === undefined;
    this.emitter = chooseTarget(this.module, options).prepareValidModule(this.module, {
      optimise,
      debugInfo,
      variablesInMemory,
      checks: variablesInMemory && checks,
    });
    this.parts = [this.emitter.preamble];
  }

  /** Selects each batch only when it is asked for, so that few functions are held at once. */
  *select(): Generator<Task[]> {
    const { narrow, onProgress } = this.options;
    const definitions = this.module.symbols.filter((symbol) => symbol.kind === 'function');
    for (let done = 0; done < definitions.length;) {
      onProgress?.(done, definitions.length);
      const batch = batchFrom(definitions, done);
      const tasks = this.emitter.selectAll(batch).map((selected, index) => {
        const { machine, problem } = selected;
        return { definition: batch[index], selected, machine: narrow?.(machine, problem) ?? machine, problem };
      });
      this.stopwatch.observe('select');
      done += batch.length;
      yield tasks;
    }
  }

  allocate(tasks: readonly Task[]): Outcome[] {
    return inLockstep(
      tasks.map((task) => this.allocateOne(task)),
      this.stopwatch.observe,
    );
  }

  print(tasks: readonly Task[], outcomes: readonly Outcome[]): void {
    outcomes.forEach(({ allocation, locations, statistics, allocated }, index) => {
      const { definition, selected } = tasks[index];
      this.parts.push(selected.print(allocation, locations));
      this.functions.push(statistics);
      if (!this.options.homes || allocated === undefined) return;
      this.homes.push({ name: definition.name, values: describeHomes(definition, selected, allocated) });
    });
    this.stopwatch.observe('print');
  }

  finish(): Compilation {
    const { functions, homes, stopwatch } = this;
    this.parts.push(this.emitter.finish());
    const assembly = this.parts.join('');
    stopwatch.observe('print');
    const statistics = { phases: stopwatch.phases, functions };
    return { assembly, statistics, homes: this.options.homes ? homes : undefined };
  }

  private *allocateOne(task: Task): Steps<Outcome> {
    const { definition } = task;
    try {
      return yield* allocateFunction(task, this.strategy, this.stopwatch.observe);
    } catch (error) {
      if (!(error instanceof AllocationError || error instanceof ContractError)) throw error;
      const { allocator } = this.strategy;
      const subject = error instanceof AllocationError ? '' : `function \`${definition.name}\`: `;
      const means = allocator === undefined ? 'each value in a slot' : `the allocator \`${allocator.name}\``;
      const reason = `with ${means}, ${subject}${error.message}`;
      throw new ModuleError(this.module.source, definition.position, reason, { cause: error });
    }
  }
}

function batchFrom(definitions: readonly FunctionDefinition[], first: number): FunctionDefinition[] {
  let end = first;
  for (let size = 0; end < definitions.length && size < INSTRUCTIONS_IN_A_BATCH; end++) {
    for (const block of definitions[end].blocks) size += block.instructions.length + 1;
  }
  return definitions.slice(first, end);
}
