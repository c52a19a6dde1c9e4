/**
 * The names of one function's values and blocks. Either may be used before it is defined: a value then gets
 * placeholders, a block gets a number in order of mention, and `finish` puts the real ones in their place.
 */
import { replaceOperands, type Block, type BlockId, type Operand, type Position, type Terminator } from '@placement/ir';
import { localName } from '../module/symbol-table.js';
import { NameTable } from '../syntax/name-table.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';
import { partTypesOf, type LlvmType } from '../syntax/types.js';
import type { Emitter } from './emitter.js';
import type { SharedLocals } from './shared-locals.js';
import type { Value } from './value.js';

interface Mention {
  name: Name;
  position: Position;
}

export class Scope {
  /** Set while a phi is read: as a rule only phis use a value early, and then only they need mending. */
  inPhi = false;
  private usedEarlyOutsidePhis = false;
  private nextNumber = 0;
  private readonly values = new NameTable<Value>();
  private readonly awaited = new Map<Value, Mention>();
  private readonly replacements: Operand[] = [];
  private readonly labels = new NameTable<BlockId>();
  private readonly labelMentions: (Mention & { block: BlockId | undefined })[] = [];

  constructor(
    private readonly scanner: Scanner,
    private readonly emitter: Emitter,
    private readonly sharedLocals: SharedLocals,
  ) {}

  /** The name of a value or a block that is written without one. */
  implicitName(): Name {
    return this.nextNumber;
  }

  /** Reads `%name`, which must have that type. */
  readUse(type: LlvmType): Value {
    const scanner = this.scanner;
    const name = scanner.name;
    const value = this.values.get(name) ?? this.await(name, type);
    if (value.type !== type) throw scanner.error(`%${name} has type ${value.type.name}, but is used as ${type.name}`);
    const parts = value.parts;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      if (typeof part === 'number' && part < 0 && !this.inPhi) this.usedEarlyOutsidePhis = true;
    }
    scanner.advance();
    return value;
  }

  /** The scalars of a value, once the function is finished. */
  partsOf(name: Name): Operand[] | undefined {
    return this.values.get(name)?.parts.map((part) => this.replacementOf(part));
  }

  /** Locals from `firstNewLocal` on were made for this value, and take its name. */
  define(name: Name, value: Value, firstNewLocal: number): void {
    const early = this.values.get(name);
    if (early !== undefined) this.resolve(name, early, value);
    this.values.set(name, value);
    if (typeof name === 'number') this.nextNumber = name + 1;
    const locals = this.emitter.locals;
    const { type, parts } = value;
    for (let index = 0; index < parts.length; index++) {
      const part = parts[index];
      if (typeof part !== 'number' || part < firstNewLocal) continue;
      locals[part] = this.sharedLocals.of(
        type.kind === 'scalar' ? name : `${localName(name)}[${index}]`,
        locals[part].type,
      );
    }
  }

  /** Reads `%name` as a label. */
  readLabel(): BlockId {
    const position = this.scanner.start;
    return this.mentionLabel(this.scanner.readName(Token.Local, 'a label'), position);
  }

  defineLabel(name: Name, block: BlockId, position: Position): void {
    const mention = this.labelMentions[this.mentionLabel(name, position)];
    if (mention.block !== undefined) throw this.scanner.error(`label %${name} is defined twice`, position);
    mention.block = block;
    if (typeof name === 'number') this.nextNumber = name + 1;
  }

  finish(blocks: Block[]): void {
    for (const { name, position } of this.awaited.values()) {
      throw this.scanner.error(`%${name} is not defined`, position);
    }
    const blockIds = this.labelMentions.map(({ name, position, block }) => {
      if (block === undefined) throw this.scanner.error(`label %${name} is not defined`, position);
      return block;
    });
    for (let block = 0; block < blocks.length; block++) this.finishBlock(blocks[block], blockIds);
    if (!this.usedEarlyOutsidePhis) return;
    const replace = (operand: Operand): Operand => this.replacementOf(operand);
    for (const { instructions, terminator } of blocks) {
      for (const instruction of instructions) replaceOperands(instruction, replace);
      replaceOperands(terminator, replace);
    }
  }

  private finishBlock({ phis, terminator }: Block, blockIds: readonly BlockId[]): void {
    renumberTargets(terminator, blockIds);
    for (let phi = 0; phi < phis.length; phi++) {
      const { blocks, values } = phis[phi];
      for (let index = 0; index < blocks.length; index++) {
        blocks[index] = blockIds[blocks[index]];
        values[index] = this.replacementOf(values[index]);
      }
    }
  }

  private await(name: Name, type: LlvmType): Value {
    const value: Value = { type, parts: partTypesOf(type).map((part) => this.emitter.newPlaceholder(part)) };
    this.values.set(name, value);
    this.awaited.set(value, { name, position: this.scanner.start });
    return value;
  }

  private resolve(name: Name, early: Value, value: Value): void {
    const mention = this.awaited.get(early);
    if (mention?.name !== name) throw this.emitter.error(`%${name} is defined twice`);
    if (early.type !== value.type) {
      const reason = `%${name} has type ${value.type.name}, but is used as ${early.type.name}`;
      throw this.scanner.error(reason, mention.position);
    }
    this.awaited.delete(early);
    early.parts.forEach((placeholder, index) => {
      const part = this.replacementOf(value.parts[index]);
      // Unreachable code may define a value as itself.
      this.replacements[~Number(placeholder)] =
        part === placeholder ? { kind: 'undefined', type: this.emitter.typeOf(part) } : part;
    });
  }

  private replacementOf(operand: Operand): Operand {
    let current = operand;
    while (typeof current === 'number' && current < 0) {
      const next = this.replacements.at(~current);
      if (next === undefined) break;
      current = next;
    }
    return current;
  }

  private mentionLabel(name: Name, position: Position): BlockId {
    let label = this.labels.get(name);
    if (label === undefined) {
      label = this.labelMentions.push({ name, position, block: undefined }) - 1;
      this.labels.set(name, label);
    }
    return label;
  }
}

function renumberTargets(terminator: Terminator, blockIds: readonly BlockId[]): void {
  if (terminator.kind === 'jump') terminator.target = blockIds[terminator.target];
  else if (terminator.kind === 'branch') {
    terminator.whenTrue = blockIds[terminator.whenTrue];
    terminator.whenFalse = blockIds[terminator.whenFalse];
  } else if (terminator.kind === 'switch') {
    terminator.otherwise = blockIds[terminator.otherwise];
    for (const entry of terminator.cases) entry.target = blockIds[entry.target];
  } else if (terminator.kind === 'indirectJump')
    terminator.targets = terminator.targets.map((label) => blockIds[label]);
}
