import { compile, compileInParallel, type CompileOptions, type Findings, type ProfileName } from '@placement/compiler';
import { dumpFunctions, type SelectedProblem, selectProblems } from '@placement/compiler';
import {
  compileToObject,
  compileToObjectInParallel,
  NeedsAssemblerError,
  type Stage,
  TARGETS,
} from '@placement/compiler';
import type { ElfObject } from '@placement/elf';
import { type AnyModule, ModuleError, type Source, type TargetName } from '@placement/ir';
import { wrongUsage } from '../failure.js';
import { inputLengths } from '../system/engine.js';
import { writeOutput } from '../system/output.js';
import { Progress, QUICK_COMPILE_MILLISECONDS } from '../system/progress.js';
import { hostTarget, tripleOf } from '../system/tools.js';
import { CSource } from './c-source.js';
import { collectSooner } from '../system/engine.js';
import { isForDebugging, namesOf } from './choices.js';
import { type Input, isIr, readSource } from './input.js';
import type { Phases } from './phases.js';
import { moduleOf, type Reading } from './reading.js';
import { printable, Report } from './report.js';
import type { InParallel } from './threads.js';

export interface Settings extends Phases, Omit<Reading, 'language' | 'source'> {
  readonly target?: TargetName;
  readonly profile?: ProfileName;
  readonly stats?: string;
  readonly homes?: boolean;
  readonly debugInfo?: boolean;
  readonly jobs?: number;
  /** The level at which clang optimises, unless the profile is for debugging. */
  readonly clangLevel?: string;
  /** They follow our own, and so overrule them. */
  readonly clangFlags: readonly string[];
}

interface Read {
  readonly reading: Reading;
  readonly module: AnyModule;
}

/** Inline assembly that has a text, in LLVM's IR, where no string holds a quote. To know of it early saves starting twice. */
const HAS_ASSEMBLY = / asm [a-z ]*"[^"]/;
const DEFAULT_CLANG_FLAGS = ['-ffp-contract=off'];
/** For a processor with SVE the loop vectoriser would make scalable vectors, which the importer refuses. */
const FIXED_VECTORS = ['-mllvm', '-scalable-vectorization=off'];

/** Turns the C, LLVM IR and `.pir` inputs of one command into assembly or objects, all for one target. */
export class Translator {
  readonly target: TargetName;
  private readonly report = new Report();
  private readonly irInputs = new Map<Input, Read>();

  constructor(
    inputs: readonly Input[],
    private readonly settings: Settings,
  ) {
    const { profile, allocator, split } = settings;
    if (isForDebugging(profile) && (allocator ?? split) !== undefined) {
      throw wrongUsage(`the profile ${profile} runs no allocator, so it takes no --allocator, --weights or --split`);
    }
    for (const input of inputs.filter(isIr)) this.irInputs.set(input, this.read(input, readSource(input.file)));
    const tied = [...this.irInputs.values()].map(({ module }) => module).filter(({ target }) => target !== undefined);
    for (const { source, target = '' } of tied) {
      if (Object.hasOwn(TARGETS, target)) continue;
      throw new ModuleError(
        source,
        0,
        `this module is for ${printable(target)}, but the command compiles for ${namesOf(TARGETS)}`,
      );
    }
    this.target = settings.target ?? tied[0]?.target ?? hostTarget();
  }

  /** The flags for any run of clang. */
  get clangFlags(): string[] {
    const names = this.settings.homes ? ['-fno-discard-value-names'] : [];
    const { profile, debugInfo, clangLevel = '-O2' } = this.settings;
    const level = isForDebugging(profile) ? ['-O0', '-g'] : [clangLevel, ...(debugInfo ? ['-g'] : [])];
    const vectors = this.target === 'aarch64' ? FIXED_VECTORS : [];
    const ours = [`--target=${tripleOf(this.target)}`, ...level, ...DEFAULT_CLANG_FLAGS, ...vectors, ...names];
    return ['-Qunused-arguments', ...ours, ...this.settings.clangFlags];
  }

  /** `sideFileFlags` make clang write files beside the output, such as its dependencies. */
  async translate(input: Input, sideFileFlags: readonly string[] = []): Promise<readonly string[]> {
    return this.generate(input, sideFileFlags, (read) => this.toAssembly(read));
  }

  /** Gives assembly only if the code needs an assembler. */
  async encode(input: Input, sideFileFlags: readonly string[] = []): Promise<ElfObject | readonly string[]> {
    return this.generate(input, sideFileFlags, async (read) => {
      if (HAS_ASSEMBLY.test(read.reading.source.text)) return this.toAssembly(read);
      try {
        return (await this.compile(read, compileToObject, compileToObjectInParallel)).object;
      } catch (error) {
        if (error instanceof NeedsAssemblerError) return this.toAssembly(read);
        throw error;
      }
    });
  }

