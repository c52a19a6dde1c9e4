import type { Module } from '@placement/ir';
import type { SelectedProblem } from './allocate-function.js';
import { type Compilation, ModuleCompiler } from './module-compiler.js';
import type { CompileOptions } from './options.js';

/**
 * Validates a module, and takes a few functions at a time through selection, allocation and printing.
 * Throws a `ModuleError` for a module that can't be compiled, and a `RangeError` for an option that is unknown or wrong.
 */
export function compile(module: Module, options: CompileOptions = {}): Compilation {
  const compiler = new ModuleCompiler(module, options);
  for (const tasks of compiler.select()) compiler.print(tasks, compiler.allocate(tasks));
  return compiler.finish();
}

/** What `compile` would hand to the allocator, for each function in turn. It throws as `compile` does. */
export function selectProblems(module: Module, options: CompileOptions = {}): SelectedProblem[] {
  const batches = [...new ModuleCompiler(module, options).select()];
  return batches.flat().map(({ machine, problem }) => ({ machine, problem }));
}
