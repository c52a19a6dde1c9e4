import { ModuleError, type Source } from '@placement/ir';
import { Failure } from '../failure.js';
import { readInput, STANDARD_STREAM } from '../system/files.js';
import { asOperand, clang, runTool } from '../system/tools.js';
import { placeInC } from './c-place.js';
import { type Assembler, withAssemblyDirectives } from './file-level-assembly.js';
import type { Input } from './input.js';

/** A C or C++ file, which clang turns into IR. */
export class CSource {
  /** Standard input can be read only once. */
  private readonly piped: ReturnType<typeof readInput> | undefined;

  constructor(
    private readonly input: Input,
    private readonly clangFlags: readonly string[],
    private readonly assembler: Assembler = 'gnu',
  ) {
    this.piped = input.file === STANDARD_STREAM ? readInput(input.file) : undefined;
  }

  read(): Source {
    return this.emitIr([]);
  }

  /** The user never sees the IR. Debug information is slow, so it is made only now, to find the line of C. */
  locate(error: unknown, failingAction: (source: Source) => unknown): unknown {
    if (!(error instanceof ModuleError)) return error;
    const source = this.emitIr(['-g', '-w']);
    let place: string | undefined;
    try {
      failingAction(source);
    } catch (again) {
      if (!(again instanceof ModuleError)) return again;
      place = placeInC(source.text, again);
    }
    return new Failure(`${place ?? `${this.input.file}:1:1`}: ${error.reason}`);
  }

  private emitIr(flags: readonly string[]): Source {
    const { file, language } = this.input;
    const words = [...this.clangFlags, ...flags, '-S', '-emit-llvm', '-o', '-', '-x', language, asOperand(file)];
    const text = runTool(clang(), words, { input: this.piped, stdio: ['pipe', 'pipe', 'inherit'] }).toString();
    return { file, text: withAssemblyDirectives(text, this.clangFlags, this.assembler) };
  }
}
