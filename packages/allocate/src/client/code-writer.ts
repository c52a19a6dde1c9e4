import { type Allocation, type BlockId, type EdgeId, EdgeSite, type EditId, EditKind } from '@placement/contracts';
import { type Gap, type InstructionId, NOWHERE, type Problem, type Step } from '@placement/contracts';
import { type Machine, newIntegers, type OperandId, type ValueId } from '@placement/contracts';
import { CODELESS } from '@placement/contracts/internal';
import type { Location, Locations } from './location.js';
import type { Rarities } from './rarities.js';
import { refuseCallback } from './request-fields.js';
import type { InstructionSet } from './request.js';
import { type EdgeBlock, INSERTED } from './result.js';

/** Writes out an Allocation in the client's own instructions. */
export class CodeWriter<Instruction> {
  readonly instructions: Instruction[];
  readonly origins: number[];
  readonly blockStarts: number[] = [];
  readonly edgeBlocks: EdgeBlock[] = [];
  readonly operandLocations: Location[][];
  /** By step: where what it became starts and ends in `instructions`. */
  readonly stepStarts: Int32Array;
  readonly stepEnds: Int32Array;
  private readonly criticalEdges: EdgeId[] = [];
  private step: Step = 0;
  private count = 0;
  private definitions: Int32Array | undefined = undefined;

  constructor(
    private readonly machine: Machine,
    private readonly problem: Problem,
    private readonly allocation: Allocation,
    private readonly locations: Locations,
    private readonly originals: readonly Instruction[],
    private readonly rarities: Rarities,
    private readonly set: Omit<InstructionSet<Instruction, never>, 'describe' | 'describeValue'>,
  ) {
    // Arrays that are made at their full size are never copied. Each edge may add a jump.
    const most = problem.instructionCount + allocation.editCount + problem.edgeCount;
    this.instructions = new Array<Instruction>(most);
    this.origins = new Array<number>(most);
    this.operandLocations = new Array<Location[]>(problem.instructionCount);
    this.stepStarts = newIntegers(allocation.firstStepOf(problem.instructionCount));
    this.stepEnds = newIntegers(this.stepStarts.length);
    if (typeof set.assign !== 'function') refuseCallback('assign');
    for (let block = 0; block < problem.blockCount; block++) this.writeBlock(block);
    for (const edge of this.criticalEdges) this.writeEdgeBlock(edge);
    this.instructions.length = this.origins.length = this.count;
  }

  private writeBlock(block: BlockId): void {
    const { problem, allocation } = this;
    const { flow } = problem;
    this.blockStarts.push(this.count);
    if (flow.incomingCount(block) === 1) this.writeEdgeAt(EdgeSite.StartOfTarget, flow.incomingEdge(block, 0));
    for (let at = problem.firstInstruction(block); at < problem.endInstruction(block); at++) {
      const locations = this.locate(at);
      this.writeSteps(allocation.gapBefore(at));
      const isLast = at === problem.terminatorOf(block);
      if (isLast && problem.firstEdge(block) < problem.endEdge(block)) {
        this.writeEdgeAt(EdgeSite.EndOfSource, problem.firstEdge(block));
      }
      this.stepStarts[this.step] = this.count;
      if (flow.isReachable(block) && this.hasCode(at)) {
        const assigned = this.set.assign(this.originals[at], locations);
        this.add(isLast ? this.retargeted(block, assigned) : assigned, at);
      }
      this.stepEnds[this.step++] = this.count;
      this.writeSteps(allocation.gapAfter(at));
    }
  }

  /** Gives the locations by position, and records them by value. */
  private locate(instruction: InstructionId): Location[] {
    const { problem, allocation } = this;
    const first = problem.firstOperand(instruction);
    // An array that grows by `push` would take room for 17.
    const byPosition = new Array<Location>(problem.endOperand(instruction) - first);
    for (let position = 0; position < byPosition.length; position++) {
      byPosition[position] = this.locations.of(allocation.locationOf(first + position));
    }
    if (problem.columns.operandPartClass !== undefined) this.locateParts(first, byPosition);
    const isSwapped = allocation.isSwapped(instruction);
    this.operandLocations[instruction] = isSwapped ? this.byValue(instruction, byPosition) : byPosition;
    return byPosition;
  }

  private locateParts(first: OperandId, byPosition: Location[]): void {
    while (byPosition.length > 0 && this.rarities.hiddenOperands.has(first + byPosition.length - 1)) byPosition.pop();
    for (let position = 0; position < byPosition.length; position++) {
      const part = this.problem.partOf(this.machine, first + position);
      if (part !== undefined)
        byPosition[position] = this.locations.ofPart(this.allocation.locationOf(first + position), part);
    }
  }

