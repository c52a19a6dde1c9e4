/** Writes Problems in regalloc2's terms, for the driver to read. `protocol.md` has the format. */
import { type BlockId, Constraint, type EdgeId, type InstructionId, InstructionTrait } from '@placement/contracts';
import { type Machine, NONE, type OperandId, type Problem, Role, type ValueId } from '@placement/contracts';
import { ValueTrait, type Weights } from '@placement/contracts';
import { between } from '@placement/contracts/internal';
import { FlowGraph } from '@placement/flow';
import { Failure } from '../system/commands.js';

export interface RacedFunction {
  readonly problem: Problem;
  /** Both sides' edits are weighted by these frequencies. */
  readonly weights: Weights;
}

const CLASSES = 2;
const REGISTERS_A_CLASS = 16;
const ROLES = { [Role.Use]: 0, [Role.LateUse]: 1, [Role.Def]: 2, [Role.EarlyDef]: 3 };
const CONSTRAINTS = {
  [Constraint.Register]: 0,
  [Constraint.Subset]: 1,
  [Constraint.Any]: 2,
  [Constraint.Stack]: 3,
  [Constraint.Fixed]: 4,
  [Constraint.Tied]: 5,
  [Constraint.State]: 2,
};

/** Each function is named by its index. */
export function exportFunctions(machine: Machine, functions: readonly RacedFunction[]): string {
  const fits = machine.registers.every(({ classId }, id) => classId === Math.floor(id / REGISTERS_A_CLASS));
  if (!fits || machine.classes.length !== CLASSES) {
    throw new Failure(
      `the race needs ${CLASSES} classes of ${REGISTERS_A_CLASS} registers, unlike \`${machine.name}\``,
    );
  }
  const sets = (saved: boolean): number[][] =>
    machine.classes.map(({ order }) => order.filter((register) => machine.registers[register].savedSize > 0 === saved));
  const destroyedByCalls = sets(false).flat();
  const bodies = functions.map((raced, index) => new FunctionWriter(raced, destroyedByCalls).write(index));
  return [...sets(false).map(list), ...sets(true).map(list), functions.length, ...bodies].join('\n');
}

function list(items: readonly (string | number)[]): string {
  return [items.length, ...items].join(' ');
}

/** A block of the export: one of the Problem's, or a new one on a critical edge. */
type Node = { readonly block: BlockId } | { readonly edge: EdgeId };

class FunctionWriter {
  private readonly problem: Problem;
  private readonly weights: Weights;
  private readonly nodes: Node[] = [];
  private readonly nodeOfBlock = new Map<BlockId, number>();
  private readonly nodeOfEdge = new Map<EdgeId, number>();

  constructor(
    { problem, weights }: RacedFunction,
    private readonly destroyedByCalls: readonly number[],
  ) {
    this.problem = problem;
    this.weights = weights;
    for (const block of this.blockOrder()) {
      this.nodeOfBlock.set(block, this.nodes.push({ block }) - 1);
      for (const edge of this.edgesOf(block)) {
        if (this.isCritical(block, edge)) this.nodeOfEdge.set(edge, this.nodes.push({ edge }) - 1);
      }
    }
  }

  write(name: number): string {
    const { problem, nodes } = this;
    const blocks = nodes.map((node) => ('block' in node ? this.block(node.block) : this.edgeBlock(node.edge)));
    return [`${name} ${problem.instructionCount} ${problem.valueCount} ${nodes.length}`, ...blocks].join('\n');
  }

  /** A reverse postorder in which a block's first successor comes first, as a compiler would lay them out. */
  private blockOrder(): Int32Array {
    const { blockEdgeStart, edgeTarget } = this.problem.columns;
    const ends = edgeTarget.slice();
    for (let block = 0; block < this.problem.blockCount; block++) {
      ends.subarray(blockEdgeStart[block], blockEdgeStart[block + 1]).reverse();
    }
    return new FlowGraph({ starts: blockEdgeStart, ends }).reversePostorder;
  }

  private edgesOf(block: BlockId): EdgeId[] {
    return between(this.problem.firstEdge(block), this.problem.endEdge(block));
  }

  /** regalloc2 needs a place for each edge's moves, and has none before a terminator with operands. */
  private isCritical(source: BlockId, edge: EdgeId): boolean {
    const { problem } = this;
    const [last, target] = [problem.terminatorOf(source), problem.targetOf(edge)];
    const isPlainJump =
      problem.endEdge(source) - problem.firstEdge(source) === 1 &&
      problem.firstOperand(last) === problem.endOperand(last);
    return !isPlainJump && problem.flow.incomingCount(target) + Number(target === 0) > 1;
  }

  private block(block: BlockId): string {
    const { problem } = this;
    const parameters = between(0, problem.parameterCount(block)).map((index) => problem.parameterOf(block, index));
    const instructions = between(problem.firstInstruction(block), problem.endInstruction(block));
    const successors = this.edgesOf(block).map((edge) =>
      this.nodeOfEdge.has(edge) ? `${this.nodeOfEdge.get(edge)} ${list([])}` : this.successor(edge),
    );
    return [
      this.weights.frequencyOf(block),
      list(parameters.map((value) => this.value(value))),
      list(instructions.map((at) => this.instruction(at))),
      list(successors),
    ].join('\n');
  }

  private edgeBlock(edge: EdgeId): string {
    const jump = `${list([])} ${list([])}`;
    return [this.weights.edgeFrequency(this.problem, edge), list([]), list([jump]), list([this.successor(edge)])].join(
      ' ',
    );
  }

  private successor(edge: EdgeId): string {
    const { problem } = this;
    const target = problem.targetOf(edge);
    const values = between(0, problem.parameterCount(target)).map((index) => problem.argumentOf(edge, index));
    return `${this.nodeOfBlock.get(target)} ${list(values.map((value) => this.value(value)))}`;
  }

  /** regalloc2 allows no def to be fixed to a register that its instruction clobbers. */
  private instruction(at: InstructionId): string {
    const { problem } = this;
    const operands = between(problem.firstOperand(at), problem.endOperand(at));
    const clobbers = new Set(between(0, problem.clobberCount(at)).map((index) => problem.clobberOf(at, index)));
    if (problem.instructionIs(at, InstructionTrait.Call)) this.destroyedByCalls.forEach((one) => clobbers.add(one));
    for (const operand of operands) if (problem.isDef(operand)) clobbers.delete(problem.fixedRegisterOf(at, operand));
    return `${list(operands.map((operand) => this.operand(at, operand)))} ${list([...clobbers])}`;
  }

  private operand(at: InstructionId, operand: OperandId): string {
    const { problem } = this;
    const [value, fixed] = [problem.valueOf(operand), problem.fixedRegisterOf(at, operand)];
    let constraint = fixed === NONE ? problem.constraintOf(operand) : Constraint.Fixed;
    if (constraint === Constraint.Any && problem.valueIs(value, ValueTrait.MemoryBound)) constraint = Constraint.Stack;
    const detail = fixed === NONE ? Math.max(problem.detailOf(operand), 0) : fixed;
    return `${this.value(value)} ${ROLES[problem.roleOf(operand)]} ${CONSTRAINTS[constraint]} ${detail}`;
  }

  private value(value: ValueId): number {
    return value * CLASSES + this.problem.classOf(value);
  }
}
