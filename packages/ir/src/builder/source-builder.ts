import type { DebugFileId, DebugHome, DebugLocationId, DebugPiece, DebugScopeId } from '../debug/debug-info.js';
import type { DebugSubject, DebugVariable, FunctionDebugInfo } from '../debug/debug-info.js';
import { type DebugVariableId, underlyingType } from '../debug/debug-types.js';
import { describeValue, type Fields, isRecord, optional } from '../fields.js';
import type { Position } from '../source.js';
import type { Type } from '../types.js';
import type { BlockWriter } from './block-writer.js';
import type { DescribedUnit } from './debug-builder.js';
import type { Input, Value } from './values.js';

/** A variable is a value, or lies in memory at `address + offsets[0]`, and so on through each further pointer. */
export type VariablePlace = { value: Input } | { address: Value; offsets?: readonly number[] };

/** One variable of the source, in the inlined call where it was declared. */
export type SourceVariable = Readonly<Omit<DebugSubject, 'piece'>>;

/** What a debugger is told of a local variable or a parameter. */
export type VariableDescription = Pick<DebugVariable, 'name' | 'type' | 'parameter' | 'artificial'>;

const VARIABLE: Fields<VariableDescription> = {
  name: ['string'],
  type: ['integer'],
  parameter: optional('integer'),
  artificial: optional('boolean'),
};
const SUBJECT: Fields<SourceVariable> = { variable: ['integer'], inlinedAt: optional('integer') };
const AS_VALUE: Fields<{ value: Input }> = { value: ['object', 'number', 'integer', 'bigint', 'boolean'] };
const IN_MEMORY: Fields<Exclude<VariablePlace, { value: Input }>> = { address: ['object'], offsets: optional('array') };

interface Frame {
  scope: DebugScopeId;
  inlinedAt: DebugLocationId | undefined;
  file: DebugFileId;
  line: number;
  column: number;
}

/** Says where in the source the instructions of a `FunctionBuilder` come from, and where the source's variables are. */
export class SourceBuilder {
  private readonly debug: FunctionDebugInfo;
  private readonly marked = new Map<Position, Frame>();
  /** For each instance of a scope, how many blocks it has opened. */
  private readonly blockCounts = new Map<string, number>();
  private frame: Frame;

  /** @internal */
  constructor(
    private readonly unit: DescribedUnit,
    private readonly writer: BlockWriter,
    subprogram: DebugScopeId,
  ) {
    this.debug = writer.definition.debug = { subprogram, marks: [], homes: [], bindings: [] };
    this.frame = this.frameOf(subprogram, undefined);
    writer.onPosition = (position) => this.follow(position);
    this.mark(this.frame);
  }

  /** The instructions from here on come from this place. The file stays as it was unless one is given. */
  line(line: number, column = 0, file = this.frame.file): this {
    for (const number of [line, column, file]) {
      if (!Number.isSafeInteger(number))
        this.writer.check.expected('whole numbers as a line, a column and a file', number);
    }
    this.mark({ ...this.frame, file, line, column });
    this.writer.isPlaced = true;
    return this;
  }

  /** The variables that `write` declares are visible in the code that it writes alone. */
  block<Result>(write: () => Result): Result {
    this.writer.check.callback('the block', write);
    const { scope, inlinedAt } = this.frame;
    const ordinal = this.blockCounts.get(`${scope} ${inlinedAt}`) ?? 0;
    this.blockCounts.set(`${scope} ${inlinedAt}`, ordinal + 1);
    this.mark({ ...this.frame, scope: this.unit.block(scope, ordinal) });
    const result = write();
    this.mark({ ...this.frame, scope });
    return result;
  }

  /** What `write` writes is the body of that subprogram, in the place of a call at the current line. */
  inline<Result>(subprogram: DebugScopeId, write: () => Result): Result {
    this.writer.check.callback('the inlined body', write);
    const caller = this.frame;
    this.mark(this.frameOf(subprogram, this.unit.info.locations.push(caller) - 1));
    const result = write();
    this.mark(caller);
    return result;
  }

  /** Declares a variable at the current line. It has `home` throughout, or else what `bind` gives it. */
  variable(description: VariableDescription, home?: VariablePlace): SourceVariable {
    this.writer.check.fields('the description of a variable', description, VARIABLE);
    const { file, line, scope, inlinedAt } = this.frame;
    const variable = this.unit.declare({ ...description, file, line, scope });
    if (home !== undefined) this.debug.homes.push({ variable, inlinedAt, place: this.placeOf(home, variable) });
    return { variable, inlinedAt };
  }

  /** From here on the variable, or that piece of it, is in this place, or is unavailable. */
  bind(subject: SourceVariable, place: VariablePlace | undefined, piece?: DebugPiece): void {
    this.writer.check.fields('a source variable', subject, SUBJECT);
    const { variable, inlinedAt } = subject;
    const block = this.writer.here().id;
    const index = this.writer.definition.blocks[block].instructions.length;
    const bound = place === undefined ? ({ kind: 'nothing' } as const) : this.placeOf(place, variable);
    this.debug.bindings.push({ variable, inlinedAt, piece, block, index, place: bound });
  }

  private placeOf(place: VariablePlace, variable: DebugVariableId): DebugHome['place'] {
    const { writer } = this;
    writer.check.fields("a variable's place", place, isRecord(place) && 'value' in place ? AS_VALUE : IN_MEMORY);
    if ('address' in place) {
      return { kind: 'memory', address: writer.operand(place.address, 'ptr'), offsets: [...(place.offsets ?? [0])] };
    }
    const type = typeof place.value === 'number' ? this.floatTypeOf(variable) : undefined;
    return { kind: 'value', value: writer.operand(place.value, type), addend: 0 };
  }

  /** A plain number has the bits that the variable's type gives it. */
  private floatTypeOf(variable: DebugVariableId): Type | undefined {
    const { types, variables } = this.unit.info;
    const type = underlyingType(types, variables[variable]?.type);
    if (type?.kind !== 'base' || type.encoding !== 'float') return undefined;
    if (type.bytes > 8)
      this.writer.fail('a number for a float of more than 8 bytes needs its type: give `float(type, n)`');
    return type.bytes === 4 ? 'f32' : 'f64';
  }

  private frameOf(scope: DebugScopeId, inlinedAt: DebugLocationId | undefined): Frame {
    const subprogram = Number.isInteger(scope) ? this.unit.info.scopes[scope] : undefined;
    if (subprogram?.kind !== 'subprogram')
      return this.writer.fail(`${describeValue(scope)} is not the id of a subprogram`);
    return { scope, inlinedAt, file: subprogram.file, line: subprogram.line, column: 0 };
  }

  /** An offset in the module's source stays the position, for errors' sake, unless it stands for another scope. */
  private follow(position: Position): void {
    const place = this.unit.lines?.placeOf(position);
    if (place === undefined) return this.mark(this.frame);
    const frame = { ...this.frame, file: 0, ...place };
    const known = this.marked.get(position);
    if (known === undefined) this.mark(frame, position);
    else if (known.scope === frame.scope && known.inlinedAt === frame.inlinedAt) this.frame = frame;
    else this.mark(frame);
  }

  private mark(frame: Frame, position = this.unit.newPosition()): void {
    this.frame = frame;
    this.marked.set(position, frame);
    this.debug.marks.push({ position, location: this.unit.info.locations.push({ ...frame }) - 1 });
    this.writer.position = position;
  }
}
