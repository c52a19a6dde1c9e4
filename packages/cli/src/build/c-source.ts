import { type Module, ModuleError, type Source } from '@placement/ir';
import { Failure } from '../failure.js';
import { readInput, STANDARD_STREAM } from '../system/files.js';
import { asOperand, clang, runTool } from '../system/tools.js';
import { placeInC } from './c-place.js';
import type { Input } from './input.js';
import type { Report } from './report.js';

/** A C file, which clang turns into IR. */
export class CSource {
  /** Standard input can be read only once. */
  private readonly piped: ReturnType<typeof readInput> | undefined;

  constructor(
    private readonly input: Input,
    private readonly clangFlags: readonly string[],
    private readonly importLlvm: (source: Source) => Module,
    private readonly report: Report,
  ) {
    this.piped = input.file === STANDARD_STREAM ? readInput(input.file) : undefined;
  }

  read(): Module {
    const text = this.emitIr([]);
    return this.report.timed('parse', () => this.importIr(text));
  }

  /** The user never sees the IR. Debug information is slow, so it is made only now, to find the line of C. */
  locate(error: unknown, failingAction: (module: Module) => unknown): unknown {
    if (!(error instanceof ModuleError)) return error;
    const text = this.emitIr(['-g', '-w']);
    let place: string | undefined;
    try {
      failingAction(this.importIr(text));
    } catch (again) {
      if (!(again instanceof ModuleError)) return again;
      place = placeInC(text, again);
    }
    return new Failure(`${place ?? `${this.input.file}:1:1`}: ${error.reason}`);
  }

  private emitIr(flags: readonly string[]): string {
    const { file, language } = this.input;
    const words = [...this.clangFlags, ...flags, '-S', '-emit-llvm', '-o', '-', '-x', language, asOperand(file)];
    return runTool(clang(), words, { input: this.piped, stdio: ['pipe', 'pipe', 'inherit'] }).toString();
  }

  /** The producer that DWARF names is whoever made the code, which clang does not. */
  private importIr(text: string): Module {
    const module = this.importLlvm({ file: this.input.file, text });
    return module.debug === undefined ? module : { ...module, debug: { ...module.debug, producer: 'Placement' } };
  }
}