  /** The object of what `prepare` makes of the input's module. For C, a place in that module is of no use to anyone. */
  async encodePrepared(input: Input, prepare: (module: AnyModule) => AnyModule) {
    const make = async ({ reading, module: given }: Read) => {
      const module = prepare(given);
      const { object } = await this.compile({ reading, module }, compileToObject, compileToObjectInParallel);
      return { module: isIr(input) ? module : { ...module, source: { file: input.file, text: '' } }, object };
    };
    return this.generate(input, [], make, (module) => compileToObject(prepare(module), this.options));
  }

  /** Gives the input's module to `action`, and reports a `ModuleError` from that at its place in the input. */
  withModule<Result>(input: Input, action: (module: AnyModule) => Result): Result {
    const { read, locate } = this.sourceOf(input, []);
    try {
      return action(read().module);
    } catch (error) {
      throw locate(error, action);
    }
  }

  /** With `debugInfo` they bind the source's variables. */
  problemsOf(module: AnyModule, debugInfo?: boolean): SelectedProblem[] {
    return selectProblems(module, { target: this.target, profile: this.settings.profile, debugInfo });
  }

  dump(module: AnyModule, stage: Stage): string {
    return dumpFunctions(module, stage, { target: this.target, profile: this.settings.profile });
  }

  /** Does what `--stats` and `--homes` ask for. */
  writeReports(printHomes: (table: string) => void): void {
    if (this.settings.stats !== undefined) writeOutput(this.settings.stats, this.report.statisticsJson());
    if (this.settings.homes) printHomes(this.report.homesTable());
  }

  private read({ language }: Input, source: Source): Read {
    const { ignoreAttributes, code, reservedRegisters, sections } = this.settings;
    const choices = { source, ignoreAttributes, code, reservedRegisters, sections };
    const reading: Reading = { language: language === 'pir' || language === 'ir' ? language : 'c', ...choices };
    return { reading, module: this.report.timed('parse', () => moduleOf(reading)) };
  }

  private sourceOf(input: Input, sideFileFlags: readonly string[]) {
    const read = this.irInputs.get(input);
    if (read !== undefined) return { read: () => read, locate: (error: unknown) => error };
    const c = new CSource(input, [...this.clangFlags, ...sideFileFlags]);
    return {
      read: () => this.read(input, c.read()),
      locate: (error: unknown, action: (module: AnyModule) => unknown) =>
        c.locate(error, (source) => action(this.read(input, source).module)),
    };
  }

  private get options(): CompileOptions {
    const { profile, allocator, weights, split, homes, debugInfo, stats } = this.settings;
    const clock = stats === undefined ? undefined : this.report.clock;
    return { target: this.target, profile, allocator, weights, split, homes, debugInfo, clock };
  }

  private async generate<Code>(
    input: Input,
    sideFileFlags: readonly string[],
    make: (read: Read) => Promise<Code>,
    failAgain: (module: AnyModule) => unknown = (module) => compile(module, this.options),
  ): Promise<Code> {
    const { read, locate } = this.sourceOf(input, sideFileFlags);
    try {
      return await make(read());
    } catch (error) {
      throw locate(error, failAgain);
    }
  }

  private async toAssembly(read: Read): Promise<readonly string[]> {
    return (await this.compile(read, compile, compileInParallel)).chunks;
  }

  private async compile<Result extends Findings>(
    { reading, module }: Read,
    alone: (module: AnyModule, options: CompileOptions) => Result,
    inParallel: InParallel<Result>,
  ): Promise<Result> {
    const { jobs = 1, homes, debugInfo, profile, names, explain } = this.settings;
    inputLengths.publish(reading.source.text.length);
    const progress = new Progress(QUICK_COMPILE_MILLISECONDS);
    const options: CompileOptions = {
      ...this.options,
      onProgress: (done, total) => progress.show(`${done} of ${total} functions`),
    };
    if (isForDebugging(profile) && hasHugeFunction(module)) collectSooner();
    try {
      const assignment = { reading, target: this.target, profile, debugInfo, homes, names };
      const result =
        jobs === 1
          ? alone(module, options)
          : await (await import('./threads.js')).compileOnThreads(inParallel, module, options, jobs, assignment);
      this.report.add(result);
      return result;
    } catch (error) {
      if (error instanceof NeedsAssemblerError) throw error;
      throw explain?.(error, reading.source, () => this.problemsOf(module)) ?? error;
    } finally {
      progress.clear();
    }
  }
}

/** It goes by the text, since no body has been read. Such a function has about 40,000 instructions, or more. */
function hasHugeFunction({ source, symbols }: Read['module']): boolean {
  const bounds = symbols.flatMap(({ kind, position }) => (kind === 'function' && position >= 0 ? position : []));
  bounds.sort((one, other) => one - other).push(source?.text.lastIndexOf('\n}') ?? 0);
  return bounds.some((end, index) => index > 0 && end - bounds[index - 1] > 1_500_000);
}
