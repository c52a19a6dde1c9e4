/**
 * What one function says of its source. `#dbg_*` records and `llvm.dbg.*` calls are only noted where they stand, and
 * read once the body is complete, in a way that adds no instruction, local or symbol.
 */
import { type BlockId, type Operand, type Position, symbolAddress } from '@placement/ir';
import { toOperand } from '@placement/ir/internal';
import type { Emitter } from '../function/emitter.js';
import type { Labels } from '../function/labels.js';
import type { Scope } from '../function/scope.js';
import type { ConstantReader } from '../module/link-time-values.js';
import { symbolName } from '../module/symbol-table.js';
import { readLiteral } from '../syntax/constants.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';
import { readField, skipOperand, type Field } from './metadata.js';

export interface Point {
  readonly block: BlockId;
  readonly index: number;
}

export interface DebugRecord extends Point {
  readonly kind: string;
  readonly position: Position;
  /** The first operand, or nothing if it is out of reach. */
  readonly parts: readonly Operand[];
  readonly variable: Field | undefined;
  readonly expression: Field | undefined;
  readonly location: Field | undefined;
  /** For `assign`: the store that it stands for, and where that writes. */
  readonly store: { id: Field | undefined; address: Operand | undefined; expression: Field | undefined } | undefined;
}

const RECORD = /^(?:dbg_|llvm\.dbg\.)(value|declare|assign)$/;

export class FunctionNotes {
  /** For each instruction, its position and its `!dbg` node. */
  readonly positions: Position[] = [];
  readonly locations: (Name | undefined)[] = [];
  /** The points just before the instructions that carry each `!DIAssignID`. */
  readonly stores = new Map<Name, Point[]>();
  private readonly unread: (Point & { position: Position })[] = [];
  private firstStepAfterPhis = 0;
  private firstOfInstruction = 0;

  constructor(
    private readonly module: ConstantReader,
    readonly reader: { readonly emit: Emitter; readonly scope: Scope; readonly labels: Labels },
    readonly subprogram: Name,
  ) {}

  /** The steps so far are no instructions of the current block. */
  startInstructions(): void {
    this.firstStepAfterPhis = this.reader.emit.ssa.stepCount;
  }

  noteInstruction(): void {
    this.positions.push(this.reader.emit.position);
    this.locations.push(undefined);
    this.firstOfInstruction = this.reader.emit.ssa.stepCount - this.firstStepAfterPhis;
  }

  noteAttachment(kind: Name, node: Name): void {
    if (kind === 'dbg') this.locations[this.locations.length - 1] = node;
    if (kind !== 'DIAssignID') return;
    const points = this.stores.get(node) ?? [];
    points.push({ block: this.reader.labels.order.length - 1, index: this.firstOfInstruction });
    this.stores.set(node, points);
  }

  /** The scanner is at the name of a record or of an intrinsic. */
  noteRecord(): void {
    const { name, start: position } = this.module.scanner;
    const { labels, emit } = this.reader;
    if (!RECORD.test(String(name))) return;
    this.unread.push({ block: labels.order.length - 1, index: emit.ssa.stepCount - this.firstStepAfterPhis, position });
  }

  readRecords(): DebugRecord[] {
    return this.unread.map((point) => this.readRecord(point));
  }

  private readRecord({ block, index, position }: Point & { position: Position }): DebugRecord {
    const { scanner } = this.module;
    scanner.seek(position);
    const isCall = scanner.at(Token.Global);
    const kind = String(scanner.name).replace(RECORD, '$1');
    scanner.advance();
    scanner.expect(Token.OpenParenthesis);
    const parts = this.readParts();
    const [variable, expression] = [readNextField(scanner), readNextField(scanner)];
    let store: DebugRecord['store'];
    if (kind === 'assign') {
      const id = readNextField(scanner);
      scanner.expect(Token.Comma);
      store = { id, address: this.readParts().at(0), expression: readNextField(scanner) };
    }
    const location = isCall ? readCallLocation(scanner) : readNextField(scanner);
    return { kind, block, index, position, parts, variable, expression, location, store };
  }

  private readParts(): readonly Operand[] {
    const { scanner } = this.module;
    scanner.acceptWord('metadata');
    const parts = scanner.at(Token.Metadata) ? [] : this.acceptParts();
    skipOperand(scanner);
    return parts;
  }

  /** Takes only a local or a literal: anything else would need instructions. */
  private acceptParts(): readonly Operand[] {
    const { scanner, types, symbols } = this.module;
    const { scope, emit } = this.reader;
    const type = types.read();
    if (scanner.at(Token.Local)) {
      const parts = scope.partsOf(scanner.name);
      if (parts === undefined) throw scanner.error(`%${scanner.name} is not defined`);
      // The fields of a struct may have padding between them.
      return type.kind === 'scalar' || type.kind === 'vector' ? parts.map((part) => toOperand(emit.ssa, part)) : [];
    }
    if (type.kind !== 'scalar') return [];
    if (scanner.at(Token.Global)) {
      const name = symbolName(scanner.name);
      return symbols.isThreadLocal(name) ? [] : [symbolAddress(name)];
    }
    const literal = /^(?:true|false|null|)$/.test(scanner.word) ? readLiteral(scanner, type.scalar) : undefined;
    return literal === undefined ? [] : [literal];
  }
}

function readNextField(scanner: Scanner): Field | undefined {
  scanner.expect(Token.Comma);
  scanner.acceptWord('metadata');
  return readField(scanner);
}

function readCallLocation(scanner: Scanner): Field | undefined {
  while (!scanner.startsLine && !(scanner.at(Token.Metadata) && scanner.name === 'dbg')) scanner.advance();
  if (scanner.startsLine) return undefined;
  scanner.advance();
  return readField(scanner);
}
