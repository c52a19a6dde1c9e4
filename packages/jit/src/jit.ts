import { type CompileOptions, compileToObject } from '@placement/compiler';
import type { AnyModule } from '@placement/ir';
import { checkFields, type Fields, optional } from '@placement/ir/internal';
import { type Imports, Program } from './program.js';
import { forThisProcess, loadableTarget } from './unit.js';

/** Where the symbols that a module leaves undefined are found. */
export interface LoadOptions {
  /** What the module's undefined symbols stand for, before any library is asked: a `callback`, or an address. */
  readonly imports?: Imports;
  /** Shared libraries beyond the system's, by the names or paths that `dlopen` takes. */
  readonly libraries?: readonly string[];
}

/** How to compile the module, as for `compile`, and what to link it with. */
export interface JitOptions extends LoadOptions, Omit<CompileOptions, 'target' | 'homes' | 'debugInfo'> {}

const LOAD_OPTIONS: Fields<LoadOptions> = { imports: optional('object'), libraries: optional('array') };

/** Compiles the module into this process, and runs its constructors. It throws as `compile` does. */
export function jit(given: AnyModule, options: JitOptions = {}): Program {
  const { imports, libraries, ...forCompiler } = options;
  checkFields('the JIT options', { imports, libraries }, LOAD_OPTIONS);
  const unsuited = ['target', 'homes', 'debugInfo'].find((name) => name in options);
  if (unsuited !== undefined) throw new RangeError(`the JIT takes no option \`${unsuited}\``);
  const module = forThisProcess(given);
  const { object } = compileToObject(module, { ...forCompiler, target: loadableTarget() });
  return new Program({ module, object }, imports ?? {}, libraries ?? []);
}
