import type { Position, SsaSymbol } from '@placement/ir';
import type { Metadata } from '../debug/metadata.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';
import { AttributeSet, valueAmong } from './attribute-set.js';
import { honourDataAttributes, honourFunctionAttributes } from './honour-attributes.js';
import type { ModuleFlags } from './honour-flags.js';

const BRANCH_WEIGHTS = '= !{!"branch_weights"';

/** Attribute groups and metadata stand at the end of the file, so what refers to them is completed afterwards. */
export class Annotations {
  /** Where each list such as `!llvm.ident` stands. */
  readonly namedLists = new Map<string, Position>();
  /** By the node of a branch's weights. */
  readonly probabilities = new Map<Name, number>();
  readonly returningTwice = new Set<string>();
  /** The functions that must not be called, each with its message. */
  readonly forbidden = new Map<string, string>();
  private readonly groups = new Map<Name, AttributeSet>();
  private readonly symbols: { symbol: SsaSymbol; attributes: readonly AttributeSet[] }[] = [];

  constructor(private readonly scanner: Scanner) {}

  /** Whether the line goes on with a group, a word or a string. */
  seesAttribute(): boolean {
    const scanner = this.scanner;
    return !scanner.startsLine && (scanner.at(Token.Hash) || scanner.at(Token.Word) || scanner.at(Token.String));
  }

  /** Reads a group such as `#3`, or one attribute. */
  readSet(): AttributeSet {
    if (this.scanner.at(Token.Hash)) return this.readGroupName();
    const set = new AttributeSet();
    set.isDefined = true;
    set.readOne(this.scanner);
    return set;
  }

  noteSymbol(symbol: SsaSymbol, attributes: readonly AttributeSet[]): void {
    // A module's flags may ask something of any function.
    if (attributes.length > 0 || symbol.kind === 'function') this.symbols.push({ symbol, attributes });
  }

  /** Reads `#3 = { ... }`. */
  readGroup(): void {
    const scanner = this.scanner;
    const group = this.readGroupName();
    group.isDefined = true;
    scanner.expect(Token.Equals);
    scanner.expect(Token.OpenBrace);
    while (!scanner.accept(Token.CloseBrace)) group.readOne(scanner);
  }

  /** Reads `!7 = ...`. Only the weights of a two-way branch are read at once. */
  readMetadata(metadata: Metadata): void {
    const scanner = this.scanner;
    const position = scanner.start;
    const node = scanner.readName(Token.Metadata, 'metadata');
    if (!scanner.at(Token.Equals)) throw scanner.expected('`=`');
    metadata.note(node);
    if (typeof node === 'string') this.namedLists.set(node, position);
    if (!scanner.source.text.startsWith(BRANCH_WEIGHTS, scanner.start)) return scanner.skipLine();
    const weights: number[] = [];
    for (scanner.advance(); !scanner.startsLine; scanner.advance()) {
      if (scanner.at(Token.Integer)) weights.push(Number(scanner.name) >>> 0);
    }
    const total = weights[0] + weights[1];
    if (weights.length === 2 && total > 0) this.probabilities.set(node, weights[0] / total);
  }

  /** Refuses or honours each attribute. */
  finish(flags: ModuleFlags): void {
    for (const { symbol, attributes } of this.symbols) {
      for (const set of attributes) {
        const objection = set.objectionAt(symbol.kind === 'function');
        if (objection !== undefined) throw this.scanner.error(objection, symbol.position);
      }
      const message = valueAmong(attributes, 'dontcall-error');
      if (message !== undefined) this.forbidden.set(symbol.name, message);
      if (valueAmong(attributes, 'returns_twice') !== undefined) this.returningTwice.add(symbol.name);
      if (valueAmong(attributes, 'nonlazybind') !== undefined && symbol.preemptible) symbol.eager = true;
      if (symbol.kind === 'function') honourFunctionAttributes(this.scanner, symbol, attributes, flags);
      else if (symbol.kind === 'data') honourDataAttributes(symbol, attributes);
    }
  }

  private readGroupName(): AttributeSet {
    const name = this.scanner.readName(Token.Hash, 'an attribute group');
    let group = this.groups.get(name);
    if (group === undefined) this.groups.set(name, (group = new AttributeSet(`#${name}`)));
    return group;
  }
}
