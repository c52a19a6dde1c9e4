import {
  type Alias,
  type BlockAddress,
  type Position,
  type SsaSymbol,
  symbolAddress,
  type SymbolAddress,
} from '@placement/ir';
import { declaration } from '@placement/ir/internal';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';

interface Entry {
  readonly address: SymbolAddress;
  symbol: SsaSymbol | undefined;
  /** It is used other than as the callee of a call. */
  escapes: boolean;
  /** The first place that gives it a private convention. */
  restriction: { reason: string; position: Position } | undefined;
}

/** What can be judged only once the module is read. It gives the reason to refuse it, if there is one. */
export interface LateCheck {
  readonly position: Position;
  readonly objection: (labelsOf: (owner: string) => ReadonlySet<string>) => string | undefined;
}

/** The names of locals and labels in the portable IR. The quotes keep `%"7"` apart from `%7`. */
export function localName(name: Name): string {
  if (typeof name === 'number') return String(name);
  return name.charCodeAt(0) <= 57 && /^\d+$/.test(name) ? `"${name}"` : name;
}

export function symbolName(name: Name): string {
  if (typeof name === 'number') return `__unnamed_${name}`;
  // A leading byte 1 asks that the name be left unmangled, which on Linux all are.
  return name.charCodeAt(0) === 1 ? name.slice(1) : name;
}

/** The module's symbols. A use may come before the definition, so uses are checked at the end. */
export class SymbolTable {
  /** Those of the body that is being read, or else of all that is outside the bodies. */
  lateChecks: LateCheck[] = [];
  /** `refuseExposed` may have something to refuse. */
  mayBeExposed = false;
  private readonly entries = new Map<string, Entry>();
  private readonly symbols: SsaSymbol[] = [];
  private readonly libraryFunctions = new Map<string, Position>();

  constructor(private readonly scanner: Scanner) {}

  define(symbol: SsaSymbol): void {
    const entry = this.entryOf(symbol.name);
    if (entry.symbol === undefined) this.symbols.push(symbol);
    else if (symbol.kind === 'declaration') return;
    // An assembler label can give a declaration and a definition one name.
    else if (entry.symbol.kind === 'declaration') this.symbols[this.symbols.indexOf(entry.symbol)] = symbol;
    else throw this.scanner.error(`@${symbol.name} is defined twice`, symbol.position);
    entry.symbol = symbol;
  }

  acceptAddress(): SymbolAddress | BlockAddress | undefined {
    const { scanner } = this;
    if (scanner.atWord('blockaddress')) return this.readBlockAddress();
    if (scanner.word === 'dso_local_equivalent' || scanner.word === 'no_cfi') scanner.advance();
    if (!scanner.at(Token.Global)) return undefined;
    const entry = this.readEntry();
    entry.escapes = true;
    if (entry.restriction !== undefined) this.mayBeExposed = true;
    return entry.address;
  }

  readCallee(): SymbolAddress {
    return this.readEntry().address;
  }

  private readBlockAddress(): BlockAddress {
    const scanner = this.scanner;
    scanner.expectWord('blockaddress');
    scanner.expect(Token.OpenParenthesis);
    const owner = this.readCallee().symbol;
    scanner.expect(Token.Comma);
    const position = scanner.start;
    const block = localName(scanner.readName(Token.Local, 'a label'));
    scanner.expect(Token.CloseParenthesis);
    const reason = `@${owner} has no label %${block}`;
    this.lateChecks.push({ position, objection: (labelsOf) => (labelsOf(owner).has(block) ? undefined : reason) });
    return { kind: 'blockAddress', type: 'ptr', function: owner, block };
  }

  /** A function of the C library, which is declared unless the module has it already. */
  needLibraryFunction(name: string, position: Position): void {
    this.libraryFunctions.set(name, Math.min(position, this.libraryFunctions.get(name) ?? position));
    this.mention(name, position);
  }

  /** The symbol of that name, or what it stands for if it is an alias. */
  resolve(name: string): Exclude<SsaSymbol, Alias> | undefined {
    let symbol = this.entries.get(name)?.symbol;
    for (let hops = 0; symbol?.kind === 'alias' && hops < this.entries.size; hops++) {
      symbol = this.entries.get(symbol.target.symbol)?.symbol;
    }
    return symbol?.kind === 'alias' ? undefined : symbol;
  }

  isThreadLocal(name: string): boolean {
    const symbol = this.resolve(name);
    return (symbol?.kind === 'data' || symbol?.kind === 'declaration') && symbol.threadLocal;
  }

  /** The module is refused for that reason unless all calls of the function are direct ones from within it. */
  requireInternal(name: string, reason: string, position: Position): void {
    const entry = this.entryOf(name);
    const isDefinedSo = entry.symbol?.position === position && !isExposed(entry);
    if (entry.restriction === undefined && !isDefinedSo) this.mayBeExposed = true;
    if (position < (entry.restriction?.position ?? Infinity)) entry.restriction = { reason, position };
  }

  /** All bodies must have been read. */
  refuseExposed(): void {
    const [first] = [...this.entries.values()]
      .flatMap((entry) => (isExposed(entry) && entry.restriction) || [])
      .sort((one, other) => one.position - other.position);
    if (first) throw this.scanner.error(first.reason, first.position);
    this.mayBeExposed = false;
  }

  finish(): SsaSymbol[] {
    for (const [name, position] of this.libraryFunctions) this.define(declaration(name, position));
    // That section holds the text of annotations, which is no part of the program.
    return this.symbols.filter((symbol) => symbol.kind !== 'data' || symbol.section !== 'llvm.metadata');
  }

  private readEntry(): Entry {
    const position = this.scanner.start;
    return this.mention(symbolName(this.scanner.readName(Token.Global, 'a global name')), position);
  }

  private mention(name: string, position: Position): Entry {
    const entry = this.entryOf(name);
    if (entry.symbol !== undefined) return entry;
    this.lateChecks.push({ position, objection: () => (entry.symbol ? undefined : `@${name} is not defined`) });
    return entry;
  }

  private entryOf(name: string): Entry {
    let entry = this.entries.get(name);
    if (entry === undefined) {
      entry = { address: symbolAddress(name), symbol: undefined, escapes: false, restriction: undefined };
      this.entries.set(name, entry);
    }
    return entry;
  }
}

function isExposed({ symbol, escapes }: Entry): boolean {
  return escapes || (symbol?.linkage !== 'internal' && symbol?.linkage !== 'private');
}
