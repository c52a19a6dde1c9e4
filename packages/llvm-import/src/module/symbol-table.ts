import { symbolAddress } from '@placement/ir';
import type { Alias, BlockAddress, Position, SsaSymbol, SymbolAddress } from '@placement/ir';
import type { AttributeSet } from './attribute-set.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';
import { declarationOf, LIBRARY_BINDING } from './linkage.js';

interface Entry {
  readonly address: SymbolAddress;
  symbol: SsaSymbol | undefined;
  /** It is used other than as the callee of a call. */
  escapes: boolean;
  /** The first place that gives it a private convention. */
  restriction: { reason: string; position: Position } | undefined;
}

/** What one body, or all that is outside the bodies, refers to. It can be checked only once the module is read. */
export class Mentions {
  /** The symbols that were not yet known. */
  readonly symbols: { entry: Entry; position: Position }[] = [];
  readonly blocks: { address: BlockAddress; position: Position }[] = [];
  /** The attributes on calls that were not yet known to be in order. */
  readonly attributes: { set: AttributeSet; position: Position }[] = [];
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
  mentions = new Mentions();
  /** `refuseExposed` may have something to refuse. */
  mayBeExposed = false;
  private readonly entries = new Map<string, Entry>();
  private readonly symbols: SsaSymbol[] = [];
  private readonly libraryFunctions = new Map<string, Position>();
  /** The block addresses outside the bodies, by the function that they point into. */
  private readonly blocksInData = new Map<string, Mentions['blocks']>();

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

  gatherInto(mentions: Mentions, read: () => void): void {
    const outer = this.mentions;
    this.mentions = mentions;
    try {
      read();
    } finally {
      this.mentions = outer;
    }
  }

  acceptAddress(): SymbolAddress | BlockAddress | undefined {
    const { scanner } = this;
    if (scanner.word === 'blockaddress') return this.readBlockAddress();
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
    const address: BlockAddress = { kind: 'blockAddress', type: 'ptr', function: owner, block };
    this.mentions.blocks.push({ address, position });
    return address;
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
    if (entry.restriction === undefined || position < entry.restriction.position)
      entry.restriction = { reason, position };
  }

  /** All bodies must have been read. */
  refuseExposed(): void {
    const [first] = [...this.entries.values()]
      .flatMap((entry) => (isExposed(entry) && entry.restriction) || [])
      .sort((one, other) => one.position - other.position);
    if (first) throw this.scanner.error(first.reason, first.position);
    this.mayBeExposed = false;
  }

  check({ symbols, attributes }: Mentions): void {
    for (const { entry, position } of symbols) {
      if (entry.symbol === undefined) throw this.scanner.error(`@${entry.address.symbol} is not defined`, position);
    }
    for (const { set, position } of attributes) {
      const objection = set.objectionAt(false);
      if (objection !== undefined) throw this.scanner.error(objection, position);
    }
  }

  /** Checks the block addresses that a function's body holds, and those in data that point into it. */
  checkLabels({ blocks }: Mentions, name: string, labelsOf: (name: string) => ReadonlySet<string> | undefined): void {
    for (const { address, position } of blocks.concat(this.blocksInData.get(name) ?? [])) {
      if (labelsOf(address.function)?.has(address.block) !== true) throw this.noSuchLabel(address, position);
    }
  }

  finish(): SsaSymbol[] {
    for (const [name, position] of this.libraryFunctions) this.define(declarationOf(name, LIBRARY_BINDING, position));
    this.check(this.mentions);
    for (const mention of this.mentions.blocks) {
      const owner = mention.address.function;
      if (this.entryOf(owner).symbol?.kind !== 'function') throw this.noSuchLabel(mention.address, mention.position);
      if (this.blocksInData.get(owner)?.push(mention) === undefined) this.blocksInData.set(owner, [mention]);
    }
    // That section holds the text of annotations, which is no part of the program.
    return this.symbols.filter((symbol) => symbol.kind !== 'data' || symbol.section !== 'llvm.metadata');
  }

  private noSuchLabel(address: BlockAddress, position: Position): Error {
    return this.scanner.error(`@${address.function} has no label %${address.block}`, position);
  }

  private readEntry(): Entry {
    const position = this.scanner.start;
    return this.mention(symbolName(this.scanner.readName(Token.Global, 'a global name')), position);
  }

  private mention(name: string, position: Position): Entry {
    const entry = this.entryOf(name);
    if (entry.symbol === undefined) this.mentions.symbols.push({ entry, position });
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
