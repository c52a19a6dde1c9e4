import type { DataDefinition, FunctionHeader, TargetName } from '@placement/ir';
import type { DescribedGlobal } from '../debug/debug-reader.js';
import { Metadata } from '../debug/metadata.js';
import { type Convention, ConventionTree } from '../function/convention.js';
import { type Attributed, readParameter, readTrailerPiece } from '../syntax/attributes.js';
import { expectType } from '../syntax/constants.js';
import { Phrases } from '../syntax/phrases.js';
import { type Name, type Scanner, Token } from '../syntax/scanner.js';
import { TypeReader } from '../syntax/type-reader.js';
import type { LlvmType, ScalarType } from '../syntax/types.js';
import { Annotations } from './annotations.js';
import { Comdats } from './comdats.js';
import { SpecialGlobals } from './special-globals.js';
import { SymbolTable } from './symbol-table.js';

/** All that is known of the module so far. */
export class ModuleReader {
  readonly types: TypeReader;
  readonly symbols: SymbolTable;
  readonly annotations: Annotations;
  readonly metadata: Metadata;
  readonly comdats: Comdats;
  readonly specialGlobals = new SpecialGlobals(this);
  /** Each function's `!func_sanitize` node. */
  readonly sanitiserMarks = new Map<FunctionHeader, Name>();
  /** Each definition's `!associated` node. */
  readonly associations = new Map<FunctionHeader | DataDefinition, Name>();
  readonly describedGlobals: DescribedGlobal[] = [];
  target: TargetName | undefined = undefined;

  // What stands between the operands of instructions.
  readonly parameter: Phrases<Attributed>;
  readonly typeAfterComma: Phrases<LlvmType>;
  readonly pointerAfterComma: Phrases<ScalarType>;
  readonly typeAfterTo: Phrases<LlvmType>;
  readonly trailerPiece: Phrases<ReturnType<typeof readTrailerPiece>>;
  private readonly conventions = new ConventionTree();

  constructor(readonly scanner: Scanner) {
    this.comdats = new Comdats(scanner);
    this.types = new TypeReader(scanner);
    this.symbols = new SymbolTable(scanner);
    this.annotations = new Annotations(scanner);
    this.metadata = new Metadata(scanner);
    this.parameter = new Phrases(scanner, () => readParameter(this));
    this.typeAfterComma = new Phrases(scanner, () => {
      scanner.expect(Token.Comma);
      return this.types.readValueType();
    });
    this.pointerAfterComma = new Phrases(scanner, () => {
      scanner.expect(Token.Comma);
      expectType(this, this.types.pointer);
      return this.types.pointer;
    });
    this.typeAfterTo = new Phrases(scanner, () => {
      scanner.expectWord('to');
      return this.types.readValueType();
    });
    this.trailerPiece = new Phrases(scanner, () => readTrailerPiece(scanner));
  }

  conventionOf(result: Attributed, parameters: readonly Attributed[], variadic: boolean): Convention {
    return this.conventions.find(this.target === 'aarch64', result, parameters, variadic);
  }
}
