import {
  type BlockId as ProblemBlockId,
  type EdgeId,
  type InstructionId,
  newIntegers,
  NONE,
  ownIntegers,
} from '@placement/contracts';
import { Problem, type ProblemColumns, toIntegers, type ValueId } from '@placement/contracts';
import { type BlockId, Op, type Signature } from '@placement/ir';
import { Exit, type LifetimeMark, type Line, type MachineFunction } from '@placement/machine-ir';
import { CANCELLED, type DraftGroup, Field, OperandField } from './code-buffer.js';
import { bindToMemoryAcross } from './returns-twice.js';
import type { Selection } from './selection.js';

export interface DraftEdge {
  readonly target: BlockId;
  readonly frequency: number;
  /** Which input of the target's phis is this edge's, and the values that hold those. */
  readonly input: number;
  readonly values: ValueId[];
  readonly hasOwnBlock: boolean;
  /** The instructions of its own block. */
  chain: number;
}

export interface DraftBlock {
  chain: number;
  readonly exit: Exit;
  readonly edges: readonly DraftEdge[];
}

/** An instruction that copies parameters, for all blocks but the early ones to read. */
export interface LateCopy {
  readonly instruction: number;
  readonly earlyBlocks: readonly number[];
}

/** A machine function, with what the target's Machine and the debug information still need from selection. */
export interface SelectedCode extends MachineFunction {
  /** By instruction: the position of the step that it was selected for, or `NONE`. */
  readonly anchors: Int32Array;
  /** The function's own, as lowering has left it. */
  readonly signature: Signature;
  /** The calls that name a convention, and those that may return a second time. */
  readonly foreignCalls: readonly { readonly at: InstructionId; readonly signature: Signature }[];
  readonly returningTwice: readonly InstructionId[];
  /** With the Problem's ids. */
  readonly lateCopy: LateCopy | undefined;
}

/** Writes the selected blocks as a Problem, in their final order, each followed by the blocks on its edges. */
export function writeProblem(
  selection: Selection,
  drafts: readonly DraftBlock[],
  late: LateCopy | undefined,
): SelectedCode {
  const { frame, lowered, buffer, pads, marksTargets } = selection;
  const writer = new ProblemWriter(selection, drafts);
  for (let block = 0; block < drafts.length; block++) writer.write(block, drafts[block]);
  const { lines, anchors, exits, isEdgeBlock, edgeFrequencies, numbers, ids } = writer;
  const idOf = (index: number): InstructionId => ids[index];
  const returningTwice = buffer.returningTwice.map(idOf);
  const columns = buffer.groups === undefined ? writer.columns : withGroups(writer.columns, buffer.groups, ids);
  const problem = bindToMemoryAcross(new Problem(columns), returningTwice);
  frame.lifetimes = markLifetimes(selection, numbers);
  const jumpTables = selection.jumpTables.map(({ symbol, block }) => ({
    symbol,
    edges: tableEdges(selection, block, drafts[block], problem.firstEdge(numbers[block])),
  }));
  const landings = new Map<string, ProblemBlockId>();
  lowered.landings.forEach((block, name) => landings.set(name, numbers[block]));
  const { isOptimised, tracker } = lowered;
  const keptJumps = isOptimised || tracker === undefined ? undefined : new Set<ProblemBlockId>();
  for (let block = 0; keptJumps !== undefined && block < problem.blockCount; block++) {
    const hasLine = tracker?.locationOf(anchors[problem.terminatorOf(block)]) !== undefined;
    if (exits[block] === Exit.Jump && hasLine) keptJumps.add(block);
  }
  return {
    problem,
    lines,
    isOptimised,
    frame,
    exits,
    isEdgeBlock,
    keptJumps,
    edgeFrequencies,
    jumpTables,
    landings,
    marksTargets,
    handlers:
      pads.length === 0
        ? undefined
        : { types: lowered.caughtTypes, pads: new Map(pads.map(({ block, pad }) => [numbers[block], pad])) },
    assemblies: buffer.assemblies.map(idOf),
    anchors,
    signature: selection.ssa.signature,
    foreignCalls: buffer.foreignCalls.map(({ index, signature }) => ({ at: ids[index], signature })),
    returningTwice,
    lateCopy: late && {
      instruction: ids[late.instruction],
      earlyBlocks: late.earlyBlocks.map((block) => numbers[block]),
    },
  };
}

