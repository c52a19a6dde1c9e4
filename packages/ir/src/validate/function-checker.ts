import { newBytes, newIntegers, NONE } from '@placement/contracts';
import { Dominators, FlowGraph, type Graph } from '@placement/flow';
import { type BlockId, isLocal, type LocalId, type SsaOperand } from '../operands.js';
import { Op } from '../ssa/ops.js';
import type { SsaFunction } from '../ssa/ssa-function.js';
import type { StepId } from '../ssa/step-table.js';
import { spellName } from '../text/lexicon.js';
import { printConstant } from '../text/print-constants.js';
import type { Type } from '../types.js';
import type { SymbolTable } from './symbol-table.js';

/** A use that no def met so far serves on each path. A phi's operand is used at the end of its predecessor. */
export interface OpenUse {
  readonly local: LocalId;
  readonly block: BlockId;
  readonly step: StepId;
  readonly atEnd: boolean;
}

/** The place that the walk over a function has reached, and the defs and uses that it has met. */
export class FunctionChecker {
  block: BlockId = 0;
  step: StepId = NONE;
  /** For each local, the block of the latest def met. */
  readonly definingBlock: Int32Array;
  /** For each mutable local. */
  readonly assigningBlocks: BlockId[][] = [];
  readonly openUses: OpenUse[] = [];
  private readonly isSound: Uint8Array;
  private knownFlow: FlowGraph | undefined = undefined;
  private knownSplitFlow: FlowGraph | undefined = undefined;
  private knownDominators: Dominators | undefined = undefined;

  constructor(
    readonly ssa: SsaFunction,
    readonly symbols: SymbolTable,
  ) {
    this.definingBlock = newIntegers(ssa.localCount).fill(NONE);
    this.isSound = newBytes(ssa.constantCount);
  }

  /** Many functions are too simple to need this, or the next. */
  get flow(): FlowGraph {
    return (this.knownFlow ??= new FlowGraph(this.ssa.edges()));
  }

  /** The same, with one more block on the normal edge of each invoke, where its results are defined. */
  get splitFlow(): FlowGraph {
    if (this.ssa.countMade(Op.Invoke) === 0) return this.flow;
    return (this.knownSplitFlow ??= new FlowGraph(this.splitEdges()));
  }

  get dominators(): Dominators {
    return (this.knownDominators ??= new Dominators(this.splitFlow));
  }

  /** That block of `splitFlow`, for one that ends in an invoke. */
  normalEdgeOf(block: BlockId): BlockId {
    return this.ssa.blockCount + block;
  }

  /** The block of `splitFlow` from which an edge arrives. */
  sourceOf(from: BlockId, to: BlockId): BlockId {
    const terminator = this.ssa.terminatorOf(from);
    return this.ssa.opOf(terminator) === Op.Invoke && this.ssa.normalOf(terminator) === to
      ? this.normalEdgeOf(from)
      : from;
  }

  /** Notes a def, and gives its type. */
  define(local: LocalId): Type {
    const type = this.typeOfLocal(local);
    const previous = this.definingBlock[local];
    if (this.ssa.isMutable(local)) {
      if (previous !== this.block) (this.assigningBlocks[local] ??= []).push(this.block);
    } else if (previous !== NONE) this.fail(`${this.spell(local)} is defined twice, but is not mutable`);
    this.definingBlock[local] = this.block;
    return type;
  }

  defineAs(local: LocalId, type: Type): void {
    if (this.define(local) !== type) this.mismatch(local, type);
  }

  /** Notes a use, and gives its type. */
  use(operand: SsaOperand, block = this.block, atEnd = false): Type {
    if (!isLocal(operand)) return this.useConstant(operand);
    const type = this.typeOfLocal(operand);
    const defining = this.definingBlock[operand];
    if (defining === block || defining === 0) return type;
    if (defining === NONE || !this.dominators.dominates(defining, block)) {
      this.openUses.push({ local: operand, block, step: this.step, atEnd });
    }
    return type;
  }

  useAs(operand: SsaOperand, type: Type): void {
    if (this.use(operand) !== type) this.mismatch(operand, type);
  }

  mismatch(operand: SsaOperand, wanted: string): never {
    return this.fail(`${this.spell(operand)} has type ${this.ssa.typeOf(operand)}, but ${wanted} is needed here`);
  }

  spell(operand: SsaOperand): string {
    if (!isLocal(operand)) return printConstant(this.ssa.constantOf(operand), true);
    const name = this.ssa.nameOf(operand);
    return name === '' ? `the unnamed local ${operand}` : `%${spellName(name)}`;
  }

  spellBlock(block: BlockId): string {
    const name = block < this.ssa.blockCount ? this.ssa.blockName(block) : '';
    return `block ${name === '' ? block : spellName(name)}`;
  }

  fail(reason: string, step = this.step): never {
    const { header } = this.ssa;
    const position = step === NONE ? header.position : this.ssa.positionOf(step);
    return this.symbols.fail(position, `in @${spellName(header.name)}, ${reason}`);
  }

  private splitEdges(): Graph {
    const { ssa } = this;
    const whole = ssa.edges();
    const starts = newIntegers(2 * ssa.blockCount + 1);
    const ends = newIntegers(whole.ends.length + ssa.countMade(Op.Invoke));
    starts.set(whole.starts);
    ends.set(whole.ends);
    for (let block = 0, used = whole.ends.length; block < ssa.blockCount; block++) {
      if (ssa.opOf(ssa.terminatorOf(block)) === Op.Invoke) {
        const normalEdge = starts[block + 1] - 1;
        ends[used++] = ends[normalEdge];
        ends[normalEdge] = this.normalEdgeOf(block);
      }
      starts[this.normalEdgeOf(block) + 1] = used;
    }
    return { starts, ends: ends.subarray(0, starts[2 * ssa.blockCount]) };
  }

  private typeOfLocal(local: LocalId): Type {
    return local < this.definingBlock.length ? this.ssa.typeOf(local) : this.fail(`there is no local ${local}`);
  }

  private useConstant(operand: SsaOperand): Type {
    const { ssa } = this;
    const index = ssa.indexOfConstant(operand);
    if (this.isSound[index] === 0) this.symbols.checkConstant(ssa.constantOf(operand), ssa.positionOf(this.step));
    this.isSound[index] = 1;
    return ssa.typeOf(operand);
  }
}
