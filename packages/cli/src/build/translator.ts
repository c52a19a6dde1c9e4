import { type Compilation, compile, type CompileOptions, type ProfileName } from '@placement/compiler';
import { type SectionChoices, type SelectedProblem, selectProblems, withSections } from '@placement/compiler';
import { type Module, parseModule, type Source, type TargetName } from '@placement/ir';
import { importLlvm } from '@placement/llvm-import';
import { wrongUsage } from '../failure.js';
import { writeOutput } from '../system/files.js';
import { Progress } from '../system/progress.js';
import { hostTarget, tripleOf } from '../system/tools.js';
import { CSource } from './c-source.js';
import { isForDebugging } from './choices.js';
import { type CodeChoices, withCodeChoices } from './code-choices.js';
import { type Input, isIr, readSource } from './input.js';
import type { Phases } from './phases.js';
import { Report } from './report.js';

export interface Settings extends Phases {
  readonly target?: TargetName;
  readonly profile?: ProfileName;
  readonly stats?: string;
  readonly homes?: boolean;
  readonly debugInfo?: boolean;
  readonly jobs?: number;
  /** The level at which clang optimises, unless the profile is for debugging. */
  readonly clangLevel?: string;
  readonly ignoreAttributes?: readonly string[];
  /** For inputs that are IR. */
  readonly code?: CodeChoices;
  readonly sections?: SectionChoices;
  /** They follow our own, and so overrule them. */
  readonly clangFlags: readonly string[];
}

const MILLISECONDS_WITHOUT_PROGRESS = 500;
const DEFAULT_CLANG_FLAGS = ['-ffp-contract=off'];
/** They stand before the user's flags, where only `-fvectorize` and `-fslp-vectorize` undo them, and no `-O` does. */
const NO_VECTORISERS = ['-fno-vectorize', '-fno-slp-vectorize'];

/** Turns the C, LLVM IR and `.pir` inputs of one command into assembly, all for one target. */
export class Translator {
  readonly target: TargetName;
  private readonly report = new Report();
  private readonly modules = new Map<Input, Module>();
  private readonly importIr = (source: Source) =>
    importLlvm({ ...source, ignoreAttributes: this.settings.ignoreAttributes });

  constructor(
    inputs: readonly Input[],
    private readonly settings: Settings,
  ) {
    const { profile, allocator, split } = settings;
    if (isForDebugging(profile) && (allocator ?? split) !== undefined) {
      throw wrongUsage(`the profile ${profile} runs no allocator, so it takes no --allocator, --weights or --split`);
    }
    for (const input of inputs.filter(isIr)) {
      const parse = input.language === 'pir' ? parseModule : this.importIr;
      const module = this.report.timed('parse', () => parse(readSource(input.file)));
      this.modules.set(input, withCodeChoices(module, settings.code));
    }
    const tied = [...this.modules.values()].find((module) => module.target !== undefined);
    this.target = settings.target ?? tied?.target ?? hostTarget();
  }

  /** The flags for any run of clang. */
  get clangFlags(): string[] {
    const names = this.settings.homes ? ['-fno-discard-value-names'] : [];
    const { profile, debugInfo, clangLevel = '-O2' } = this.settings;
    const level = isForDebugging(profile) ? ['-O0', '-g'] : [clangLevel, ...(debugInfo ? ['-g'] : [])];
    const ours = [`--target=${tripleOf(this.target)}`, ...level, ...DEFAULT_CLANG_FLAGS, ...NO_VECTORISERS, ...names];
    return ['-Qunused-arguments', ...ours, ...this.settings.clangFlags];
  }

  /** `sideFileFlags` make clang write files beside the output, such as its dependencies. */
  async translate(input: Input, sideFileFlags: readonly string[] = []): Promise<string> {
    const source = this.sourceOf(input, sideFileFlags);
    try {
      const compilation = await this.compile(withSections(source.read(), this.settings.sections));
      this.report.add(compilation);
      return compilation.assembly;
    } catch (error) {
      throw source.locate(error, (module) => compile(module, this.options));
    }
  }

  /** Gives the input's module to `action`, and reports a `ModuleError` from that at its place in the input. */
  withModule<Result>(input: Input, action: (module: Module) => Result): Result {
    const source = this.sourceOf(input);
    try {
      return action(source.read());
    } catch (error) {
      throw source.locate(error, action);
    }
  }

  problemsOf(module: Module): SelectedProblem[] {
    return selectProblems(module, { target: this.target, profile: this.settings.profile });
  }

  /** Does what `--stats` and `--homes` ask for. */
  writeReports(printHomes: (table: string) => void): void {
    if (this.settings.stats !== undefined) writeOutput(this.settings.stats, this.report.statisticsJson());
    if (this.settings.homes) printHomes(this.report.homesTable());
  }

  private sourceOf(input: Input, sideFileFlags: readonly string[] = []): Pick<CSource, 'read' | 'locate'> {
    const module = this.modules.get(input);
    if (module === undefined)
      return new CSource(input, [...this.clangFlags, ...sideFileFlags], this.importIr, this.report);
    return { read: () => module, locate: (error) => error };
  }

  private get options(): CompileOptions {
    const { profile, allocator, weights, split, homes, debugInfo, stats } = this.settings;
    const clock = stats === undefined ? undefined : this.report.clock;
    return { target: this.target, profile, allocator, weights, split, homes, debugInfo, clock };
  }

  private async compile(module: Module): Promise<Compilation> {
    const { jobs = 1, homes, profile, names, explain } = this.settings;
    const progress = new Progress(MILLISECONDS_WITHOUT_PROGRESS);
    const options: CompileOptions = {
      ...this.options,
      onProgress: (done, total) => progress.show(`${done} of ${total} functions`),
    };
    try {
      if (jobs === 1 || homes) return compile(module, options);
      const { compileOnThreads } = await import('./threads.js');
      return await compileOnThreads(module, options, jobs, { ...names, profile });
    } catch (error) {
      throw explain?.(error, module, () => this.problemsOf(module)) ?? error;
    } finally {
      progress.clear();
    }
  }
}