function withGroups(columns: ProblemColumns, drafts: readonly DraftGroup[], ids: Int32Array): ProblemColumns {
  const firstOf = ({ index, position }: DraftGroup): number => columns.instructionOperandStart[ids[index]] + position;
  const groups = drafts.toSorted((one, other) => firstOf(one) - firstOf(other));
  return {
    ...columns,
    groupFirstOperand: toIntegers(groups.map(firstOf)),
    groupEndOperand: toIntegers(groups.map((group) => firstOf(group) + group.count)),
    groupClass: toIntegers(groups.map(({ classId }) => classId)),
  };
}

function markLifetimes(selection: Selection, numbers: Int32Array): Map<ProblemBlockId, LifetimeMark[]> | undefined {
  if (selection.markers === undefined) return undefined;
  const lifetimes = new Map<ProblemBlockId, LifetimeMark[]>();
  for (const { block, local, starts } of selection.markers) {
    const mark = { object: selection.objectHolding(local), starts };
    if (mark.object === NONE) continue;
    if (lifetimes.get(numbers[block])?.push(mark) === undefined) lifetimes.set(numbers[block], [mark]);
  }
  return lifetimes;
}

class ProblemWriter {
  readonly columns: ProblemColumns;
  /** By block of the SSA function: its id in the Problem. */
  readonly numbers: Int32Array;
  readonly lines: (Line | undefined)[] = [];
  readonly anchors: Int32Array;
  readonly exits: Exit[] = [];
  readonly isEdgeBlock: boolean[] = [];
  readonly edgeFrequencies: number[] = [];
  /** By instruction of the buffer: its id in the Problem. */
  readonly ids: Int32Array;
  private readonly opcodes = new Map<string, number>();
  private readonly opcodeNames: string[] = [];
  private readonly blockNames: string[] = [];

