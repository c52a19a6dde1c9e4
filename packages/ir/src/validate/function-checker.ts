import type { Position } from '../instructions.js';
import type { FunctionDefinition } from '../module.js';
import type { BlockId, LocalId, Operand } from '../operands.js';
import { spellName } from '../text/lexicon.js';
import { printConstant } from '../text/print-constants.js';
import type { Type } from '../types.js';
import type { SymbolTable } from './symbol-table.js';

export const NOWHERE = -1;

/** A use that its own block has not defined by then, so that the paths into the block must. */
export interface ExposedUse {
  readonly local: LocalId;
  readonly block: BlockId;
  readonly position: Position;
}

/** The place that the walk over a function has reached, and the defs and uses that it has met. */
export class FunctionChecker {
  block: BlockId = 0;
  position: Position;
  /** For each local, the block of the latest def met. */
  readonly definingBlock: Int32Array;
  readonly assigningBlocks = new Map<LocalId, BlockId[]>();
  readonly exposedUses: ExposedUse[] = [];

  constructor(
    readonly definition: FunctionDefinition,
    readonly symbols: SymbolTable,
  ) {
    this.position = definition.position;
    this.definingBlock = new Int32Array(definition.locals.length).fill(NOWHERE);
  }

  /** Notes a def, and gives its type. */
  define(local: LocalId): Type {
    const type = this.typeOfLocal(local);
    const previous = this.definingBlock[local];
    if (!this.definition.locals[local].mutable) {
      if (previous !== NOWHERE) this.fail(`${this.spell(local)} is defined twice, but is not mutable`);
    } else if (previous === NOWHERE) {
      this.assigningBlocks.set(local, [this.block]);
    } else if (previous !== this.block) {
      this.assigningBlocks.get(local)?.push(this.block);
    }
    this.definingBlock[local] = this.block;
    return type;
  }

  defineAs(local: LocalId, type: Type): void {
    if (this.define(local) !== type) this.mismatch(local, type);
  }

  /** Notes a use, and gives its type. */
  use(operand: Operand): Type {
    if (typeof operand !== 'number') {
      this.symbols.checkOperand(operand, this.position);
      return operand.type;
    }
    if (this.definingBlock[operand] !== this.block) {
      this.exposedUses.push({ local: operand, block: this.block, position: this.position });
    }
    return this.typeOfLocal(operand);
  }

  useAs(operand: Operand, type: Type): void {
    if (this.use(operand) !== type) this.mismatch(operand, type);
  }

  typeOfLocal(local: LocalId): Type {
    const { locals } = this.definition;
    return local < locals.length ? locals[local].type : this.fail(`there is no local ${local}`);
  }

  mismatch(operand: Operand, wanted: string): never {
    const type = typeof operand === 'number' ? this.typeOfLocal(operand) : operand.type;
    return this.fail(`${this.spell(operand)} has type ${type}, but ${wanted} is needed here`);
  }

  spell(operand: Operand): string {
    if (typeof operand !== 'number') return printConstant(operand, true);
    const { name } = this.definition.locals[operand];
    return name === '' ? `the unnamed local ${operand}` : `%${spellName(name)}`;
  }

  spellBlock(block: BlockId): string {
    const name = this.definition.blocks.at(block)?.name ?? '';
    return `block ${name === '' ? block : spellName(name)}`;
  }

  fail(reason: string, position = this.position): never {
    return this.symbols.fail(position, `in @${spellName(this.definition.name)}, ${reason}`);
  }
}
