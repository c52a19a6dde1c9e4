import type { Written } from '@placement/assembly';
import type { Allocation, Machine, Problem, VariableLocations } from '@placement/contracts';
import type { ElfObject, ObjectFormat, ObjectPart } from '@placement/elf';
import type { FunctionDefinition, Module, SsaFunction, SsaModule } from '@placement/ir';
import type { LoweredFunction, LoweringOptions } from '@placement/lowering';

/** A back end: everything on either side of allocation. */
export interface Target {
  readonly name: string;
  /** For an `ObjectWriter` of your own. A target with no encoder has none. */
  readonly objectFormat?: ObjectFormat;
  /** Validates the module first. */
  prepareModule(module: Module, options?: EmitOptions): ModuleEmitter;
  /** For `compile`, which validates each function as it reads it, and runs each phase over many functions. */
  phasesFor(module: SsaModule, options?: EmitOptions): ModulePhases<readonly string[], string[]>;
  /** The same for an object. It, or a phase, throws a `NeedsAssemblerError` if the object can't be made this way. */
  objectPhasesFor(module: SsaModule, options?: EmitOptions): ModulePhases<ObjectPart, ElfObject>;
}

/** What a profile decides about the code, beside its allocator. */
export interface EmitOptions extends Pick<LoweringOptions, 'variablesInMemory' | 'checks'> {
  /** By default true. If false, nothing is promoted, moved or merged, and each function keeps a frame pointer. */
  readonly optimise?: boolean;
  /** By default true. If false, equal tails are not merged and loops are not aligned, which saves time. */
  readonly compacts?: boolean;
  /** Writes the module's debug information as DWARF. It changes no instruction. */
  readonly debugInfo?: boolean;
  /** Marks the places for counters; see the option of `compile`. */
  readonly marksCounts?: boolean;
}

/** The module's assembly is `preamble`, then what `print` gives for each function, in any order, followed by what `finish` gives. */
export interface ModuleEmitter {
  /** The module's own assembly, and the files of its debug information. */
  readonly preamble: string;
  /** Lowers one function of the module and selects its instructions. */
  select(definition: FunctionDefinition): SelectedFunction;
  /** All that isn't a function. Call it once each function is printed. */
  finish(): string;
}

/** A `ModuleEmitter` in smaller steps. */
export interface ModulePhases<Code, Whole> {
  /** Takes a valid function of the module, and changes it in place. */
  lower(ssa: SsaFunction): LoweredFunction;
  select(lowered: LoweredFunction): SelectedFunction;
  /** Hands over the functions that have been written since the last call. */
  take(): Written<Code>;
  /** Is given all that was handed over, on any thread, in the order of the functions. */
  finish(parts: readonly Written<Code>[]): Whole;
}

/** A function that waits for its Allocation. Allocate `problem` on `machine`, and then print it. */
export interface SelectedFunction {
  readonly machine: Machine;
  readonly problem: Problem;
  /** GNU assembly, given an Allocation of `problem`, and where the variables of its bindings are. */
  print(allocation: Allocation, locations?: VariableLocations): string;
  /** The same up to writing, which leaves the function for the phases' `take`. It pauses as each phase ends. */
  finishInSteps(
    allocation: Allocation,
    locations?: VariableLocations,
  ): Generator<'finalise' | 'last-check', { write(): void }>;
  /** The machine function, for reading. */
  dump(): string;
}
