import type { Allocation, Machine, Problem, VariableLocations } from '@placement/contracts';
import { checkFields, type Fields, ModuleError, optional, toDefinition, toSsa, validateModule } from '@placement/ir';
import type { FunctionDefinition, Module, TargetName } from '@placement/ir';
import { ModuleAssembly } from '../assembly/module-assembly.js';
import { checkLoweringOptions } from '../passes/check-options.js';
import { lower as lowerSsa } from '../passes/lower-function.js';
import type { LoweredDefinition, LoweringOptions } from '../passes/lowered-function.js';

/** A back end: everything on either side of allocation. */
export interface Target {
  readonly name: TargetName;
  /** Validates the module first. */
  prepareModule(module: Module, options?: EmitOptions): ModuleEmitter;
  /** For a caller that has just validated it, as `compile` has. */
  prepareValidModule(module: Module, options?: EmitOptions): ModuleEmitter;
}

export interface EmitOptions extends Pick<LoweringOptions, 'variablesInMemory' | 'checks'> {
  /** By default true. If false, nothing is promoted, moved or merged, and each function keeps a frame pointer. */
  readonly optimise?: boolean;
  /** Writes the module's debug information as DWARF. It changes no instruction. */
  readonly debugInfo?: boolean;
}

const EMIT_OPTIONS: Fields<EmitOptions> = {
  optimise: optional('boolean'),
  debugInfo: optional('boolean'),
  variablesInMemory: optional('boolean'),
  checks: optional('boolean'),
};

/** The module's assembly is `preamble`, then what `print` gives for each function, in any order, followed by what `finish` gives. */
export interface ModuleEmitter {
  /** Empty unless there is debug information. */
  readonly preamble: string;
  /** Lowers one function of the module and selects its instructions. */
  select(definition: FunctionDefinition): SelectedFunction;
  /** The same for several. It lowers them all first, which is quicker than taking each in turn. */
  selectAll(definitions: readonly FunctionDefinition[]): SelectedFunction[];
  /** All that isn't a function. Call it once each function is printed. */
  finish(): string;
}

export interface SelectedFunction {
  readonly machine: Machine;
  readonly problem: Problem;
  /** GNU assembly, given an Allocation of `problem`, and where the variables of its bindings are. */
  print(allocation: Allocation, locations?: VariableLocations): string;
}

export interface TargetOptions extends LoweringOptions {
  /** The target's linker never shortens code, so the debug information can be smaller. */
  readonly fixedDistances?: boolean;
}

/** A back end that lowers each function with these options, and then hands it to `select`. */
export function defineTarget(
  name: TargetName,
  { fixedDistances, ...options }: TargetOptions,
  select: (assembly: ModuleAssembly, lowered: LoweredDefinition) => SelectedFunction,
  threadOffsetSuffix?: string,
): Target {
  checkLoweringOptions(options);
  const prepareValidModule: Target['prepareValidModule'] = (module, asked = {}) => {
    checkFields('the options of `prepareModule`', asked, EMIT_OPTIONS);
    if (module.target !== undefined && module.target !== name) {
      const reason = `this module follows the ABI of ${module.target}; compile it for that, or make it anew for ${name}`;
      throw new ModuleError(module.source, 0, reason);
    }
    const { optimise = options.optimise, debugInfo = options.debugInfo ?? false } = asked;
    const assembly = new ModuleAssembly({ ...module, symbols: [...module.symbols] }, debugInfo, threadOffsetSuffix, {
      fixedDistances,
    });
    const settings = {
      ...options,
      optimise,
      debugInfo,
      variablesInMemory: asked.variablesInMemory,
      checks: asked.checks,
    };
    const lower = (definition: FunctionDefinition) => {
      if (assembly.symbolNamed(definition.name) === definition) {
        // BRIDGE
        const lowered = lowerSsa(module, toSsa(definition), settings);
        for (const message of lowered.messages) assembly.adopt(message);
        return { ...lowered, definition: toDefinition(lowered.ssa) };
      }
      throw new RangeError(`@${definition.name} is not one of the functions of the prepared module`);
    };
    return {
      preamble: assembly.dwarf?.fileDirectives() ?? '',
      select: (definition) => select(assembly, lower(definition)),
      selectAll: (definitions) => definitions.map(lower).map((lowered) => select(assembly, lowered)),
      finish: () => assembly.finish(),
    };
  };
  return {
    name,
    prepareValidModule,
    prepareModule(module, asked) {
      validateModule(module);
      return prepareValidModule(module, asked);
    },
  };
}
