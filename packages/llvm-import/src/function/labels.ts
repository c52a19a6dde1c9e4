import { NONE } from '@placement/contracts';
import { type BlockId, Op, type Position, type SsaFunction } from '@placement/ir';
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
  /** Blocks that the text lacks, which are to follow the current one. */
  private readonly detours: BlockId[] = [];
  /** By target and then source: the block that an edge now comes from, or `NONE` if it is gone. */
  private movedEdges: Map<BlockId, Map<BlockId, BlockId>> | undefined = undefined;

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
    this.placeDetours();
    this.order.push(block);
    return block;
  }

  /** A new block, through which the edge is to go. */
  addDetour(source: BlockId, target: BlockId): BlockId {
    const detour = this.addBlock(NONE);
    this.detours.push(detour);
    this.moveEdge(source, target, detour);
    return detour;
  }

  dropEdge(source: BlockId, target: BlockId): void {
    this.moveEdge(source, target, NONE);
  }

  /** Whether the phi at that position names the block for the first time. */
  isNewSource(block: BlockId, phi: Position): boolean {
    const last = this.lastPhis[block];
    this.lastPhis[block] = phi;
    return last !== phi;
  }

  finish(): void {
    this.placeDetours();
    if (this.order.length < this.awaitedAt.length) {
      this.scanner.seek(this.awaitedAt.find((position) => position !== NONE) ?? 0);
      throw this.scanner.error(`label %${this.scanner.name} is not defined`);
    }
    if (this.movedEdges !== undefined) for (const [target, sources] of this.movedEdges) this.mendPhis(target, sources);
    if (this.order.length > 2) this.ssa.reorderBlocks(this.order);
  }

  private mention(name: Name, position: Position): BlockId {
    let block = this.blocks.get(name);
    if (block === NONE) this.blocks.set(name, (block = this.addBlock(position)));
    return block;
  }

  private addBlock(awaitedAt: Position): BlockId {
    const block = this.awaitedAt.push(awaitedAt) - 1;
    this.lastPhis.push(NONE);
    if (block > 0) this.ssa.addBlock();
    return block;
  }

  private placeDetours(): void {
    if (this.detours.length > 0) this.order.push(...this.detours.splice(0));
  }

  private moveEdge(source: BlockId, target: BlockId, newSource: BlockId): void {
    const edges = (this.movedEdges ??= new Map<BlockId, Map<BlockId, BlockId>>());
    edges.set(target, (edges.get(target) ?? new Map<BlockId, BlockId>()).set(source, newSource));
  }

  private mendPhis(block: BlockId, newSources: ReadonlyMap<BlockId, BlockId>): void {
    const { ssa } = this;
    for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      const incoming = ssa
        .targetsOf(phi)
        .map((source, index) => ({ source: newSources.get(source) ?? source, value: ssa.operand(phi, index) }))
        .filter(({ source }) => source !== NONE);
      ssa.resize(phi, incoming.length, incoming.length);
      incoming.forEach(({ source, value }, index) => {
        ssa.setOperand(phi, index, value);
        ssa.setTarget(phi, index, source);
      });
    }
  }
}
