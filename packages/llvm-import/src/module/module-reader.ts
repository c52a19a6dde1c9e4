import type { Hook, Source, TargetName } from '@placement/ir';
import { DebugReader } from '../debug/debug-reader.js';
import { ConventionTree } from '../function/convention.js';
import { SharedLocals } from '../function/shared-locals.js';
import type { Value } from '../function/value.js';
import { Scanner, type Name } from '../syntax/scanner.js';
import { TypeReader } from '../syntax/type-reader.js';
import type { LlvmType } from '../syntax/types.js';
import { Annotations } from './annotations.js';
import { SymbolTable } from './symbol-table.js';

/** All that is known of the module so far. */
export class ModuleReader {
  readonly scanner: Scanner;
  readonly types: TypeReader;
  readonly symbols: SymbolTable;
  readonly annotations: Annotations;
  readonly debug: DebugReader;
  readonly constructors: Hook[] = [];
  readonly destructors: Hook[] = [];
  target: TargetName | undefined = undefined;

  // Functions share these, which spares both time and memory.
  readonly conventions = new ConventionTree();
  readonly locals = new SharedLocals();
  readonly literals = new Map<LlvmType, Map<Name, Value>>();

  constructor(source: Source) {
    this.scanner = new Scanner(source);
    this.types = new TypeReader(this.scanner);
    this.symbols = new SymbolTable(this.scanner);
    this.annotations = new Annotations(this.scanner);
    this.debug = new DebugReader(this.scanner);
  }
}
