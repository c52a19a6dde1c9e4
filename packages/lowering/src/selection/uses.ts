import { newIntegers, NONE } from '@placement/contracts';
import { isLocal } from '@placement/ir';
import type { Block, BlockId, FunctionDefinition, Instruction, LocalId, Operand, Phi } from '@placement/ir';
import { Effect, StepReader } from './step-reader.js';

/** Where each local of a function in the legal form is defined, and how it is used. */
export class Uses {
  private readonly definitions: (Instruction | Phi | undefined)[];
  private readonly blocks: Int32Array;
  private readonly counts: Int32Array;
  private readonly addressCounts: Int32Array;
  private readonly phisFed: Int32Array;
  /** Memory stays the same within an epoch. Each block starts one, and so does each instruction that orders loads. */
  private readonly epochs: Int32Array;
  private readonly lastEpochs: Int32Array;
  private readonly reader = new StepReader();
  private epoch = 0;

  constructor({ locals, blocks }: FunctionDefinition) {
    this.definitions = new Array<Instruction | Phi | undefined>(locals.length);
    this.blocks = newIntegers(locals.length);
    this.counts = newIntegers(locals.length);
    this.addressCounts = newIntegers(locals.length);
    this.phisFed = newIntegers(locals.length).fill(NONE);
    this.epochs = newIntegers(locals.length);
    this.lastEpochs = newIntegers(blocks.length);
    for (let block = 0; block < blocks.length; block++) this.addBlock(block, blocks[block]);
  }

  private addBlock(block: BlockId, { phis, instructions, terminator }: Block): void {
    for (let index = 0; index < phis.length; index++) this.addPhi(block, phis[index]);
    for (let index = 0; index < instructions.length; index++) this.addStep(block, instructions[index]);
    this.reader.read(terminator);
    this.countUses();
    this.lastEpochs[block] = this.epoch++;
  }

  private addPhi(block: BlockId, phi: Phi): void {
    this.addStep(block, phi);
    const { uses, useCount, result } = this.reader;
    for (let index = 0; index < useCount; index++) this.phisFed[uses[index]] = result;
  }

  private addStep(block: BlockId, step: Instruction | Phi): void {
    this.reader.read(step);
    this.countUses();
    const { result, results, pointer, effect } = this.reader;
    if (result !== NONE) this.define(result, block, step);
    for (let index = 0; index < results.length; index++) this.define(results[index], block, step);
    if (pointer !== NONE) this.addressCounts[pointer]++;
    if (effect === Effect.OrdersLoads) this.epoch++;
  }

  private countUses(): void {
    const { uses, useCount } = this.reader;
    for (let index = 0; index < useCount; index++) this.counts[uses[index]]++;
  }

  private define(local: LocalId, block: BlockId, step: Instruction | Phi): void {
    this.definitions[local] = step;
    this.blocks[local] = block;
    this.epochs[local] = this.epoch;
  }

  /** Undefined for a constant or a parameter. */
  definitionOf(operand: Operand): Instruction | Phi | undefined {
    return isLocal(operand) ? this.definitions[operand] : undefined;
  }

  blockOf(local: LocalId): BlockId {
    return this.blocks[local];
  }

  countOf(local: LocalId): number {
    return this.counts[local];
  }

  /** Whether it is only loaded from, stored to, or the base of further addresses. */
  isOnlyAnAddress(local: LocalId): boolean {
    return this.addressCounts[local] === this.counts[local];
  }

  /** The result of a phi that takes this local, or `NONE`. */
  phiFedBy(local: LocalId): LocalId {
    return this.phisFed[local];
  }

  epochOf(local: LocalId): number {
    return this.epochs[local];
  }

  lastEpochOf(block: BlockId): number {
    return this.lastEpochs[block];
  }
}
