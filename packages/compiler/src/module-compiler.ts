import { AllocationError, ContractError } from '@placement/contracts';
import {
  type AnyModule,
  type FunctionHeader,
  ModuleError,
  ModuleValidator,
  type SsaFunction,
  type SsaModule,
  toSsaModule,
} from '@placement/ir';
import { describeByOwnText, validateShape } from '@placement/ir/internal';
import type { LoweredFunction } from '@placement/lowering';
import type { ModulePhases, SelectedFunction, Written } from '@placement/target';
import { allocateFunction, type FunctionStatistics, type Outcome, type SelectedProblem } from './allocate-function.js';
import type { FunctionHomes } from './homes.js';
import { inLockstep, type Steps } from './lockstep.js';
import { chooseProfile, chooseStrategy, chooseTarget, type CompileOptions, type Strategy } from './options.js';
import type { Findings, Output } from './outputs.js';
import { Stopwatch } from './stopwatch.js';

/** Some consecutive functions, compiled. It is plain data. */
export interface Part<Code> {
  readonly written: Written<Code>;
  readonly functions: readonly FunctionStatistics[];
  readonly homes: readonly FunctionHomes[];
}

/** Enough to use each phase's code many times while it is in the cache, and few enough to die young. */
const STEPS_IN_A_BATCH = 1500;

/** A function between selection and printing. */
interface Task extends SelectedProblem {
  readonly header: FunctionHeader;
  readonly selected: SelectedFunction;
}

export type AnyCompiler = ModuleCompiler<unknown, unknown>;

/** The phases of one compile, each over a batch of functions. */
export class ModuleCompiler<Code, Whole> {
  readonly stopwatch: Stopwatch;
  readonly module: SsaModule;
  readonly headers: readonly FunctionHeader[];
  readonly targetName: string;
  private readonly strategy: Strategy;
  private readonly validator: ModuleValidator;
  private readonly backEnd: ModulePhases<Code, Whole>;

  constructor(
    given: AnyModule,
    private readonly options: CompileOptions,
    readonly output: Output<Code, Whole>,
  ) {
    this.strategy = chooseStrategy(options);
    this.stopwatch = new Stopwatch(options.clock);
    const optimise = this.strategy.allocator !== undefined;
    const debugInfo = !optimise || options.debugInfo;
    const module = (this.module = debugInfo ? describeByOwnText(inColumns(given)) : inColumns(given));
    this.validator = new ModuleValidator(module);
    this.headers = module.symbols.filter((symbol) => symbol.kind === 'function');

    const target = chooseTarget(module, options);
    const { checks, compacts = false } = chooseProfile(options);
    this.targetName = target.name;
    this.backEnd = output.phasesOf(target, module, {
      optimise,
      compacts,
      debugInfo,
      variablesInMemory: !optimise,
      checks,
      marksCounts: options.marksCounts,
    });
    this.stopwatch.observe('validate-module');
  }

  /** Reads each batch only when it is asked for, so that few functions are held at once. */
  *read(first = 0, end = this.headers.length): Generator<SsaFunction[], void> {
    for (let next = first; next < end;) {
      const batch: SsaFunction[] = [];
      for (let steps = 0; next < end && steps < STEPS_IN_A_BATCH; steps += batch[batch.length - 1].stepCount) {
        batch.push(this.module.bodyOf(this.headers[next++]));
      }
      this.stopwatch.observe('parse');
      yield batch;
    }
  }

  lower(batch: readonly SsaFunction[]): LoweredFunction[] {
    for (const ssa of batch) this.validator.checkFunction(ssa);
    this.stopwatch.observe('validate-module');
    const lowered = batch.map((ssa) => this.backEnd.lower(ssa));
    this.stopwatch.observe('lower');
    return lowered;
  }

  select(batch: readonly SsaFunction[]): Task[] {
    const tasks = this.lower(batch).map((lowered) => {
      const selected = this.backEnd.select(lowered);
      const { machine, problem } = selected;
      const narrowed = this.options.narrow?.(machine, problem) ?? machine;
      return { header: lowered.ssa.header, selected, machine: narrowed, problem };
    });
    this.stopwatch.observe('select');
    return tasks;
  }

  compile(first = 0, end = this.headers.length): Part<Code> {
    const { options, stopwatch } = this;
    const functions: FunctionStatistics[] = [];
    const homes: FunctionHomes[] = [];
    for (const batch of this.read(first, end)) {
      options.onProgress?.(first + functions.length, this.headers.length);
      const finished = this.finishBatch(batch, functions, homes);
      for (const printer of finished) printer.write();
      stopwatch.observe('print');
    }
    return { written: this.backEnd.take(), functions, homes };
  }

  /** The parts hold each function, in the module's order. */
  finish(parts: readonly Part<Code>[]): [Whole, Findings] {
    const { backEnd, stopwatch } = this;
    const whole = backEnd.finish(parts.map(({ written }) => written));
    stopwatch.observe('print');
    const findings = {
      statistics: { phases: stopwatch.phases, functions: parts.flatMap(({ functions }) => functions) },
      homes: this.options.homes ? parts.flatMap(({ homes }) => homes) : undefined,
    };
    return [whole, findings];
  }

  /** Each form of a function is let go once the next is made, since those of a large one don't fit beside each other. */
  private finishBatch(batch: SsaFunction[], functions: FunctionStatistics[], homes: FunctionHomes[]) {
    const { observe } = this.stopwatch;
    const names = batch.map((ssa) => (this.options.homes ? ssa.localNames.slice() : undefined));
    const tasks = this.select(batch);
    batch.length = 0;
    const allocating = tasks.map((task, index) => this.allocate(task, names[index]));
    const finishing = inLockstep(allocating, observe).map((outcome, index) => {
      functions.push(outcome.statistics);
      if (outcome.homes !== undefined) homes.push(outcome.homes);
      return tasks[index].selected.finishInSteps(outcome.allocation, outcome.locations);
    });
    return inLockstep(finishing, observe);
  }

  private *allocate(task: Task, names: readonly string[] | undefined): Steps<Outcome> {
    const { name, position } = task.header;
    try {
      return yield* allocateFunction(task, this.strategy, this.stopwatch.observe, names);
    } catch (error) {
      if (!(error instanceof AllocationError || error instanceof ContractError)) throw error;
      const { allocator } = this.strategy;
      const subject = error instanceof AllocationError ? '' : `function \`${name}\`: `;
      const means = allocator === undefined ? 'each value in a slot' : `the allocator \`${allocator.name}\``;
      const reason = `with ${means}, ${subject}${error.message}`;
      throw new ModuleError(this.module.source, position, reason, { cause: error });
    }
  }
}

function inColumns(module: AnyModule): SsaModule {
  if (isInColumns(module)) return module;
  validateShape(module);
  return toSsaModule(module);
}

function isInColumns(module: AnyModule): module is SsaModule {
  return typeof (module as Partial<SsaModule> | undefined)?.bodyOf === 'function';
}
