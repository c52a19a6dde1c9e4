import type { Branch, Call, Position } from '@placement/ir';
import type { Metadata } from '../debug/metadata.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';

/** Function attributes as they stand on a header or a call: groups such as `#3`, and words. */
export type FunctionAttributes = readonly Name[];

const NONE: FunctionAttributes = [];
const BRANCH_WEIGHTS = '= !{!"branch_weights"';

/** Attribute groups and metadata stand at the end of the file, so what refers to them is completed afterwards. */
export class Annotations {
  private readonly groups = new Map<Name, Set<string>>();
  private readonly probabilities = new Map<Name, number>();
  private readonly weighted: { branch: Branch; node: Name }[] = [];
  private readonly calls: { call: Call; attributes: FunctionAttributes }[] = [];
  private readonly functions: { name: string; attributes: FunctionAttributes; position: Position }[] = [];

  constructor(private readonly scanner: Scanner) {}

  /** Reads what follows a call's arguments. */
  readCallAttributes(): FunctionAttributes {
    const scanner = this.scanner;
    let attributes = NONE;
    while (!scanner.startsLine && (scanner.at(Token.Hash) || scanner.at(Token.Word))) {
      const attribute = scanner.word || scanner.name;
      attributes = attributes === NONE ? [attribute] : [...attributes, attribute];
      scanner.advance();
      if (scanner.at(Token.OpenParenthesis)) scanner.skipNested(Token.OpenParenthesis, Token.CloseParenthesis);
    }
    if (scanner.at(Token.OpenBracket)) throw scanner.error('operand bundles are not supported');
    return attributes;
  }

  noteCall(call: Call, attributes: FunctionAttributes): void {
    this.calls.push({ call, attributes });
  }

  noteFunction(name: string, attributes: FunctionAttributes, position: Position): void {
    this.functions.push({ name, attributes, position });
  }

  noteWeights(branch: Branch, node: Name): void {
    this.weighted.push({ branch, node });
  }

  /** Reads `#3 = { ... }`. */
  readGroup(): void {
    const scanner = this.scanner;
    const words = new Set<string>();
    this.groups.set(scanner.readName(Token.Hash, 'an attribute group'), words);
    scanner.expect(Token.Equals);
    scanner.expect(Token.OpenBrace);
    for (; !scanner.accept(Token.CloseBrace); scanner.advance()) {
      if (scanner.at(Token.End)) throw scanner.expected('`}`');
      words.add(scanner.word);
    }
  }

  /** Reads `!7 = ...`. Only the weights of a two-way branch are read at once. */
  readMetadata(metadata: Metadata): void {
    const scanner = this.scanner;
    const node = scanner.readName(Token.Metadata, 'metadata');
    if (!scanner.at(Token.Equals)) throw scanner.expected('`=`');
    metadata.note(node);
    if (!scanner.source.text.startsWith(BRANCH_WEIGHTS, scanner.start)) return scanner.skipLine();
    const weights: number[] = [];
    for (scanner.advance(); !scanner.startsLine; scanner.advance()) {
      if (scanner.at(Token.Integer)) weights.push(Number(scanner.name) >>> 0);
    }
    const total = weights[0] + weights[1];
    if (weights.length === 2 && total > 0) this.probabilities.set(node, weights[0] / total);
  }

  finish(): void {
    for (const { branch, node } of this.weighted) branch.probability = this.probabilities.get(node);
    const returningTwice = new Set<string>();
    for (const { name, attributes, position } of this.functions) {
      if (this.has(attributes, 'naked', position)) {
        throw this.scanner.error('naked functions are not supported', position);
      }
      if (this.has(attributes, 'returns_twice', position)) returningTwice.add(name);
    }
    for (const { call, attributes } of this.calls) {
      const callee = call.callee;
      call.returnsTwice =
        this.has(attributes, 'returns_twice', call.position) ||
        (typeof callee !== 'number' && callee.kind === 'symbol' && returningTwice.has(callee.symbol));
    }
  }

  private has(attributes: FunctionAttributes, word: string, position: Position): boolean {
    for (const attribute of attributes) {
      const group = this.groups.get(attribute);
      if (group === undefined && typeof attribute === 'number') {
        throw this.scanner.error(`attribute group #${attribute} is not defined: is the file cut short?`, position);
      }
      if (attribute === word || group?.has(word) === true) return true;
    }
    return false;
  }
}
