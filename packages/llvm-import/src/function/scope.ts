/** The names of one function's values. One that is used before it is defined gets placeholders, until `finish`. */
import { NONE } from '@placement/contracts';
import { isLocal, Op, type Position, type SsaOperand, type Type } from '@placement/ir';
import { localName } from '../module/symbol-table.js';
import type { NameTable } from '../syntax/name-table.js';
import type { Name, Scanner } from '../syntax/scanner.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';
import { type Emitter, FIRST_PLACEHOLDER } from './emitter.js';
import type { ScalarOrValue, Value } from './value.js';

const FIRST_ENTRY = FIRST_PLACEHOLDER;

interface Entry extends Value {
  readonly name: Name;
  /** Until the definition is read: the first use. */
  awaitedAt: Position;
}

function isWhole({ kind }: LlvmType): boolean {
  return kind === 'scalar' || kind === 'vector';
}

export class Scope {
  /** The name of the next value or block that is written without one. */
  implicitName = 0;
  /** Set while a phi is read: as a rule only phis use a value early, and then only they need mending. */
  inPhi = false;
  private usedEarlyOutsidePhis = false;
  private readonly entries: Entry[] = [];
  /** For each placeholder: itself, until it has a replacement. */
  private readonly replacements: SsaOperand[] = [];

  /** `names` holds the operand of a defined scalar or vector, or else `FIRST_ENTRY` plus an index into `entries`. */
  constructor(
    private readonly scanner: Scanner,
    private readonly emit: Emitter,
    private readonly names: NameTable,
  ) {}

  /** `NONE` unless a scalar of that type has been defined by the name. */
  scalarNamed(name: Name, type: Type): SsaOperand {
    const operand = this.names.get(name);
    return operand !== NONE && operand < FIRST_ENTRY && this.emit.ssa.typeOf(operand) === type ? operand : NONE;
  }

  /** Reads `%name`, which must have that type. */
  readUse(type: LlvmType): Value {
    const { scanner } = this;
    const { name } = scanner;
    const value = this.valueNamed(name) ?? this.await(name, type);
    if (value.type !== type) throw scanner.error(`%${name} has type ${value.type.name}, but is used as ${type.name}`);
    if (!this.inPhi && value.parts.some((part) => part >= FIRST_PLACEHOLDER)) this.usedEarlyOutsidePhis = true;
    scanner.advance();
    return value;
  }

  /** The parts of a value, once the function is finished. */
  partsOf(name: Name): SsaOperand[] | undefined {
    return this.valueNamed(name)?.parts.map((part) => this.replacementOf(part));
  }

  /** Locals from `firstNewLocal` on were made for this value, and take its name. */
  define(name: Name, value: ScalarOrValue, firstNewLocal: number): void {
    const early = this.names.get(name);
    if (early !== NONE) this.resolve(name, early, this.emit.asValue(value));
    if (typeof name === 'number') this.implicitName = name + 1;
    const scalar = typeof value === 'number' ? value : isWhole(value.type) ? value.parts[0] : FIRST_ENTRY;
    if (scalar >= FIRST_ENTRY) return this.defineEntry(name, this.emit.asValue(value), firstNewLocal);
    this.names.set(name, scalar);
    if (scalar >= firstNewLocal) this.emit.ssa.setName(scalar, localName(name));
  }

  finish(): void {
    const { ssa } = this.emit;
    if (this.entries.length === 0) return;
    const missing = this.entries.find(({ awaitedAt }) => awaitedAt !== NONE);
    if (missing !== undefined) throw this.scanner.error(`%${missing.name} is not defined`, missing.awaitedAt);
    for (let step = 0; step < ssa.stepCount; step++) {
      if (!this.usedEarlyOutsidePhis && ssa.opOf(step) !== Op.Phi) continue;
      for (let index = ssa.operandCount(step) - 1; index >= 0; index--) {
        ssa.setOperand(step, index, this.replacementOf(ssa.operand(step, index)));
      }
    }
  }

  private valueNamed(name: Name): Value | undefined {
    const known = this.names.get(name);
    if (known === NONE) return undefined;
    return known < FIRST_ENTRY ? this.emit.asValue(known) : this.entries[known - FIRST_ENTRY];
  }

  private addEntry(entry: Entry): Entry {
    this.names.set(entry.name, FIRST_ENTRY + this.entries.push(entry) - 1);
    return entry;
  }

  private defineEntry(name: Name, { type, parts }: Value, firstNewLocal: number): void {
    this.addEntry({ type, parts, name, awaitedAt: NONE });
    parts.forEach((part, index) => {
      if (isLocal(part) && part >= firstNewLocal && part < FIRST_PLACEHOLDER)
        this.emit.ssa.setName(part, `${localName(name)}[${index}]`);
    });
  }

  private await(name: Name, type: LlvmType): Value {
    const parts = partTypesOf(type).map((part) => this.emit.newPlaceholder(part));
    for (let index = 0; index < parts.length; index++) this.replacements.push(parts[index]);
    return this.addEntry({ type, parts, name, awaitedAt: this.scanner.start });
  }

  private resolve(name: Name, known: number, value: Value): void {
    const { emit } = this;
    const early = known < FIRST_ENTRY ? undefined : this.entries[known - FIRST_ENTRY];
    if (early === undefined || early.awaitedAt === NONE) throw emit.error(`%${name} is defined twice`);
    if (early.type !== value.type) {
      const reason = `%${name} has type ${value.type.name}, but is used as ${early.type.name}`;
      throw this.scanner.error(reason, early.awaitedAt);
    }
    early.awaitedAt = NONE;
    for (let index = 0; index < early.parts.length; index++) {
      const placeholder = early.parts[index];
      const part = this.replacementOf(value.parts[index]);
      // Unreachable code may define a value as itself.
      this.replacements[placeholder - FIRST_PLACEHOLDER] =
        part === placeholder ? emit.ssa.undefinedValue(emit.typeOf(part)) : part;
    }
  }

  /** What a placeholder has come to stand for. Any other operand is itself. */
  replacementOf(operand: SsaOperand): SsaOperand {
    let current = operand;
    while (current >= FIRST_PLACEHOLDER && this.replacements[current - FIRST_PLACEHOLDER] !== current) {
      current = this.replacements[current - FIRST_PLACEHOLDER];
    }
    return current;
  }
}