  constructor(
    private readonly selection: Selection,
    drafts: readonly DraftBlock[],
  ) {
    const { ssa, buffer, values, frame } = selection;
    this.numbers = newIntegers(drafts.length);
    let [blocks, edges, parameters, passed] = [0, 0, 0, 0];
    for (let block = 0; block < drafts.length; block++) {
      this.numbers[block] = blocks++;
      for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi), parameters++) {
        selection.valueOf(ssa.result(phi));
      }
      for (let index = 0; index < drafts[block].edges.length; index++) {
        const edge = drafts[block].edges[index];
        if (edge.hasOwnBlock) blocks++;
        edges += edge.hasOwnBlock ? 2 : 1;
        passed += edge.values.length;
      }
    }
    buffer.close();
    const instructions = buffer.names.length - buffer.cancelledCount;
    const operands = buffer.operandCount - buffer.cancelledCount;
    const { count } = values;
    // prettier-ignore
    const made = ownIntegers(
      count, count, count, count,
      blocks + 1, blocks + 1, blocks + 1, parameters, edges, edges + 1, passed,
      instructions, instructions, instructions, instructions + 1, instructions + 1, buffer.clobbers.length,
      operands, operands, operands, operands,
      frame.aligns.length, 0,
    );
    let next = 0;
    this.columns = {
      name: ssa.header.name,
      valueClass: made[next++],
      valueSize: made[next++],
      valueTraits: made[next++],
      valueFrameObject: made[next++],
      blockInstructionStart: made[next++],
      blockEdgeStart: made[next++],
      blockParameterStart: made[next++],
      blockFrequency: new Float64Array(blocks),
      parameterValue: made[next++],
      edgeTarget: made[next++],
      edgeArgumentStart: made[next++],
      argumentValue: made[next++],
      instructionOpcode: made[next++],
      instructionTraits: made[next++],
      instructionMemoryLimit: made[next++],
      instructionOperandStart: made[next++],
      instructionClobberStart: made[next++],
      clobberRegister: made[next++],
      operandValue: made[next++],
      operandRole: made[next++],
      operandConstraint: made[next++],
      operandDetail: made[next++],
      frameObjectSize: new Float64Array(frame.sizes),
      frameObjectAlign: made[next++],
      bindingInstruction: made[next],
      bindingVariable: made[next],
      bindingKind: made[next],
      bindingTarget: made[next],
      bindingPieceOffset: made[next],
      bindingPieceSize: made[next],
      constants: [],
      valueNames: values.names,
      blockNames: this.blockNames,
      opcodeNames: this.opcodeNames,
      variableNames: [],
    };
    this.columns.frameObjectAlign.set(frame.aligns);
    values.writeTo(this.columns);
    this.anchors = newIntegers(instructions);
    this.ids = newIntegers(buffer.names.length);
  }

  write(block: BlockId, { chain, exit, edges }: DraftBlock): void {
    const { selection, numbers, columns } = this;
    const { ssa } = selection;
    let latest = this.writeBlock(chain, exit, selection.lowered.frequencies[block], ssa.blockName(block), false);
    for (let phi = ssa.firstStep(block); ssa.opOf(phi) === Op.Phi; phi = ssa.next(phi)) {
      columns.parameterValue[columns.blockParameterStart[latest + 1]++] = selection.knownValueOf(ssa.result(phi));
    }
    for (let index = 0; index < edges.length; index++) {
      const edge = edges[index];
      this.writeEdge(edge, edge.hasOwnBlock ? ++latest : numbers[edge.target], !edge.hasOwnBlock);
    }
    for (let index = 0; index < edges.length; index++) {
      const edge = edges[index];
      if (!edge.hasOwnBlock) continue;
      this.writeBlock(edge.chain, Exit.Jump, edge.frequency, '', true);
      this.writeEdge(edge, numbers[edge.target], true);
    }
  }

  private writeBlock(chain: number, exit: Exit, frequency: number, name: string, isOnEdge: boolean): ProblemBlockId {
    const { columns } = this;
    const { records } = this.selection.buffer;
    const block = this.exits.push(exit) - 1;
    this.isEdgeBlock.push(isOnEdge);
    this.blockNames.push(name);
    for (let index = chain; index !== NONE; index = records[index * Field.Size + Field.Follower]) {
      if (records[index * Field.Size + Field.MemoryLimit] !== CANCELLED) this.writeInstruction(index);
    }
    columns.blockFrequency[block] = frequency;
    columns.blockInstructionStart[block + 1] = this.lines.length;
    columns.blockEdgeStart[block + 1] = columns.blockEdgeStart[block];
    columns.blockParameterStart[block + 1] = columns.blockParameterStart[block];
    return block;
  }

  private writeInstruction(index: number): void {
    const { columns } = this;
    const { buffer, values } = this.selection;
    const { records, operands } = buffer;
    const from = index * Field.Size;
    const at = this.lines.push(buffer.lines[index]) - 1;
    this.ids[index] = at;
    this.anchors[at] = records[from + Field.Position];
    columns.instructionOpcode[at] = this.opcodeNamed(buffer.names[index]);
    columns.instructionTraits[at] = records[from + Field.Traits];
    columns.instructionMemoryLimit[at] = records[from + Field.MemoryLimit];

    let operand = columns.instructionOperandStart[at];
    const end = records[from + Field.Size + Field.FirstOperand] * OperandField.Size;
    for (let next = records[from + Field.FirstOperand] * OperandField.Size; next < end; next += OperandField.Size) {
      columns.operandValue[operand] = values.originalOf(operands[next + OperandField.Value]);
      columns.operandRole[operand] = operands[next + OperandField.Role];
      columns.operandConstraint[operand] = operands[next + OperandField.Constraint];
      columns.operandDetail[operand++] = operands[next + OperandField.Detail];
    }
    columns.instructionOperandStart[at + 1] = operand;

    let clobber = columns.instructionClobberStart[at];
    for (
      let next = records[from + Field.FirstClobber];
      next < records[from + Field.Size + Field.FirstClobber];
      next++
    ) {
      columns.clobberRegister[clobber++] = buffer.clobbers[next];
    }
    columns.instructionClobberStart[at + 1] = clobber;
  }

  private opcodeNamed(name: string): number {
    let opcode = this.opcodes.get(name);
    if (opcode === undefined) this.opcodes.set(name, (opcode = this.opcodeNames.push(name) - 1));
    return opcode;
  }

  private writeEdge({ frequency, values }: DraftEdge, target: ProblemBlockId, passesValues: boolean): void {
    const { columns } = this;
    const edge = this.edgeFrequencies.push(frequency) - 1;
    columns.blockEdgeStart[this.exits.length] = edge + 1;
    columns.edgeTarget[edge] = target;
    let argument = columns.edgeArgumentStart[edge];
    for (let index = 0; passesValues && index < values.length; index++) {
      columns.argumentValue[argument++] = this.selection.values.originalOf(values[index]);
    }
    columns.edgeArgumentStart[edge + 1] = argument;
  }
}

/** The edge that each case of a switch takes. */
function tableEdges({ ssa }: Selection, block: BlockId, { edges }: DraftBlock, firstEdge: EdgeId): EdgeId[] {
  const edgeTo = new Map(edges.map(({ target }, index) => [target, firstEdge + index]));
  return ssa
    .targetsOf(ssa.terminatorOf(block))
    .slice(1)
    .flatMap((target) => edgeTo.get(target) ?? []);
}
