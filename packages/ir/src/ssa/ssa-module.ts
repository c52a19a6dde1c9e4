import type { FunctionDefinition, FunctionHeader, Module, ModuleSymbol } from '../module.js';
import type { SsaFunction } from './ssa-function.js';
import { toDefinition } from './to-definition.js';
import { toSsa } from './to-ssa.js';

/** A symbol of an `SsaModule`, in which a function is its header alone. */
export type SsaSymbol = Exclude<ModuleSymbol, FunctionDefinition> | FunctionHeader;

/** A module whose functions are made one at a time, so that only the one being compiled takes memory. */
export interface SsaModule extends Omit<Module, 'symbols'> {
  symbols: SsaSymbol[];
  /** Makes the function anew at each call, for the caller to edit. The header is one of `symbols`. */
  readonly bodyOf: (header: FunctionHeader) => SsaFunction;
}

/** A module in either of the forms that the compiler takes. */
export type AnyModule = Module | SsaModule;

/** The module, with each function turned into columns when it is asked for. Only the module's shape must be valid. */
export function toSsaModule(module: Module): SsaModule {
  // The definitions serve as their own headers.
  return { ...module, bodyOf: (header) => toSsa(header as FunctionDefinition) };
}

/** Makes each function's body now, and gives the module as plain objects. */
export function toModule({ bodyOf, ...module }: SsaModule): Module {
  const symbols = module.symbols.map((symbol) => (symbol.kind === 'function' ? toDefinition(bodyOf(symbol)) : symbol));
  return { ...module, symbols };
}
