import type { DebugFileId, DebugGlobal, DebugInfo, DebugScopeId, DebugSubprogram } from '../debug/debug-info.js';
import type { DebugVariable } from '../debug/debug-info.js';
import type { DebugType, DebugTypeId, DebugVariableId } from '../debug/debug-types.js';
import { LineIndex } from '../debug/line-index.js';
import { refuse } from '../errors.js';
import { type Fields, optional } from '../fields.js';
import type { SymbolAddress } from '../operands.js';
import type { Position, Source } from '../source.js';
import { ArgumentChecker } from './argument-checker.js';

/** A function of the source. What is left out is in the main file, at no line, and external. */
export type SubprogramDescription = Pick<DebugSubprogram, 'name'> & Partial<Omit<DebugSubprogram, 'kind'>>;
/** What a debugger is told of a global variable. Only its type must be given. */
export type GlobalDescription = Pick<DebugGlobal, 'type'> & Partial<Omit<DebugGlobal, 'symbol' | 'constant'>>;

const DECLARED = { file: optional('integer'), line: optional('integer'), external: optional('boolean') };
const SUBPROGRAM: Fields<SubprogramDescription> = {
  name: ['string'],
  ...DECLARED,
  type: optional('integer'),
  prototyped: optional('boolean'),
  callable: optional('boolean'),
};
const GLOBAL: Fields<GlobalDescription> = {
  name: optional('string'),
  ...DECLARED,
  type: ['integer'],
  scope: optional('integer'),
};
const check = new ArgumentChecker(refuse);

/** Describes what the whole of a front end's source shares: its files, types, globals and subprograms. */
export class DebugBuilder {
  /** @internal */
  constructor(private readonly info: DebugInfo) {}

  /** Adds a source file beside the main one. */
  file(path: string): DebugFileId {
    const known = this.info.files.indexOf(path);
    return known >= 0 ? known : this.info.files.push(path) - 1;
  }

  /** For a type that leads back to itself, give a function of its id. */
  type(description: DebugType | ((self: DebugTypeId) => DebugType)): DebugTypeId {
    const id = this.info.types.push({ kind: 'pointer' }) - 1;
    this.info.types[id] = typeof description === 'function' ? description(id) : description;
    return id;
  }

  global(address: SymbolAddress, description: GlobalDescription): void {
    const symbol = check.wholeSymbol(address);
    check.fields('the description of a global', description, GLOBAL);
    const { name = symbol, file = 0, line = 0, external = true } = description;
    this.info.globals.push({ ...description, name, file, line, external, symbol });
  }

  /** For `describe` and `inline`. */
  subprogram(description: SubprogramDescription): DebugScopeId {
    check.fields('the description of a subprogram', description, SUBPROGRAM);
    const { file = 0, line = 0, external = true } = description;
    return this.info.scopes.push({ kind: 'subprogram', ...description, file, line, external }) - 1;
  }
}

/** What the functions of a module that is being described share. */
export class DescribedUnit {
  readonly lines: LineIndex | undefined;
  private readonly declared = new Map<string, DebugVariableId>();
  private readonly blocks = new Map<string, DebugScopeId>();
  private lastPosition: Position;

  constructor(
    readonly info: DebugInfo,
    source: Source | undefined,
  ) {
    this.lines = source && new LineIndex(source.text);
    this.lastPosition = source?.text.length ?? 0;
  }

  /** Each copy of a subprogram's body declares its variables again, and they are the same ones. */
  declare(variable: DebugVariable): DebugVariableId {
    const { scope, file, line, type, parameter, artificial, name } = variable;
    const key = `${scope} ${file} ${line} ${type} ${parameter} ${artificial} ${name}`;
    const id = this.declared.get(key) ?? this.info.variables.push(variable) - 1;
    this.declared.set(key, id);
    return id;
  }

  /** So are its blocks, which are known by their order. */
  block(parent: DebugScopeId, ordinal: number): DebugScopeId {
    const key = `${parent} ${ordinal}`;
    const id = this.blocks.get(key) ?? this.info.scopes.push({ kind: 'block', parent }) - 1;
    this.blocks.set(key, id);
    return id;
  }

  /** It lies beyond the source's text, so it is no other instruction's. */
  newPosition(): Position {
    return ++this.lastPosition;
  }
}
