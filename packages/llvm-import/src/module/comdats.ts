import type { Position, SectionGroup } from '@placement/ir';
import { SYMBOL_PROPERTIES } from '../lists/symbol-properties.js';
import { Token, type Scanner } from '../syntax/scanner.js';
import { symbolName, type SymbolTable } from './symbol-table.js';

/** The module's comdats. A member may come before its comdat, so all members share one object that is filled in later. */
export class Comdats {
  private readonly groups = new Map<string, { name: string; comdat: boolean }>();
  private readonly defined = new Set<string>();

  constructor(
    private readonly scanner: Scanner,
    private readonly symbols: SymbolTable,
  ) {}

  /** Reads `$name = comdat any`. */
  readDefinition(): void {
    const scanner = this.scanner;
    const group = this.groupOf(this.readName(), scanner.start);
    this.defined.add(group.name);
    scanner.expect(Token.Equals);
    scanner.expectWord('comdat');
    if (!scanner.at(Token.Word)) throw scanner.expected('how to choose among the copies');
    SYMBOL_PROPERTIES.admit(scanner, 'comdat', scanner.word);
    group.comdat = scanner.word === 'any';
    scanner.advance();
  }

  /** Reads `comdat($name)`, or `comdat` alone for the one that has the member's name. */
  readUse(member: string): SectionGroup {
    const scanner = this.scanner;
    const position = scanner.start;
    scanner.expectWord('comdat');
    if (!scanner.accept(Token.OpenParenthesis)) return this.groupOf(member, position);
    const group = this.groupOf(this.readName(), position);
    scanner.expect(Token.CloseParenthesis);
    return group;
  }

  private readName(): string {
    const scanner = this.scanner;
    const word = scanner.word;
    if (!word.startsWith('$')) throw scanner.expected('the name of a comdat');
    scanner.advance();
    return symbolName(word === '$' ? scanner.readString() : word.slice(1));
  }

  private groupOf(name: string, position: Position): { name: string; comdat: boolean } {
    let group = this.groups.get(name);
    if (group === undefined) {
      this.groups.set(name, (group = { name, comdat: true }));
      const objection = () => (this.defined.has(name) ? undefined : `comdat $${name} is not defined`);
      this.symbols.lateChecks.push({ position, objection });
    }
    return group;
  }
}
