/** Reads the lines that start with `debug`, which print-debug.ts writes. */
import type * as z from 'zod';
import type { DebugInfo, FunctionDebugInfo } from '../debug/debug-info.js';
import type { BlockId, Operand } from '../operands.js';
import type { Position } from '../source.js';
import { checkDebugTables, type Table, TABLES } from '../validate/check-debug-tables.js';
import { type DebugSchemas, debugSchemas } from '../validate/debug-schema.js';
import { operand } from '../validate/schema.js';
import { firstIssue } from '../validate/first-issue.js';
import { textOfString } from './lexicon.js';
import type { Scanner } from './scanner.js';

/** Fields nest no deeper than this in any schema. */
const DEEPEST = 4;

export class DebugParser {
  private readonly schemas: DebugSchemas = debugSchemas(operand);
  private readonly positions = new Map<Table, Position[]>(TABLES.map((table) => [table, []]));
  private readonly info: DebugInfo;
  private readonly position: Position;

  /** Reads what follows the module's first `debug`. */
  constructor(private readonly scanner: Scanner) {
    const position = (this.position = scanner.position);
    scanner.expect('unit');
    const unit = this.check(this.schemas.unit, this.field(), position);
    this.info = { ...unit, files: [], types: [], scopes: [], locations: [], variables: [], globals: [] };
  }

  parseTableEntry(): void {
    const { scanner } = this;
    const { position } = scanner;
    const table = scanner.expectOneOf(TABLES);
    const entries: unknown[] = this.info[`${table}s`];
    if (scanner.count() !== entries.length) scanner.fail(`the next debug ${table} is ${entries.length}`, position);
    scanner.expect('=');
    entries.push(this.check<unknown>(this.schemas[table], this.field(), position));
    this.positions.get(table)?.push(position);
  }

  /** Reads a line of a body, which stands after `index` instructions of the block. */
  parseBodyLine(
    known: FunctionDebugInfo | undefined,
    point: { block: BlockId; index: number },
    readOperand: () => Operand,
  ): FunctionDebugInfo {
    const { scanner, schemas } = this;
    const { position } = scanner;
    if (known === undefined) {
      scanner.expect('subprogram');
      return { subprogram: scanner.count(), marks: [], homes: [], bindings: [] };
    }
    const word = scanner.expectOneOf(['at', 'home', 'bind']);
    if (word === 'at') {
      known.marks.push({ position, location: scanner.accept('none') ? undefined : scanner.count() });
      return known;
    }
    const subject = this.record(0);
    scanner.expect('=');
    const place = this.record(0, readOperand);
    if (word === 'home') known.homes.push(this.check(schemas.home, { ...subject, place }, position));
    else known.bindings.push(this.check(schemas.binding, { ...subject, ...point, place }, position));
    return known;
  }

  finish(): DebugInfo {
    if (this.info.files.length === 0) this.scanner.fail('a unit needs its source as `debug file 0`', this.position);
    checkDebugTables(this.info, (table, id, reason) => this.scanner.fail(reason, this.positions.get(table)?.[id]));
    return this.info;
  }

  private check<Value>(schema: z.ZodType<Value>, value: unknown, position: Position): Value {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const { path, message } = firstIssue(schema, value);
    return this.scanner.fail(`${path.join('.') || 'this'} is malformed: ${message}`, position);
  }

  private field(key = '', depth = 0): unknown {
    const { scanner } = this;
    if (depth > DEEPEST) scanner.fail('this is nested too deeply');
    if (scanner.is('string')) return textOfString(scanner.stringBody());
    if (scanner.at('[')) return scanner.bracketed('[]', () => this.field('', depth + 1));
    if (scanner.at('true') || scanner.at('false')) return scanner.advance() === 'true';
    if (!scanner.is('number') && !scanner.at('-')) return this.record(depth);
    const sign = scanner.accept('-') ? -1n : 1n;
    if (!/^(?:\d+|0x[\da-f]+)$/i.test(scanner.text)) scanner.expected('a whole number');
    const value = sign * BigInt(scanner.advance());
    return key === 'value' || key === 'constant' ? value : Number(value);
  }

  private record(depth: number, readOperand?: () => Operand): Record<string, unknown> {
    const { scanner } = this;
    const fields = new Map<string, unknown>(scanner.is('word') ? [['kind', scanner.advance()]] : []);
    scanner.bracketed('()', () => {
      if (!scanner.is('word')) scanner.expected('the name of a field');
      if (fields.has(scanner.text)) scanner.fail(`the field ${scanner.text} stands twice`);
      const key = scanner.advance();
      scanner.expect(':');
      const isOperand = readOperand !== undefined && (key === 'value' || key === 'address');
      fields.set(key, isOperand ? readOperand() : this.field(key, depth + 1));
    });
    return Object.fromEntries(fields);
  }
}
