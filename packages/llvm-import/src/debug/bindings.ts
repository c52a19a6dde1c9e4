/**
 * Turns a function's records into homes and bindings. Whatever cannot be said exactly becomes "nothing", so that a
 * variable may be unavailable but is never wrong.
 *
 * An `assign` record marks where the source assigns to a variable that lives in memory, and names the store that does
 * it. The optimiser may have moved or deleted that store, and then memory does not hold what the source says.
 */
import {
  bitsOf,
  type DebugBinding,
  type DebugHome,
  type DebugMemory,
  type DebugSubject,
  integer,
  isWideFloat,
  type Operand,
  type Type,
} from '@placement/ir';
import { bytesOfDebugType } from '@placement/ir/internal';
import { pieceOf, stepsOf } from './expressions.js';
import type { DebugRecord, FunctionNotes, Point } from './function-notes.js';
import type { Field, Metadata, MetadataNode } from './metadata.js';
import type { Tables } from './tables.js';

type Place = DebugBinding['place'];

const NOTHING: Place = { kind: 'nothing' };

export class BindingReader {
  private readonly homes: DebugHome[] = [];
  private readonly bindings: DebugBinding[] = [];

  constructor(
    private readonly metadata: Metadata,
    private readonly tables: Tables,
    private readonly notes: FunctionNotes,
    private readonly defined: ReadonlySet<string>,
  ) {}

  read(): { homes: DebugHome[]; bindings: DebugBinding[] } {
    for (const record of this.notes.readRecords()) {
      const expression = this.expression(record.expression, record);
      const subject = this.subjectOf(record, expression);
      if (subject === undefined) continue;
      if (record.kind === 'declare') {
        const place = this.memory(record.parts.at(0), expression);
        if (place !== undefined) this.homes.push({ ...subject, place });
      } else if (record.store?.address === undefined)
        this.bind(record, subject, this.valuePlace(record.parts.at(0), expression, this.bitsOf(subject)));
      else this.bindAssignment(record, subject, record.store);
    }
    // The sort is stable, and moves only the bindings that were made for stores elsewhere.
    this.bindings.sort((one, other) => one.block - other.block || one.index - other.index);
    return { homes: this.homes, bindings: this.bindings };
  }

  private subjectOf(record: DebugRecord, expression: MetadataNode): DebugSubject | undefined {
    const { metadata, tables } = this;
    const variable = tables.variable(metadata.required(record.variable, record.position, 'DILocalVariable'));
    if (variable === undefined || record.location === undefined) return undefined;
    const { inlinedAt } = tables.info.locations[tables.location(record.location, record.position)];
    return { variable, inlinedAt, piece: pieceOf(expression) };
  }

  private bindAssignment(record: DebugRecord, subject: DebugSubject, store: NonNullable<DebugRecord['store']>): void {
    const { id, address } = store;
    const points = (typeof id === 'object' && 'reference' in id && this.notes.stores.get(id.reference)) || [];
    const isInPlace = ({ block, index }: Point): boolean => block === record.block && index < record.index;
    const memory = this.memory(address, this.expression(store.expression, record));
    if (memory === undefined || !points.some(isInPlace)) {
      for (const point of [record, ...points]) this.bind(point, subject, NOTHING);
    } else this.bind(record, subject, memory);
  }

  private valuePlace(value: Operand | undefined, expression: MetadataNode, bits: number): Place {
    const steps = stepsOf(expression);
    if (!this.isUsable(value) || steps === undefined || steps.bits < bits) return NOTHING;
    const { offsets, isValue } = steps;
    const type = this.typeOf(value);
    if (offsets.length > 1) {
      // The last load is the debugger's own, if nothing follows it.
      const isMemory = offsets.at(-1) === 0 && type === 'ptr' && (!isValue || bits <= 64);
      return isMemory ? { kind: 'memory', address: value, offsets: offsets.slice(0, -1) } : NOTHING;
    }
    const [addend] = offsets;
    if (addend !== 0 && (!isValue || bits > 64)) return NOTHING;
    // An `f80` lacks only its padding.
    if (isWideFloat(type) ? bits === 128 || bits === bitsOf(type) : bitsOf(type) >= bits)
      return { kind: 'value', value, addend };
    const isTruth = type === 'i1' && typeof value !== 'number' && value.kind === 'integer' && addend === 0;
    return isTruth && bits <= 64 ? { kind: 'value', value: integer('i64', -value.value), addend } : NOTHING;
  }

  private memory(address: Operand | undefined, expression: MetadataNode): DebugMemory | undefined {
    const steps = stepsOf(expression);
    if (!this.isUsable(address) || this.typeOf(address) !== 'ptr') return undefined;
    if (steps === undefined || steps.isValue || steps.bits !== Infinity) return undefined;
    return { kind: 'memory', address, offsets: steps.offsets };
  }

  private typeOf(operand: Operand): Type {
    return typeof operand === 'number' ? this.notes.reader.emit.typeOf(operand) : operand.type;
  }

  private isUsable(operand: Operand | undefined): operand is Operand {
    if (typeof operand !== 'object') return operand !== undefined;
    return operand.kind === 'symbol' ? this.defined.has(operand.symbol) : operand.kind !== 'undefined';
  }

  private bitsOf({ variable, piece }: DebugSubject): number {
    const { types, variables } = this.tables.info;
    return piece?.bits ?? 8 * (bytesOfDebugType(types, variables[variable].type) ?? Infinity);
  }

  private bind({ block, index }: Point, { variable, inlinedAt, piece }: DebugSubject, place: Place): void {
    this.bindings.push({ variable, inlinedAt, piece, block, index, place });
  }

  private expression(field: Field | undefined, { position }: DebugRecord): MetadataNode {
    return this.metadata.required(field, position, 'DIExpression');
  }
}
