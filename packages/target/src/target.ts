import type { Allocation, Machine, Problem, VariableLocations } from '@placement/contracts';
import type { FunctionDefinition, Module } from '@placement/ir';
import type { LoweringOptions } from '@placement/lowering';

/** A back end: everything on either side of allocation. */
export interface Target {
  readonly name: string;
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
