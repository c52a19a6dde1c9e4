import type { DataDefinition, DataItem, FunctionHeader, Module, SymbolBase, ThreadModel } from '../module.js';
import type { SymbolAddress } from '../operands.js';
import type { SignatureDescription } from './values.js';

/** The fields of a `Module` that a `ModuleBuilder` is given at its start. */
export type ModuleOptions = Partial<Omit<Module, 'symbols' | 'constructors' | 'destructors' | 'debug'>>;

/** How the linker sees a symbol. By default it is external and visible. */
export type SymbolOptions = Partial<Omit<SymbolBase, 'name'>>;

/** Data, laid end to end. A string is its UTF-8 and a zero. */
export type Items = readonly (DataItem | string)[];

/** A function's signature, and any other field of its header. */
export interface FunctionOptions
  extends
    SignatureDescription,
    Partial<Omit<FunctionHeader, 'kind' | 'name' | 'signature' | 'prefix' | 'prologue' | 'personality'>> {
  /** Data that ends at the function's address. */
  prefix?: Items;
  /** Bytes that start at the function's address, and so are run first. */
  prologue?: Items;
  /** The routine that the unwinder asks about its landing pads. */
  personality?: SymbolAddress;
}

/** How to reach a symbol that is defined elsewhere, and how to call it if it is a function. */
export interface DeclarationOptions extends SignatureDescription, SymbolOptions, ThreadModel {
  /** It is data of which each thread has its own instance. */
  threadLocal?: boolean;
}

/** Where data lies, and who may see and change it. */
export type DataOptions = Partial<Omit<DataDefinition, 'kind' | 'name' | 'items'>>;
