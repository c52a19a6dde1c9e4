import type { Branch, Call, ModuleSymbol, Position } from '@placement/ir';
import type { Metadata } from '../debug/metadata.js';
import { reachableBlocks } from '../function/reachable.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';
import { AttributeSet, valueAmong } from './attribute-set.js';
import { honourDataAttributes, honourFunctionAttributes } from './honour-attributes.js';

/** Attributes as they stand on a header, a global or a call: groups such as `#3`, and words. */
export type FunctionAttributes = readonly AttributeSet[];

export const NO_FUNCTION_ATTRIBUTES: FunctionAttributes = [];
const BRANCH_WEIGHTS = '= !{!"branch_weights"';

/** Attribute groups and metadata stand at the end of the file, so what refers to them is completed afterwards. */
export class Annotations {
  /** Where each list such as `!llvm.ident` stands. */
  readonly namedLists = new Map<string, Position>();
  private readonly groups = new Map<Name, AttributeSet>();
  private readonly probabilities = new Map<Name, number>();
  private readonly weighted: { branch: Branch; node: Name }[] = [];
  private readonly calls: { call: Call; attributes: FunctionAttributes }[] = [];
  private readonly setsOnCalls: AttributeSet[] = [];
  private readonly symbols: { symbol: ModuleSymbol; attributes: FunctionAttributes }[] = [];

  constructor(private readonly scanner: Scanner) {}

  /** Whether the line goes on with a group, a word or a string. */
  seesAttribute(): boolean {
    const scanner = this.scanner;
    return !scanner.startsLine && (scanner.at(Token.Hash) || scanner.at(Token.Word) || scanner.at(Token.String));
  }

  /** Reads one group or attribute, and gives the list with that at its end. */
  readOnto(attributes: FunctionAttributes): FunctionAttributes {
    const scanner = this.scanner;
    let set: AttributeSet;
    if (scanner.at(Token.Hash)) set = this.readGroupName();
    else {
      set = new AttributeSet();
      set.isDefined = true;
      set.readOne(scanner);
    }
    return attributes.length === 0 ? set.alone : [...attributes, set];
  }

  /** Reads what follows a call's arguments. */
  readCallAttributes(): FunctionAttributes {
    const scanner = this.scanner;
    let attributes = NO_FUNCTION_ATTRIBUTES;
    while (this.seesAttribute()) {
      const position = scanner.start;
      attributes = this.readOnto(attributes);
      const set = attributes[attributes.length - 1];
      if (set.firstCall !== undefined) continue;
      set.firstCall = position;
      this.setsOnCalls.push(set);
    }
    if (scanner.accept(Token.OpenBracket)) {
      const position = scanner.start;
      throw scanner.error(`the operand bundle \`${scanner.readString()}\` is not supported`, position);
    }
    return attributes;
  }

  noteCall(call: Call, attributes: FunctionAttributes): void {
    this.calls.push({ call, attributes });
  }

  noteSymbol(symbol: ModuleSymbol, attributes: FunctionAttributes): void {
    if (attributes.length > 0) this.symbols.push({ symbol, attributes });
  }

  noteWeights(branch: Branch, node: Name): void {
    this.weighted.push({ branch, node });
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
  finish(all: readonly ModuleSymbol[]): void {
    for (const { branch, node } of this.weighted) branch.probability = this.probabilities.get(node);
    for (const { symbol, attributes } of this.symbols) {
      for (const set of attributes) this.admit(set, symbol.position, symbol.kind === 'function');
      if (valueAmong(attributes, 'nonlazybind') !== undefined && symbol.preemptible) symbol.eager = true;
      if (symbol.kind === 'function') honourFunctionAttributes(symbol, attributes);
      else if (symbol.kind === 'data') honourDataAttributes(symbol, attributes);
    }
    for (const set of this.setsOnCalls) this.admit(set, set.firstCall ?? 0, false);
    const returningTwice = this.symbolsWith('returns_twice');
    for (const { call, attributes } of this.calls) {
      call.returnsTwice = valueAmong(attributes, 'returns_twice') !== undefined || returningTwice.has(calleeOf(call));
    }
    this.refuseForbiddenCalls(all);
  }

  /** The names of the symbols that have an honoured attribute, each with its value. */
  private symbolsWith(attribute: string): Map<string, string> {
    const found = new Map<string, string>();
    for (const { symbol, attributes } of this.symbols) {
      const value = valueAmong(attributes, attribute);
      if (value !== undefined) found.set(symbol.name, value);
    }
    return found;
  }

  /** C's attribute `error` has the back end report each call that is left. */
  private refuseForbiddenCalls(all: readonly ModuleSymbol[]): void {
    const messages = this.symbolsWith('dontcall-error');
    if (messages.size === 0) return;
    const blocks = all.flatMap((symbol) => (symbol.kind === 'function' ? [...reachableBlocks(symbol.blocks)] : []));
    for (const step of blocks.flatMap(({ instructions }) => instructions)) {
      if (step.kind !== 'call' || !messages.has(calleeOf(step))) continue;
      throw this.scanner.error(`@${calleeOf(step)} must not be called: ${messages.get(calleeOf(step))}`, step.position);
    }
  }

  private admit(set: AttributeSet, position: Position, hasBody: boolean): void {
    const objection = set.isDefined
      ? (set.objection ?? (hasBody ? set.objectionToBody : undefined))
      : `attribute group ${set.label} is not defined: is the file cut short?`;
    if (objection !== undefined) throw this.scanner.error(objection, position);
  }

  private readGroupName(): AttributeSet {
    const name = this.scanner.readName(Token.Hash, 'an attribute group');
    let group = this.groups.get(name);
    if (group === undefined) this.groups.set(name, (group = new AttributeSet(`#${name}`)));
    return group;
  }
}

/** Empty for a call through a pointer. */
function calleeOf({ callee }: Call): string {
  return typeof callee !== 'number' && callee.kind === 'symbol' ? callee.symbol : '';
}
