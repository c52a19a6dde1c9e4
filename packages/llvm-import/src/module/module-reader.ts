import type { Alias, DataDefinition, FunctionHeader, TargetName } from '@placement/ir';
import type { DescribedGlobal } from '../debug/debug-reader.js';
import { Metadata } from '../debug/metadata.js';
import { type Convention, newConvention } from '../function/convention.js';
import { type Attributed, readParameter, readTrailerPiece } from '../syntax/attributes.js';
import { expectType } from '../syntax/constants.js';
import { Phrases } from '../syntax/phrases.js';
import { type Name, type Scanner, Token } from '../syntax/scanner.js';
import { TypeReader } from '../syntax/type-reader.js';
import { Annotations } from './annotations.js';
import { Comdats } from './comdats.js';
import { SpecialGlobals } from './special-globals.js';
import { SymbolTable } from './symbol-table.js';

/** All that is known of the module so far. */
export class ModuleReader {
  readonly types = new TypeReader(this.scanner);
  readonly symbols = new SymbolTable(this.scanner);
  readonly annotations = new Annotations(this.scanner);
  readonly metadata = new Metadata(this.scanner);
  readonly comdats = new Comdats(this.scanner, this.symbols);
  readonly specialGlobals = new SpecialGlobals(this);
  /** Each function's `!func_sanitize` node. */
  readonly sanitiserMarks = new Map<FunctionHeader, Name>();
  /** Each definition's `!associated` node. */
  readonly associations = new Map<FunctionHeader | DataDefinition, Name>();
  readonly describedGlobals: DescribedGlobal[] = [];
  /** The lines of `module asm`. */
  readonly assembly: string[] = [];
  readonly indirectFunctions = new Set<Alias>();
  target: TargetName | undefined = undefined;

  // What stands between the operands of instructions.
  readonly parameter = new Phrases(this.scanner, () => readParameter(this));
  readonly trailerPiece = new Phrases(this.scanner, () => readTrailerPiece(this.scanner));
  readonly typeAfterComma = this.afterComma(() => this.types.readValueType());
  readonly pointerAfterComma = this.afterComma(() => expectType(this, this.types.pointer));
  readonly labelAfterComma = this.afterComma(() => this.scanner.expectWord('label'));
  readonly typeAfterTo = new Phrases(this.scanner, () => {
    this.scanner.expectWord('to');
    return this.types.readValueType();
  });
  private readonly conventions = new Map<string, Convention>();

  constructor(readonly scanner: Scanner) {}

  conventionOf(result: Attributed, parameters: readonly Attributed[], variadic: boolean): Convention {
    let key = variadic ? `...${result.key}` : result.key;
    for (let index = 0; index < parameters.length; index++) key += parameters[index].key;
    let convention = this.conventions.get(key);
    if (!convention) this.conventions.set(key, (convention = newConvention(this.target, result, parameters, variadic)));
    return convention;
  }

  private afterComma<Meaning>(parse: () => Meaning): Phrases<Meaning> {
    return new Phrases(this.scanner, () => {
      this.scanner.expect(Token.Comma);
      return parse();
    });
  }
}
