import type { Module, ModuleSymbol } from '../module.js';
import { type SymbolAddress, symbolAddress } from '../operands.js';
import type { Signature } from '../signature.js';
import type { Position } from '../source.js';
import { declaration, StringPool } from '../symbols.js';
import { spellName } from './lexicon.js';
import type { Mention } from './parse-constants.js';
import type { DebugParser } from './parse-debug.js';
import type { Scanner } from './scanner.js';

/** The symbols of a file while it is read. */
export class ModuleScope {
  /** The signatures that calls follow: those of definitions, and of the declarations that give one. */
  readonly prototypes = new Map<string, Signature>();
  debug: DebugParser | undefined;
  private readonly symbols = new Map<string, ModuleSymbol>();
  private readonly firstMentions = new Map<string, Position>();
  private readonly strings = new StringPool((name) => this.symbols.has(name));

  constructor(
    readonly scanner: Scanner,
    readonly module: Module,
  ) {}

  readonly mention: Mention = (symbol, position) => {
    if (!this.symbols.has(symbol) && !this.firstMentions.has(symbol)) this.firstMentions.set(symbol, position);
  };

  define(symbol: ModuleSymbol): void {
    if (this.symbols.has(symbol.name))
      this.scanner.fail(`@${spellName(symbol.name)} is defined twice`, symbol.position);
    this.symbols.set(symbol.name, symbol);
    this.module.symbols.push(symbol);
  }

  /** Declares a callee that the file has not, and says whether it is defined elsewhere. */
  declareCallee(name: string, position: Position): boolean {
    if (!this.symbols.has(name)) this.define(declaration(name, position));
    return this.symbols.get(name)?.kind === 'declaration';
  }

  string(bytes: Uint8Array, position: Position): SymbolAddress {
    return symbolAddress(this.strings.intern(bytes, position, (data) => this.define(data)));
  }

  checkMentions(): void {
    for (const [name, position] of this.firstMentions) {
      if (this.symbols.has(name)) continue;
      const symbol = `@${spellName(name)}`;
      this.scanner.fail(`${symbol} is not defined; if it comes from another file, add \`declare ${symbol}\``, position);
    }
  }
}
