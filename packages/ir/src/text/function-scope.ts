import type { FunctionDebugInfo } from '../debug/debug-info.js';
import type { Local } from '../module.js';
import { type BlockId, integer, type LocalId, type Operand } from '../operands.js';
import type { Position } from '../source.js';
import type { Type } from '../types.js';
import { bytesOfString } from './lexicon.js';
import type { ModuleScope } from './module-scope.js';
import { acceptType, defaultTypeOf, type Literal, parseConstant, typeLiteral } from './parse-constants.js';
import { nameOf, type Scanner } from './scanner.js';

/** An operand whose type may not be known yet. */
export type Written = Operand | Literal;

/** A local as the text has shown it so far. */
export interface LocalEntry {
  readonly id: LocalId;
  readonly spelling: string;
  readonly name: string;
  readonly firstMention: Position;
  type: Type | undefined;
  mutable: boolean;
  defined: boolean;
}

/** The names of one function while it is read. Text is read in order, so a type is known only below its def. */
export class FunctionScope {
  readonly scanner: Scanner;
  debug: FunctionDebugInfo | undefined;
  private readonly entries: LocalEntry[] = [];
  private readonly entryByKey = new Map<string, LocalEntry>();
  private readonly blockByKey = new Map<string, BlockId>();

  constructor(readonly outer: ModuleScope) {
    this.scanner = outer.scanner;
  }

  local(): LocalEntry {
    const { scanner } = this;
    if (!scanner.is('local')) scanner.expected('a local, such as %x');
    const firstMention = scanner.position;
    const spelling = scanner.advance();
    const key = keyOf(spelling.slice(1));
    let entry = this.entryByKey.get(key);
    if (entry === undefined) {
      const [id, name] = [this.entries.length, nameOfKey(key)];
      entry = { id, spelling, name, firstMention, type: undefined, mutable: false, defined: false };
      this.entries.push(entry);
      this.entryByKey.set(key, entry);
    }
    return entry;
  }

  /** A local for a result that the text doesn't name. */
  discard(type: Type): LocalId {
    const id = this.entries.length;
    this.entries.push({ id, spelling: '', name: '', firstMention: -1, type, mutable: false, defined: true });
    return id;
  }

  /** A parameter or a `var` line, which must come before any other mention. */
  declare(mutable: boolean): LocalEntry {
    const { position } = this.scanner;
    const entry = this.local();
    if (entry.firstMention !== position) {
      this.scanner.fail(`${entry.spelling} has already appeared; declare it once, before its first use`, position);
    }
    entry.mutable = mutable;
    entry.defined = true;
    return entry;
  }

  assign(entry: LocalEntry, type: Type, position: Position): LocalId {
    if (entry.defined && !entry.mutable) {
      const remedy = `to assign it again, declare it with \`var ${entry.spelling}: ${entry.type}\``;
      this.scanner.fail(`${entry.spelling} already has a value; ${remedy}`, position);
    }
    this.settle(entry, type, position);
    entry.defined = true;
    return entry.id;
  }

  settle(entry: LocalEntry, type: Type, position: Position): void {
    entry.type ??= type;
    if (entry.type !== type) this.scanner.fail(`${entry.spelling} has type ${entry.type}, not ${type}`, position);
  }

  written(): Written {
    const { scanner } = this;
    const { position } = scanner;
    if (scanner.is('string')) return this.outer.string(bytesOfString(scanner.stringBody()), position);
    const type = acceptType(scanner);
    if (!scanner.is('local')) return parseConstant(scanner, type, this.outer.mention);
    const entry = this.local();
    if (type !== undefined) this.settle(entry, type, position);
    return entry.id;
  }

  operand(context: Type | undefined): Operand {
    return this.typed(this.written(), context);
  }

  typed(written: Written, context: Type | undefined): Operand {
    if (context === 'ref' && isNull(written)) return integer('ref', 0);
    if (typeof written === 'number' || written.kind !== 'literal') return written;
    return typeLiteral(this.scanner, written, context ?? defaultTypeOf(written));
  }

  knownType(written: Written): Type | undefined {
    if (typeof written === 'number') return this.entries[written].type;
    return written.kind === 'literal' ? undefined : written.type;
  }

  /** The type that the operands share: the first that is known, or else a literal's own. */
  commonType(operands: readonly Written[]): Type {
    // `null` alone is a ptr.
    if (operands.some((operand) => this.knownType(operand) === 'ref')) return 'ref';
    const literals: Literal[] = [];
    for (const operand of operands) {
      const type = this.knownType(operand);
      if (type !== undefined) return type;
      if (typeof operand !== 'number' && operand.kind === 'literal') literals.push(operand);
    }
    if (literals.length > 0) return literals.some((literal) => defaultTypeOf(literal) === 'f64') ? 'f64' : 'i64';
    const [first] = operands;
    if (typeof first !== 'number') return this.scanner.fail('the type here is not known; write it after the result');
    const { spelling, firstMention } = this.entries[first];
    const remedy = `if it is defined below, write its type before it, as in \`i64 ${spelling}\``;
    return this.scanner.fail(`${spelling} is not defined above; ${remedy}`, firstMention);
  }

  locals(): Local[] {
    return this.entries.map(({ name, type, mutable, defined, spelling, firstMention }) =>
      defined && type !== undefined
        ? { name, type, mutable }
        : this.scanner.fail(`${spelling} is never defined`, firstMention),
    );
  }

  atLabel(): boolean {
    return isLabel(this.scanner) && this.scanner.beforeColon();
  }

  /** Reads a label before its colon, and gives the block's name. */
  defineLabel(block: BlockId): string {
    const key = keyOf(this.scanner.text);
    if ((this.blockByKey.get(key) ?? block) !== block) this.scanner.fail(`the label ${this.scanner.text} stands twice`);
    this.blockByKey.set(key, block);
    this.scanner.advance();
    this.scanner.expect(':');
    return nameOfKey(key);
  }

  label(): BlockId {
    const { scanner } = this;
    if (!isLabel(scanner)) scanner.expected('a label');
    const block = this.blockByKey.get(keyOf(scanner.text)) ?? scanner.fail(`no block has the label ${scanner.text}`);
    scanner.advance();
    return block;
  }
}

function isNull(written: Written): boolean {
  return typeof written !== 'number' && written.kind === 'integer' && written.type === 'ptr' && written.value === 0n;
}

function isLabel(scanner: Scanner): boolean {
  return scanner.is('word') || scanner.is('string') || scanner.is('number');
}

/** Keeps a number, which names nothing, apart from a name of digits in quotes. */
function keyOf(spelling: string): string {
  return spelling[0] >= '0' && spelling[0] <= '9' ? spelling : `:${nameOf(spelling)}`;
}

function nameOfKey(key: string): string {
  return key.startsWith(':') ? key.slice(1) : '';
}
