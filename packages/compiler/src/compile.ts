import { type AnyModule, printModule, toDefinition } from '@placement/ir';
import type { SelectedProblem } from './allocate-function.js';
import { choose } from './choices.js';
import { type AnyCompiler, ModuleCompiler } from './module-compiler.js';
import type { CompileOptions } from './options.js';
import {
  ASSEMBLY,
  type Compilation,
  compilationOf,
  OBJECT,
  type ObjectCompilation,
  objectCompilationOf,
} from './outputs.js';

/**
 * Compiles a module to GNU assembly. Takes a few functions at a time through validation, lowering, selection,
 * allocation and printing. Throws a `ModuleError` for a module that can't be compiled, and a `RangeError` for an option
 * that is unknown or wrong.
 */
export function compile(module: AnyModule, options: CompileOptions = {}): Compilation {
  const compiler = new ModuleCompiler(module, options, ASSEMBLY);
  return compilationOf(compiler.finish([compiler.compile()]));
}

/**
 * `compile`, to an ELF object. For a module with inline assembly it throws a `NeedsAssemblerError`, a kind of
 * `ModuleError`.
 */
export function compileToObject(module: AnyModule, options: CompileOptions = {}): ObjectCompilation {
  const compiler = new ModuleCompiler(module, options, OBJECT);
  return objectCompilationOf(compiler.finish([compiler.compile()]));
}

/** What `compile` would hand to the allocator, for each function in turn. It throws as `compile` does. */
export function selectProblems(module: AnyModule, options: CompileOptions = {}): SelectedProblem[] {
  const compiler = new ModuleCompiler(module, options, ASSEMBLY);
  return Array.from(compiler.read(), (batch) =>
    compiler.select(batch).map(({ machine, problem }) => ({ machine, problem })),
  ).flat();
}

const DUMPS: Record<Stage, (compiler: AnyCompiler) => string> = {
  ssa(compiler) {
    const lowered = Array.from(compiler.read(), (batch) => compiler.lower(batch)).flat();
    // The debug information speaks of the function as it came.
    const symbols = lowered.map(({ ssa }) => ({ ...toDefinition(ssa), debug: undefined }));
    return printModule({ source: undefined, target: compiler.targetName, symbols, constructors: [], destructors: [] });
  },
  machine(compiler) {
    const dumps = Array.from(compiler.read(), (batch) => compiler.select(batch).map(({ selected }) => selected.dump()));
    return dumps.flat().join('\n');
  },
};

/** Where `dumpFunctions` stops: after lowering, or after selection. */
export type Stage = 'ssa' | 'machine';

/** The functions as text for reading: `ssa` after lowering, or `machine` after selection. It throws as `compile` does. */
export function dumpFunctions(module: AnyModule, stage: Stage, options: CompileOptions = {}): string {
  return choose('stage', DUMPS, stage)(new ModuleCompiler(module, options, ASSEMBLY));
}
