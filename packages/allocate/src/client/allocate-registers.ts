import {
  type Allocation,
  AllocationError,
  ContractError,
  InstructionTrait,
  type Machine,
  type Problem,
} from '@placement/contracts';
import { allocate, type Allocated } from '../allocate.js';
import { annotate } from './annotations.js';
import { CodeWriter } from './code-writer.js';
import { Locations } from './location.js';
import { ProblemReader } from './problem-reader.js';
import type { Rarities } from './rarities.js';
import { checkRequest, Refusal } from './request-fields.js';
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
  const name = typeof request?.name === 'string' ? request.name : 'anonymous';
  let reader: ProblemReader<Instruction, Value> | undefined;
  let problem: Problem | undefined;
  try {
    checkRequest(request);
    reader = new ProblemReader(request);
    problem = reader.read(name);
    const { machine, allocator, weights, hints, split, noteFallback, observe } = request;
    const allocated = allocate(machine, problem, { allocator, weights, hints, split, noteFallback, observe });
    return codeOf(request, reader, problem, allocated);
  } catch (error) {
    const originals = reader?.instructions ?? [];
    if (error instanceof Refusal) {
      const place = { name, describeInstruction: (instruction: number) => `instruction ${instruction}` };
      return failure(new AllocationError('invalid-problem', place, reader?.latest, error.message), originals);
    }
    if (error instanceof AllocationError)
      return failure(problem && reader ? explained(error, problem, reader.rarities) : error, originals);
    if (!(error instanceof ContractError)) throw error;
    const { message } = error;
    return { ok: false, kind: 'rejected', instruction: undefined, origin: undefined, cause: message, message };
  }
}

/** A def that keeps the rest of its value reads it, through a use that the client never wrote. */
function explained(error: AllocationError, problem: Problem, { hiddenOperands }: Rarities): AllocationError {
  const { kind, instruction, reason } = error;
  if (kind !== 'undefined-value' || instruction === undefined) return error;
  const hidden = [...hiddenOperands].filter((use) => problem.flow.instructionOf(use) === instruction);
  if (!hidden.some((use) => reason.endsWith(` ${problem.describeValue(problem.valueOf(use))}`))) return error;
  const wayOut = 'a def of a part keeps the rest, unless it says `keepsRest: false`';
  return new AllocationError(kind, problem, instruction, `${reason}: ${wayOut}`);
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
  const locations = new Locations(reader.names.locations, allocation, reader.argumentOffsets);
  const { instructions, rarities } = reader;
  const writer = new CodeWriter(
    machine,
    problem,
    allocation,
    locations,
    instructions,
    rarities,
    request.instructionSet,
  );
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
    clobbered: namesOf(machine, allocation.clobbered),
    slots: locations.slots,
    stackMaps,
    safepoints: stackMaps.map(({ origin }) => writer.stepStarts[allocation.stepOf(origin)]),
    valueRanges: new Map(ranges.map((ofValue, value) => [reader.values[value], ofValue])),
    annotations: request.annotations ? annotate(problem, allocation, locations, writer) : [],
  };
}

function namesOf(machine: Machine, registers: Int32Array): string[] {
  const names: string[] = [];
  for (let index = 0; index < registers.length; index++) names.push(machine.registers[registers[index]].name);
  return names;
}

function stackMapsOf(problem: Problem, allocation: Allocation, locations: Locations): StackMap[] {
  const maps: StackMap[] = [];
  for (let origin = 0; origin < problem.instructionCount; origin++) {
    if (!problem.instructionIs(origin, InstructionTrait.Safepoint)) continue;
    if (!problem.flow.isReachable(problem.flow.blockOf(origin))) continue;
    const slots = Array.from(allocation.stackMapOf(origin), (slot) => locations.allSlots[slot]);
    const registers = Array.from(allocation.registerMapOf(origin), (register) => locations.registers[register]);
    maps.push({ origin, slots, registers });
  }
  return maps;
}
