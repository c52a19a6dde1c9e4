import type { Block, BlockId, Operand, Position } from '@placement/ir';
import type { FunctionNotes } from '../debug/function-notes.js';
import type { ModuleReader } from '../module/module-reader.js';
import type { Scanner } from '../syntax/scanner.js';
import type { TypeReader } from '../syntax/type-reader.js';
import type { Convention } from './convention.js';
import { Emitter } from './emitter.js';
import { Scope } from './scope.js';

/** All that is known of one function so far. */
export class FunctionReader {
  readonly scanner: Scanner;
  readonly types: TypeReader;
  readonly emit: Emitter;
  readonly scope: Scope;
  /** The blocks that have been read to their end. */
  readonly blocks: Block[] = [];
  /** Values that an intrinsic only asks about, and never reads. */
  readonly unevaluated: Operand[] = [];
  /** The instructions that handle exceptions. */
  readonly handlers: { opcode: string; block: BlockId; position: Position }[] = [];
  /** Where the result goes, if the convention returns it in memory. */
  resultAddress: Operand | undefined = undefined;
  /** Set if the function has debug information. */
  notes: FunctionNotes | undefined = undefined;

  constructor(
    readonly module: ModuleReader,
    readonly convention: Convention,
  ) {
    this.scanner = module.scanner;
    this.types = module.types;
    this.emit = new Emitter(module.scanner);
    this.scope = new Scope(module.scanner, this.emit, module.locals);
  }
}
