/**
 * What a debugger is told about the source. It all stands in tables beside the code, so no pass meets it among the
 * instructions and it cannot change them. Lines and columns count from 1, and 0 is unknown.
 */
import type { BlockId, Operand } from '../operands.js';
import type { Position } from '../source.js';
import type { DebugType, DebugTypeId, DebugVariableId } from './debug-types.js';
import { countUpTo } from './line-index.js';

/** An index into `DebugInfo.files`. */
export type DebugFileId = number & { readonly idOf?: 'debug file' };
/** An index into `DebugInfo.scopes`. */
export type DebugScopeId = number & { readonly idOf?: 'debug scope' };
/** An index into `DebugInfo.locations`. */
export type DebugLocationId = number & { readonly idOf?: 'debug location' };

/** The languages that debug information can name. */
export const LANGUAGES = [
  ...(['c89', 'c99', 'c11', 'c++', 'objc', 'ada', 'd', 'fortran'] as const),
  ...(['go', 'modula2', 'pascal', 'rust', 'swift', 'assembly'] as const),
] as const;
/** The source's language, which decides how a debugger reads expressions and prints values. */
export type DebugLanguage = (typeof LANGUAGES)[number];

/** The name and type of something in the source, and the line that declares it. */
export interface Declared {
  name: string;
  file: DebugFileId;
  line: number;
  type?: DebugTypeId;
}

/** A function of the source. Its `type` is a function type. */
export interface DebugSubprogram extends Declared {
  kind: 'subprogram';
  external: boolean;
  /** False for C's old-style definition, whose callers pass a `float` as a `double`. */
  prototyped?: boolean;
  /** Whether the code takes its arguments as C would for the type. If left out, the function's signature decides. */
  callable?: boolean;
}

/** A lexical block, which limits where its variables are visible. */
export interface DebugBlock {
  kind: 'block';
  /** An earlier scope. */
  parent: DebugScopeId;
}

/** What a variable or a location lies in. */
export type DebugScope = DebugSubprogram | DebugBlock;

/** A place in the source, with its scope and the inlined call that it is a part of. */
export interface DebugLocation {
  file: DebugFileId;
  line: number;
  column: number;
  scope: DebugScopeId;
  /** An earlier location: the call in whose place this code stands. */
  inlinedAt?: DebugLocationId;
}

/** A local variable or a parameter of the source. Homes and bindings say where it is. */
export interface DebugVariable extends Declared {
  type: DebugTypeId;
  scope: DebugScopeId;
  /** A parameter's place in its list, from 1. */
  parameter?: number;
  /** The compiler made it up. */
  artificial?: boolean;
}

/** A variable of the source that lasts as long as the program. */
export interface DebugGlobal extends Declared {
  type: DebugTypeId;
  external: boolean;
  /** Where a static local is visible. */
  scope?: DebugScopeId;
  /** The data that holds it. With neither this nor `constant`, it is unavailable. */
  symbol?: string;
  constant?: bigint;
}

/** The tables that describe a module's source. Their entries refer to one another by index. */
export interface DebugInfo {
  language: DebugLanguage;
  producer: string;
  /** Where relative paths start. */
  directory: string;
  /** Paths. The first is the main source file. */
  files: string[];
  types: DebugType[];
  scopes: DebugScope[];
  locations: DebugLocation[];
  variables: DebugVariable[];
  globals: DebugGlobal[];
}

/** Some of a variable's bits. */
export interface DebugPiece {
  bitOffset: number;
  bits: number;
}

/** The variable is `value + addend`. A value that is wider than the variable holds it in its low bits. */
export interface DebugValue {
  kind: 'value';
  value: Operand;
  addend: number;
}

/** The variable is in memory at `address + offsets[0]`. Each further offset is added to the pointer found there. */
export interface DebugMemory {
  kind: 'memory';
  address: Operand;
  offsets: number[];
}

/** Each inlined call has its own instance of a variable, so `inlinedAt` is a part of what names one. */
export interface DebugSubject {
  variable: DebugVariableId;
  inlinedAt?: DebugLocationId;
  /** The whole variable if left out. */
  piece?: DebugPiece;
}

/** The variable has this one home wherever it is in scope. A `value` that is a mutable local follows its changes. */
export interface DebugHome extends DebugSubject {
  place: DebugValue | DebugMemory;
}

/** Holds from its point until control meets another binding of any of the same bits. It keeps no value alive. */
export interface DebugBinding extends DebugSubject {
  block: BlockId;
  /** How many of the block's `instructions` run before it. */
  index: number;
  place: DebugValue | DebugMemory | { kind: 'nothing' };
}

/** The code from this position up to the next mark's comes from this location, or from none. */
export interface DebugMark {
  position: Position;
  location: DebugLocationId | undefined;
}

/** Ties one function's code to the source: where each instruction comes from, and where each variable is. */
export interface FunctionDebugInfo {
  subprogram: DebugScopeId;
  /** By rising position. */
  marks: DebugMark[];
  homes: DebugHome[];
  /** By block, and then in the order in which they take effect. */
  bindings: DebugBinding[];
}

/** Where in the source the code at a position comes from. */
export function locationAt({ marks }: FunctionDebugInfo, position: Position): DebugLocationId | undefined {
  const count = countUpTo(marks.length, (index) => marks[index].position, position);
  return count === 0 ? undefined : marks[count - 1].location;
}
