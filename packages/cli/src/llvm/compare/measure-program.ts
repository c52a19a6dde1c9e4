/** Takes one program through each entrant, and counts. */
import { allocate, type Allocated } from '@placement/allocate';
import { AllocationError, type Problem } from '@placement/contracts';
import { guard, shrinkMachine } from '@placement/lab';
import type { CarriedFunction } from '@placement/llvm-bridge';
import { Failure } from '../../failure.js';
import { type CompareRequest, programWordsOf, selectionOf } from '../../lab/compare-request.js';
import { contestantOf, type Entrant } from '../../lab/contestants.js';
import { DIALECTS } from '../../lab/running/dialects.js';
import { behavesAlike, DIFFERS, driverFor, RunFailure } from '../../lab/running/executable.js';
import { type Execution, runBuilds } from '../../lab/running/run-builds.js';
import type { CountedRun } from '../../lab/running/run-with-counters.js';
import { selectFunctions } from '../../lab/select-functions.js';
import { saveFailure } from '../../plug-ins/save-failure.js';
import { runCounted } from '../counting/run-counted.js';
import { type Code, readCode, tallyFunctions } from '../counting/stretches.js';
import { emptyTally } from '../counting/tally.js';
import { finish, finishByLlvm } from '../finish.js';
import { divideFunctions } from '../left-to-llvm.js';
import { type Llc, LlcFailure } from '../llc.js';
import type { Program } from '../program.js';
import type { AnyEntrant } from './entrants.js';
import type { EntrantFailure, Figures, FileFindings } from './findings.js';

interface Result {
  readonly figuresOf: (functionName: string) => Figures;
  readonly run?: CountedRun;
  readonly assembly: Buffer;
}

export class ProgramMeasurer {
  private readonly failures: EntrantFailure[] = [];
  private readonly fallbacks: FileFindings['fallbacks'][number][] = [];

  constructor(
    private readonly llc: Llc,
    private readonly program: Program,
    private readonly request: CompareRequest,
    private readonly registers: number | undefined,
    private readonly show: (text: string) => void,
  ) {}

  measure(entrants: readonly AnyEntrant[]): FileFindings {
    const { program, request, failures, fallbacks } = this;
    const { file, target, module } = program;
    const { carried, left } = divideFunctions(program, request.keepGoing);
    if ((request.execute || request.time !== undefined) && !module.functions.some(({ name }) => name === 'main'))
      throw new Failure(
        `${file}: ${request.count ? '--count' : request.execute ? '--execute' : '--time'} runs each file as a whole program, but this one has no \`main\``,
      );
    const findings = { file, target, leftToLlvm: left, failures, fallbacks };
    if (carried.length === 0) return { ...findings, functions: [] };

    const results = entrants.flatMap((entrant) => this.attempt(entrant, carried) ?? []);
    if (results.length < entrants.length || !this.allAgree(entrants, results)) return { ...findings, functions: [] };
    const { subjects } = selectFunctions(
      { file, subjects: carried.map((each) => ({ file, ...each })) },
      selectionOf(request),
    );
    const chosen = new Set(subjects.map(({ problem }) => problem));
    const functions = carried
      .filter(({ name, problem }) => chosen.has(problem) && !failures.some((failure) => failure.name === name))
      .map(({ name }) => ({ name, results: results.map(({ figuresOf }) => figuresOf(name)) }));
    const [{ run }] = results;
    const executions = this.time(entrants, results);
    return { ...findings, functions, executions, run: run && { status: run.status, outputSha256: run.outputSha256 } };
  }

  /** A time is of the whole program, so there is none if LLVM had to take over a function that an entrant failed on. */
  private time(entrants: readonly AnyEntrant[], results: readonly Result[]): Execution[] | undefined {
    const { llc, request, failures } = this;
    const { file, target } = this.program;
    if (request.time === undefined || failures.length > 0) return undefined;
    const builds = entrants.map(({ name }, which) => ({ name, assemble: () => results[which].assembly }));
    const toolchain = { target, driver: driverFor(file), assembler: llc.assembler };
    const trial = { toolchain, words: programWordsOf(request), countsInstructions: false, timedRuns: request.time };
    const executions = runBuilds(builds, trial, (text) => this.show(`${file}: ${text}`));
    executions.forEach((execution, which) => {
      if ('failure' in execution)
        failures.push({ contestant: entrants[which].name, name: null, message: execution.failure });
    });
    return executions;
  }

  private attempt(entrant: AnyEntrant, carried: readonly CarriedFunction[]): Result | undefined {
    const { llc, program } = this;
    try {
      this.show(`${program.file}: allocating by ${entrant.name}`);
      const assembly =
        'llvm' in entrant
          ? finishByLlvm(llc, program, entrant.llvm)
          : finish(llc, program, this.allocateAll(entrant, carried));
      const code = readCode(assembly, DIALECTS[program.target]);
      if (!this.request.execute) return { assembly, figuresOf: figuresIn(code, undefined) };
      this.show(`${program.file}: running under ${entrant.name}`);
      const run = runCounted(llc, code, program.target, driverFor(program.file), programWordsOf(this.request));
      return { assembly, run, figuresOf: figuresIn(code, run) };
    } catch (error) {
      if (!(error instanceof LlcFailure || error instanceof RunFailure)) throw error;
      this.failures.push({ contestant: entrant.name, name: null, message: error.message });
      return undefined;
    }
  }

  private allocateAll(entrant: Entrant, carried: readonly CarriedFunction[]): Map<Problem, Allocated> {
    const { registers } = this;
    const { allocator, weights, split } = guard(contestantOf(entrant));
    const contestant = entrant.name;
    const allocations = new Map<Problem, Allocated>();
    for (const { name, problem, machine: whole } of carried) {
      const machine = registers === undefined ? whole : shrinkMachine(whole, problem, registers);
      const reasons = new Set<string>();
      const noteFallback = (reason: string) => void reasons.add(String(reason));
      try {
        allocations.set(problem, allocate(machine, problem, { allocator, weights, split, noteFallback }));
        for (const reason of reasons) this.fallbacks.push({ contestant, name, reason });
      } catch (error) {
        if (!(error instanceof AllocationError)) throw error;
        const save = () => saveFailure({ machine, problem }, entrant.names);
        this.failures.push({ contestant, name, message: error.message, save });
      }
    }
    return allocations;
  }

  private allAgree(entrants: readonly AnyEntrant[], results: readonly Result[]): boolean {
    const [{ run: baseline }] = results;
    const differing = entrants.filter((_, which) => !behavesAlike(results[which].run, baseline));
    for (const { name } of differing) this.failures.push({ contestant: name, name: null, message: DIFFERS });
    return differing.length === 0;
  }
}

function figuresIn(code: Code, run: CountedRun | undefined): Result['figuresOf'] {
  const written = tallyFunctions(code, () => 1);
  const executed = run && tallyFunctions(code, (index) => run.counts[index]);
  return (functionName) => {
    // A name that `asm("...")` has chosen starts with this byte in the IR.
    const name = functionName.replace('\x01', '');
    return {
      written: written.get(name) ?? emptyTally(),
      executed: executed && (executed.get(name) ?? emptyTally()),
    };
  };
}
