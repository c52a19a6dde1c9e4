import { NONE } from '@placement/contracts';
import type { BlockId, Position, SsaFunction } from '@placement/ir';
import { localName } from '../module/symbol-table.js';
import type { NameTable } from '../syntax/name-table.js';
import { Token, type Name, type Scanner } from '../syntax/scanner.js';

/** The names of one function's blocks. They are numbered in order of mention, and by `finish` as they stand. */
export class Labels {
  /** The blocks that have been defined. */
  readonly order: BlockId[] = [];
  /** For each block: its first use, or `NONE` once it is defined. */
  private readonly awaitedAt: Position[] = [];
  private readonly lastPhis: Position[] = [];

  constructor(
    private readonly scanner: Scanner,
    private readonly ssa: SsaFunction,
    private readonly blocks: NameTable,
  ) {
    // The entry takes steps for the parameters before its name is known.
    ssa.addBlock();
  }

  /** Reads `%name`. */
  readUse(): BlockId {
    const position = this.scanner.start;
    return this.mention(this.scanner.readName(Token.Local, 'a label'), position);
  }

  define(name: Name, position: Position): BlockId {
    const block = this.mention(name, position);
    if (this.awaitedAt[block] === NONE) throw this.scanner.error(`label %${name} is defined twice`, position);
    this.awaitedAt[block] = NONE;
    this.ssa.setBlockName(block, localName(name));
    this.order.push(block);
    return block;
  }

  /** Whether the phi at that position names the block for the first time. */
  isNewSource(block: BlockId, phi: Position): boolean {
    const last = this.lastPhis[block];
    this.lastPhis[block] = phi;
    return last !== phi;
  }

  finish(): void {
    if (this.order.length < this.awaitedAt.length) {
      this.scanner.seek(this.awaitedAt.find((position) => position !== NONE) ?? 0);
      throw this.scanner.error(`label %${this.scanner.name} is not defined`);
    }
    if (this.order.length > 2) this.ssa.reorderBlocks(this.order);
  }

  private mention(name: Name, position: Position): BlockId {
    let block = this.blocks.get(name);
    if (block === NONE) {
      block = this.awaitedAt.push(position) - 1;
      this.lastPhis.push(NONE);
      if (block > 0) this.ssa.addBlock();
      this.blocks.set(name, block);
    }
    return block;
  }
}
