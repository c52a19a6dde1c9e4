import type { BlockId, Instruction, LocalId } from '@placement/ir';
import type { Draft } from '../draft.js';
import { filled, type ControlFlow } from '../flow/control-flow.js';
import type { Loops } from '../flow/loops.js';
import { Effect, StepReader } from '../step-reader.js';

const UNUSED = -1;
const SEVERAL = -2;
/** Sinking may lengthen the operands' live ranges, so it must save at least this share of the runs. */
const LEAST_SAVING = 0.01;

/**
 * Moves an instruction to the one block that uses its result, if that runs less often and is in no further loop.
 * A load moves only to a block that its own alone leads to, and past nothing that writes memory.
 */
export function sinkInstructions(draft: Draft, flow: ControlFlow, loops: Loops, frequencies: Float64Array): void {
  const { order } = flow;
  if (order.length === 1) return;
  const sinker = new Sinker(draft, flow, loops, frequencies);
  for (let rank = 0; rank < order.length; rank++) sinker.notePhiInputs(order[rank]);
  // Backwards, so that an instruction's operands can follow it.
  for (let rank = order.length - 1; rank >= 0; rank--) sinker.visit(order[rank]);
  sinker.arrivals.forEach((sunk, target) => {
    draft.blocks[target].instructions = sunk.reverse().concat(draft.blocks[target].instructions);
  });
}

class Sinker {
  /** By block: what has sunk to it, last first. */
  readonly arrivals = new Map<BlockId, Instruction[]>();
  /** By local: the one block that uses it. */
  private readonly userOf: BlockId[];
  private readonly reader = new StepReader();

  constructor(
    private readonly draft: Draft,
    private readonly flow: ControlFlow,
    private readonly loops: Loops,
    private readonly frequencies: Float64Array,
  ) {
    this.userOf = filled(draft.locals.length, UNUSED);
  }

  notePhiInputs(block: BlockId): void {
    const { phis } = this.draft.blocks[block];
    for (let phi = 0; phi < phis.length; phi++) {
      const { blocks, values } = phis[phi];
      for (let index = 0; index < values.length; index++) {
        const value = values[index];
        if (typeof value === 'number') this.noteUse(value, blocks[index]);
      }
    }
  }

  visit(block: BlockId): void {
    const { reader } = this;
    const { instructions, terminator } = this.draft.blocks[block];
    reader.read(terminator);
    this.noteUses(block);
    let memoryWritten = false;
    let firstKept = instructions.length;
    for (let index = instructions.length - 1; index >= 0; index--) {
      const instruction = instructions[index];
      reader.read(instruction);
      const isMovable = reader.effect === Effect.None || reader.effect === Effect.ReadsMemory;
      const target = isMovable ? this.userOf[reader.result] : SEVERAL;
      memoryWritten ||= !isMovable;
      const moves =
        target >= 0 &&
        target !== block &&
        this.isWorthMoving(block, target) &&
        (reader.effect === Effect.None || (!memoryWritten && followsOnly(this.flow, target, block)));
      this.noteUses(moves ? target : block);
      if (!moves) instructions[--firstKept] = instruction;
      else if (this.arrivals.get(target)?.push(instruction) === undefined) this.arrivals.set(target, [instruction]);
    }
    if (firstKept > 0) instructions.splice(0, firstKept);
  }

  private isWorthMoving(from: BlockId, to: BlockId): boolean {
    const { frequencies, loops } = this;
    return frequencies[to] < frequencies[from] * (1 - LEAST_SAVING) && loops.loopOf[to] === loops.loopOf[from];
  }

  private noteUses(user: BlockId): void {
    const { uses, useCount } = this.reader;
    for (let index = 0; index < useCount; index++) this.noteUse(uses[index], user);
  }

  private noteUse(local: LocalId, user: BlockId): void {
    const { userOf } = this;
    if (userOf[local] !== user) userOf[local] = userOf[local] === UNUSED ? user : SEVERAL;
  }
}

function followsOnly(flow: ControlFlow, block: BlockId, source: BlockId): boolean {
  return flow.predecessors[block].length === 1 && flow.predecessors[block][0] === source;
}
