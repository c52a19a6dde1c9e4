import { NONE } from '@placement/contracts';
import { isLocal } from '@placement/ir';
import type { Block, BlockId, FunctionDefinition, Instruction, LocalId, Phi } from '@placement/ir';
import { StepReader } from './step-reader.js';
import type { Uses } from './uses.js';

/** The local to which the instruction adds a constant, or `NONE`. */
function steppedBy(instruction: Instruction | Phi): LocalId {
  if (instruction.kind === 'address')
    return instruction.index === undefined && isLocal(instruction.base) ? instruction.base : NONE;
  const isStep = instruction.kind === 'binary' && instruction.operator === 'add' && !isLocal(instruction.right);
  return isStep && isLocal(instruction.left) ? instruction.left : NONE;
}

/**
 * In `*p++ = x`, the next `p` is made while the old one is still needed, so the two can't share a register. This moves
 * each such step down its block, to just before its first use there or to the end.
 */
export function delaySteps({ blocks }: FunctionDefinition, uses: Uses): void {
  const steps = new Map<Instruction | Phi, LocalId>();
  for (let block = 0; block < blocks.length; block++) {
    const { phis } = blocks[block];
    for (let index = 0; index < phis.length; index++) findSteps(phis[index], uses, steps);
  }
  if (steps.size === 0) return;
  const homes = new Set<BlockId>();
  for (const result of steps.values()) homes.add(uses.blockOf(result));
  for (const home of homes) delayIn(blocks[home], steps);
}

/** Adds each input that is the step of a phi with other uses, and its result. */
function findSteps({ values }: Phi, uses: Uses, steps: Map<Instruction | Phi, LocalId>): void {
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const step = uses.definitionOf(value);
    if (step === undefined || !isLocal(value)) continue;
    const stepped = steppedBy(step);
    if (stepped !== NONE && uses.countOf(stepped) > 1 && uses.definitionOf(stepped)?.kind === 'phi')
      steps.set(step, value);
  }
}

function delayIn(block: Block, steps: ReadonlyMap<Instruction | Phi, LocalId>): void {
  const waiting = new Map<LocalId, Instruction>();
  const reordered: Instruction[] = [];
  const reader = new StepReader();
  for (let index = 0; index < block.instructions.length; index++) {
    const instruction = block.instructions[index];
    reader.read(instruction);
    for (let use = 0; use < reader.useCount; use++) {
      const released = waiting.get(reader.uses[use]);
      if (released === undefined) continue;
      waiting.delete(reader.uses[use]);
      reordered.push(released);
    }
    if (steps.has(instruction)) waiting.set(reader.result, instruction);
    else reordered.push(instruction);
  }
  block.instructions = reordered.concat([...waiting.values()]);
}
