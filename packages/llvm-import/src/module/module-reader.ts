import type { DataDefinition, FunctionDefinition, Source, TargetName } from '@placement/ir';
import { DebugReader } from '../debug/debug-reader.js';
import { ConventionTree } from '../function/convention.js';
import { SharedLocals } from '../function/shared-locals.js';
import type { Value } from '../function/value.js';
import { Scanner, type Name } from '../syntax/scanner.js';
import { TypeReader } from '../syntax/type-reader.js';
import type { LlvmType } from '../syntax/types.js';
import { Annotations } from './annotations.js';
import { Comdats } from './comdats.js';
import { SpecialGlobals } from './special-globals.js';
import { SymbolTable } from './symbol-table.js';

/** All that is known of the module so far. */
export class ModuleReader {
  readonly scanner: Scanner;
  readonly types: TypeReader;
  readonly symbols: SymbolTable;
  readonly annotations: Annotations;
  readonly debug: DebugReader;
  readonly comdats: Comdats;
  readonly specialGlobals = new SpecialGlobals(this);
  /** Each function's `!func_sanitize` node. */
  readonly sanitiserMarks = new Map<FunctionDefinition, Name>();
  /** Each definition's `!associated` node. */
  readonly associations = new Map<FunctionDefinition | DataDefinition, Name>();
  target: TargetName | undefined = undefined;

  // Functions share these, which spares both time and memory.
  readonly conventions = new ConventionTree();
  readonly locals = new SharedLocals();
  readonly literals = new Map<LlvmType, Map<Name, Value>>();

  constructor(source: Source, ignored: ReadonlySet<string>) {
    this.scanner = new Scanner(source, ignored);
    this.comdats = new Comdats(this.scanner);
    this.types = new TypeReader(this.scanner);
    this.symbols = new SymbolTable(this.scanner);
    this.annotations = new Annotations(this.scanner);
    this.debug = new DebugReader(this.scanner);
  }
}
