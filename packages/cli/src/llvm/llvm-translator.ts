import { allocate, type Allocated, countEdits } from '@placement/allocate';
import { ALLOCATORS, type FunctionStatistics } from '@placement/compiler';
import { AllocationError, type Problem } from '@placement/contracts';
import type { CarriedFunction, LlvmTarget } from '@placement/llvm-bridge';
import { loopWeights } from '@placement/loop-weights';
import type { Input } from '../build/input.js';
import type { CodeGenerator } from '../build/objects.js';
import { namesPlugIn, type Phases } from '../build/phases.js';
import { type LeftFunction, Report } from '../build/report.js';
import { Failure } from '../failure.js';
import { saveFailure } from '../plug-ins/save-failure.js';
import { inputLengths } from '../system/engine.js';
import { writeOutput } from '../system/output.js';
import { printAside } from '../system/print.js';
import { Progress, QUICK_COMPILE_MILLISECONDS } from '../system/progress.js';
import { finish } from './finish.js';
import { divideFunctions, noteOnLeft, refusal } from './left-to-llvm.js';
import { Llc, LlcFailure } from './llc.js';
import { ALLOCATOR_VIA_LLVM } from './names.js';
import { type Program, ProgramReader, type ReadingSettings, withFile } from './program.js';

export interface LlvmSettings extends Phases, ReadingSettings {
  readonly keepGoing?: boolean;
  readonly stats?: string;
  readonly cache?: string;
  readonly verifyMachineinstrs?: boolean;
}

interface Outcome {
  readonly code: Buffer;
  readonly statistics: readonly FunctionStatistics[];
  readonly left: readonly LeftFunction[];
}

/** Turns C, C++ and LLVM IR into code: llc selects the instructions, we allocate, and llc does the rest. */
export class LlvmTranslator implements CodeGenerator {
  private readonly reader: ProgramReader;
  private readonly report = new Report();
  private foundLlc: Llc | undefined;

  constructor(
    inputs: readonly Input[],
    private readonly settings: LlvmSettings,
  ) {
    this.reader = new ProgramReader(inputs, settings);
  }

  get target(): LlvmTarget {
    return this.reader.target;
  }

  get clangFlags(): string[] {
    return this.reader.clangFlags;
  }

  translate(input: Input, sideFileFlags: readonly string[] = []): Buffer {
    return this.compile(input, sideFileFlags, '-filetype=asm');
  }

  translateToObject(input: Input, sideFileFlags: readonly string[] = []): Buffer {
    return this.compile(input, sideFileFlags, '-filetype=obj');
  }

  problemsOf(input: Input): readonly CarriedFunction[] {
    const program = this.reader.read(this.llc, input);
    const { carried, left } = divideFunctions(program, this.settings.keepGoing);
    printAside(noteOnLeft(program, left));
    return carried;
  }

  writeReports(): void {
    if (this.settings.stats !== undefined) writeOutput(this.settings.stats, this.report.statisticsJson());
  }

  /** A command that only preprocesses or links needs none. */
  private get llc(): Llc {
    return (this.foundLlc ??= new Llc(this.settings.cache));
  }

  private compile(input: Input, sideFileFlags: readonly string[], fileType: string): Buffer {
    const program = this.report.timed('parse', () => this.reader.read(this.llc, input, sideFileFlags));
    const flags = [fileType, ...(this.settings.verifyMachineinstrs ? ['-verify-machineinstrs'] : [])];
    inputLengths.publish(program.ir.length);
    try {
      const { code, statistics, left } = this.allocateAndFinish(program, flags);
      this.report.addViaLlvm(statistics, left);
      printAside(noteOnLeft(program, left));
      return code;
    } catch (error) {
      throw error instanceof LlcFailure ? withFile(program.file, error) : error;
    }
  }

  private allocateAndFinish(program: Program, flags: readonly string[]): Outcome {
    const division = divideFunctions(program, this.settings.keepGoing);
    const compileWhole = () => this.llc.run(program, 'whole', program.ir, ...flags);
    if (division.isWhole) return { code: compileWhole(), statistics: [], left: division.left };
    const { allocations, statistics, unsolved } = this.allocateAll(program.file, division.carried);
    try {
      const code = this.report.timed('print', () => finish(this.llc, program, allocations, ...flags));
      return { code, statistics, left: [...division.left, ...unsolved] };
    } catch (error) {
      if (!(error instanceof LlcFailure)) throw error;
      // Where the input is at fault, as in its inline assembly, this fails too, and says so more clearly.
      const code = compileWhole();
      const fault = 'llc did not take the allocated machine IR back';
      if (!this.settings.keepGoing)
        throw new Failure(
          `${program.file}: ${fault}:\n${error.message}\nWith --keep-going, LLVM allocates the whole file.`,
        );
      const cause = `${fault} (${error.message.trimStart().split('\n', 1)[0]})`;
      return { code, statistics: [], left: program.module.functions.map(({ name }) => ({ name, cause })) };
    }
  }

  private allocateAll(file: string, functions: readonly CarriedFunction[]) {
    const allocations = new Map<Problem, Allocated>();
    const statistics: FunctionStatistics[] = [];
    const unsolved: LeftFunction[] = [];
    const progress = new Progress(QUICK_COMPILE_MILLISECONDS);
    try {
      functions.forEach((each, index) => {
        progress.show(`${index} of ${functions.length} functions`);
        try {
          statistics.push(this.allocateOne(each, allocations));
        } catch (error) {
          if (!(error instanceof AllocationError)) throw error;
          if (error.kind === 'rejected') throw this.rejection(file, each, error);
          unsolved.push({ name: each.name, cause: error.reason });
        }
      });
    } finally {
      progress.clear();
    }
    if (unsolved.length > 0 && !this.settings.keepGoing) throw refusal(file, unsolved);
    return { allocations, statistics, unsolved };
  }

  private allocateOne(
    { name, machine, problem }: CarriedFunction,
    allocations: Map<Problem, Allocated>,
  ): FunctionStatistics {
    const { allocator = ALLOCATORS[ALLOCATOR_VIA_LLVM], weights, split, stats } = this.settings;
    const fallbacks = new Set<string>();
    const noteFallback = (reason: string) => void fallbacks.add(String(reason));
    const observe = stats === undefined ? undefined : this.report.stopwatch();
    const allocated = allocate(machine, problem, { allocator, weights, split, noteFallback, observe });
    allocations.set(problem, allocated);
    // Weights that the user has replaced must not colour the statistics.
    const counts = countEdits(weights ? { ...allocated, weights: loopWeights(allocated) } : allocated);
    const notes = fallbacks.size > 0 && { fallbacks: [...fallbacks] };
    return { name, instructions: problem.instructionCount, ...counts, ...notes };
  }

  /** An allocator's fault is never covered up by `--keep-going`. */
  private rejection(file: string, failed: CarriedFunction, { message }: AllocationError): Failure {
    const { names = {} } = this.settings;
    return new Failure(`${file}: ${message}${namesPlugIn(names) ? `\n${saveFailure(failed, names)}` : ''}`);
  }
}