  private byValue(instruction: InstructionId, byPosition: readonly Location[]): Location[] {
    const { problem } = this;
    const left = problem.commutingOperand(instruction, 0) - problem.firstOperand(instruction);
    const right = problem.commutingOperand(instruction, 1) - problem.firstOperand(instruction);
    return byPosition.with(left, byPosition[right]).with(right, byPosition[left]);
  }

  private hasCode(instruction: InstructionId): boolean {
    const { problem } = this;
    if (problem.instructionIs(instruction, CODELESS)) return false;
    const operand = problem.firstOperand(instruction);
    const hasOneDef = problem.endOperand(instruction) === operand + 1 && problem.isDef(operand);
    return !hasOneDef || this.allocation.locationOf(operand) !== NOWHERE;
  }

  private retargeted(block: BlockId, terminator: Instruction): Instruction {
    const { problem, allocation } = this;
    for (let edge = problem.firstEdge(block); edge < problem.endEdge(block); edge++) {
      if (!allocation.hasEdits(allocation.gapOn(edge)) || problem.flow.siteOf(edge) !== EdgeSite.OwnBlock) continue;
      const added = problem.blockCount + this.criticalEdges.push(edge) - 1;
      if (typeof this.set.retarget !== 'function') refuseCallback('retarget');
      terminator = this.set.retarget(terminator, edge - problem.firstEdge(block), added);
    }
    return terminator;
  }

  private writeEdgeBlock(edge: EdgeId): void {
    const { problem } = this;
    const source = problem.flow.sourceOf(edge);
    const target = problem.targetOf(edge);
    const start = this.count;
    const block = this.blockStarts.push(start) - 1;
    this.edgeBlocks.push({ block, start, source, successor: edge - problem.firstEdge(source), target });
    this.writeEdgeAt(EdgeSite.OwnBlock, edge);
    if (typeof this.set.jump !== 'function') refuseCallback('jump');
    this.add(this.set.jump(target), INSERTED);
  }

  private writeEdgeAt(site: EdgeSite, edge: EdgeId): void {
    const { allocation } = this;
    const gap = allocation.gapOn(edge);
    if (!allocation.hasEdits(gap) || this.problem.flow.siteOf(edge) !== site) return;
    for (let edit = allocation.firstEdit(gap); edit < allocation.endEdit(gap); edit++)
      this.add(this.make(edit), INSERTED);
  }

  private writeSteps(gap: Gap): void {
    for (let edit = this.allocation.firstEdit(gap); edit < this.allocation.endEdit(gap); edit++) {
      this.stepStarts[this.step] = this.count;
      this.add(this.make(edit), INSERTED);
      this.stepEnds[this.step++] = this.count;
    }
  }

  private make(edit: EditId): Instruction {
    const { allocation, locations, set } = this;
    const { registers } = locations;
    const from = allocation.from(edit);
    const to = allocation.to(edit);
    const size = this.problem.sizeOf(allocation.valueOf(edit));
    switch (allocation.kindOf(edit)) {
      case EditKind.Move:
        if (typeof set.move !== 'function') refuseCallback('move');
        return set.move(registers[to], registers[from], size);
      case EditKind.Spill:
        if (typeof set.spill !== 'function') refuseCallback('spill');
        return set.spill(locations.slotOf(to), registers[from], size);
      case EditKind.Reload:
        if (typeof set.reload !== 'function') refuseCallback('reload');
        return set.reload(registers[to], locations.slotOf(from), size);
      case EditKind.Remat: {
        const definition = this.originals[this.definitionOf(allocation.valueOf(edit))];
        if (set.remat === undefined) return set.assign(definition, [registers[to]]);
        return typeof set.remat === 'function' ? set.remat(registers[to], definition) : refuseCallback('remat');
      }
    }
  }

  private definitionOf(value: ValueId): InstructionId {
    return (this.definitions ??= latestDefinitions(this.problem))[value];
  }

  private add(instruction: Instruction, origin: number): void {
    this.instructions[this.count] = instruction;
    this.origins[this.count++] = origin;
  }
}

/** By value. A rematerialisable one has just one def. */
function latestDefinitions(problem: Problem): Int32Array {
  const definitions = newIntegers(problem.valueCount);
  for (let at = 0; at < problem.instructionCount; at++) {
    for (let operand = problem.firstOperand(at); operand < problem.endOperand(at); operand++) {
      if (problem.isDef(operand)) definitions[problem.valueOf(operand)] = at;
    }
  }
  return definitions;
}
