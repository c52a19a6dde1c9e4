import { symbolAddress } from '@placement/ir';
import type { Alias, BlockAddress, ModuleSymbol, Position, SymbolAddress } from '@placement/ir';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';
import { declarationOf, LIBRARY_BINDING } from './linkage.js';

interface Entry {
  readonly address: SymbolAddress;
  readonly firstMention: Position;
  symbol: ModuleSymbol | undefined;
  /** It is used other than as the callee of a call. */
  escapes: boolean;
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
  private readonly entries = new Map<string, Entry>();
  private readonly symbols: ModuleSymbol[] = [];
  private readonly blockAddresses: { address: BlockAddress; position: Position }[] = [];
  private readonly libraryFunctions = new Set<Entry>();
  private readonly mustBeInternal: { name: string; reason: string; position: Position }[] = [];

  constructor(private readonly scanner: Scanner) {}

  define(symbol: ModuleSymbol): void {
    const entry = this.entryOf(symbol.name, symbol.position);
    if (entry.symbol === undefined) this.symbols.push(symbol);
    else if (symbol.kind === 'declaration') return;
    // An assembler label can give a declaration and a definition one name.
    else if (entry.symbol.kind === 'declaration') this.symbols[this.symbols.indexOf(entry.symbol)] = symbol;
    else throw this.scanner.error(`@${symbol.name} is defined twice`, symbol.position);
    entry.symbol = symbol;
  }

  readAddress(): SymbolAddress {
    const entry = this.readEntry();
    entry.escapes = true;
    return entry.address;
  }

  readCallee(): SymbolAddress {
    return this.readEntry().address;
  }

  readBlockAddress(): BlockAddress {
    const scanner = this.scanner;
    scanner.expectWord('blockaddress');
    scanner.expect(Token.OpenParenthesis);
    const owner = this.readCallee().symbol;
    scanner.expect(Token.Comma);
    const position = scanner.start;
    const block = localName(scanner.readName(Token.Local, 'a label'));
    scanner.expect(Token.CloseParenthesis);
    const address: BlockAddress = { kind: 'blockAddress', type: 'ptr', function: owner, block };
    this.blockAddresses.push({ address, position });
    return address;
  }

  /** A function of the C library, which is declared unless the module has it already. */
  libraryFunction(name: string, position: Position): SymbolAddress {
    const entry = this.entryOf(name, position);
    this.libraryFunctions.add(entry);
    return entry.address;
  }

  /** The symbol of that name, or what it stands for if it is an alias. */
  resolve(name: string): Exclude<ModuleSymbol, Alias> | undefined {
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
    this.mustBeInternal.push({ name, reason, position });
  }

  finish(): ModuleSymbol[] {
    for (const { address, firstMention } of this.libraryFunctions) {
      this.define(declarationOf(address.symbol, LIBRARY_BINDING, firstMention));
    }
    for (const [name, entry] of this.entries) {
      if (entry.symbol === undefined) throw this.scanner.error(`@${name} is not defined`, entry.firstMention);
    }
    for (const { name, reason, position } of this.mustBeInternal) {
      const { symbol, escapes } = this.entryOf(name, position);
      const isInternal = symbol?.linkage === 'internal' || symbol?.linkage === 'private';
      if (escapes || !isInternal) throw this.scanner.error(reason, position);
    }
    this.checkBlockAddresses();
    // That section holds the text of annotations, which is no part of the program.
    return this.symbols.filter((symbol) => symbol.kind !== 'data' || symbol.section !== 'llvm.metadata');
  }

  private checkBlockAddresses(): void {
    const labels = new Map<string, Set<string>>();
    for (const { address, position } of this.blockAddresses) {
      const owner = this.entryOf(address.function, position).symbol;
      const names =
        labels.get(address.function) ?? new Set(owner?.kind === 'function' ? owner.blocks.map(({ name }) => name) : []);
      labels.set(address.function, names);
      if (!names.has(address.block)) {
        throw this.scanner.error(`@${address.function} has no label %${address.block}`, position);
      }
    }
  }

  private readEntry(): Entry {
    const position = this.scanner.start;
    return this.entryOf(symbolName(this.scanner.readName(Token.Global, 'a global name')), position);
  }

  private entryOf(name: string, position: Position): Entry {
    let entry = this.entries.get(name);
    if (entry === undefined) {
      entry = { address: symbolAddress(name), firstMention: position, symbol: undefined, escapes: false };
      this.entries.set(name, entry);
    }
    return entry;
  }
}
