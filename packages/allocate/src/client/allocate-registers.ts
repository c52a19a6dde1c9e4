import { type Allocation, AllocationError, ContractError, InstructionTrait, type Problem } from '@placement/contracts';
import { allocate, type Allocated } from '../allocate.js';
import { annotate } from './annotations.js';
import { CodeWriter } from './code-writer.js';
import { Locations } from './location.js';
import { ProblemReader } from './problem-reader.js';
import type { AllocationRequest } from './request.js';
import type { AllocatedCode, AllocationResult, FailedAllocation, StackMap } from './result.js';
import { valueRangesOf } from './value-ranges.js';

/**
 * Allocates one function of the client's own instructions, verifies the result, and gives it back in those instructions.
 * A function that can't be allocated gives a failure. Only what a callback or the allocator throws is thrown on.
 */
export function allocateRegisters<Instruction, Value>(
  request: AllocationRequest<Instruction, Value>,
): AllocationResult<Instruction, Value> {
  const { allocator, weights, hints, split } = request;
  const reader = new ProblemReader(request);
  let problem: Problem | undefined;
  try {
    problem = reader.read();
    return codeOf(request, reader, problem, allocate(request.machine, problem, { allocator, weights, hints, split }));
  } catch (error) {
    if (error instanceof AllocationError) return failure(error, reader.instructions);
    if (!(error instanceof ContractError)) throw error;
    const kind = problem === undefined ? 'invalid-problem' : 'rejected';
    return { ok: false, kind, instruction: undefined, origin: undefined, cause: error.message, message: error.message };
  }
}

function failure<Instruction>(
  error: AllocationError,
  originals: readonly Instruction[],
): FailedAllocation<Instruction> {
  const { kind, instruction: origin, reason: cause, message } = error;
  return { ok: false, kind, instruction: origin === undefined ? undefined : originals[origin], origin, cause, message };
}

function codeOf<Instruction, Value>(
  request: AllocationRequest<Instruction, Value>,
  reader: ProblemReader<Instruction, Value>,
  problem: Problem,
  allocated: Allocated,
): AllocatedCode<Instruction, Value> {
  const { machine } = request;
  const { allocation } = allocated;
  const locations = new Locations(machine, allocation);
  const writer = new CodeWriter(problem, allocation, locations, reader.instructions, request.instructionSet);
  const stackMaps = request.stackMaps ? stackMapsOf(problem, allocation, locations) : [];
  const ranges = request.valueRanges
    ? valueRangesOf(machine, problem, allocated, locations, (from, to) => [
        writer.stepStarts[from],
        writer.stepEnds[to - 1],
      ])
    : [];
  return {
    ok: true,
    instructions: writer.instructions,
    origins: writer.origins,
    blockStarts: writer.blockStarts,
    edgeBlocks: writer.edgeBlocks,
    operandLocations: writer.operandLocations,
    clobbered: [...allocation.clobbered].map((register) => machine.registers[register].name),
    slots: locations.slots,
    stackMaps,
    safepoints: stackMaps.map(({ origin }) => writer.stepStarts[allocation.stepOf(origin)]),
    valueRanges: new Map(ranges.map((ofValue, value) => [reader.values[value], ofValue])),
    annotations: request.annotations ? annotate(problem, allocation, locations, writer) : [],
  };
}

function stackMapsOf(problem: Problem, allocation: Allocation, locations: Locations): StackMap[] {
  const maps: StackMap[] = [];
  for (let origin = 0; origin < problem.instructionCount; origin++) {
    if (!problem.instructionIs(origin, InstructionTrait.Safepoint)) continue;
    if (!problem.flow.isReachable(problem.flow.blockOf(origin))) continue;
    maps.push({ origin, slots: [...allocation.stackMapOf(origin)].map((slot) => locations.slots.layout[slot]) });
  }
  return maps;
}
