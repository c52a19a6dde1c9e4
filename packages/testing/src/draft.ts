import { BindingKind, Constraint, InstructionTrait, NONE, ProblemBuilder, UNLIMITED } from '@placement/contracts';
import type { ClassId, Problem, RegisterId, Role, SubsetId, ValueTrait } from '@placement/contracts';
import { between } from '@placement/contracts/internal';

// A Problem as linked objects, which the generator and the reducer can change in any order.

export interface DraftFrameObject {
  readonly size: number;
  readonly align: number;
}

export interface DraftValue {
  readonly name: string;
  readonly classId: ClassId;
  readonly size: number;
  traits: ValueTrait;
  frameObject?: DraftFrameObject;
}

export interface DraftPart {
  readonly classId: ClassId;
  readonly offset: number;
}

export interface DraftOperand {
  readonly value: DraftValue;
  role: Role;
  constraint: Constraint;
  /** The register or the subset. */
  detail: number;
  tiedTo?: DraftOperand;
  extraSubset?: SubsetId;
  part?: DraftPart;
  /** The members of a group share this object. */
  group?: { readonly classId: ClassId };
  edge?: DraftEdge;
}

export interface DraftBinding {
  readonly variable: number;
  readonly piece: readonly [offset: number, size: number];
  readonly value?: DraftValue;
  readonly frameObject?: DraftFrameObject;
  readonly constant?: bigint;
}

export interface DraftInstruction {
  readonly opcode: string;
  traits: InstructionTrait;
  memoryLimit: number;
  operands: DraftOperand[];
  clobbers: RegisterId[];
  bindings: DraftBinding[];
}

export interface DraftEdge {
  readonly target: DraftBlock;
  readonly values: DraftValue[];
  isUnsplittable?: boolean;
}

export interface DraftBlock {
  readonly name: string;
  frequency?: number;
  readonly parameters: DraftValue[];
  readonly instructions: DraftInstruction[];
  edges: DraftEdge[];
}

export interface Draft {
  readonly name: string;
  blocks: DraftBlock[];
}

export function draftOperand(
  value: DraftValue,
  role: Role,
  constraint = Constraint.Register,
  detail = 0,
): DraftOperand {
  return { value, role, constraint, detail };
}

export function draftInstruction(
  opcode: string,
  traits = InstructionTrait.None,
  operands: DraftOperand[] = [],
): DraftInstruction {
  return { opcode, traits, memoryLimit: UNLIMITED, operands, clobbers: [], bindings: [] };
}

/** Gives each item the id that `add` made for it when it first came. */
function numbering<Item>(add: (item: Item) => number): (item: Item) => number {
  const ids = new Map<Item, number>();
  return (item) => {
    const id = ids.get(item) ?? add(item);
    ids.set(item, id);
    return id;
  };
}

/** Values and frame objects that nothing mentions are left out. */
export function problemOf(draft: Draft): Problem {
  const opcodes: string[] = [];
  const builder = new ProblemBuilder(draft.name, opcodes);
  const opcodeId = numbering<string>((opcode) => opcodes.push(opcode) - 1);
  const objectId = numbering<DraftFrameObject>(({ size, align }) => builder.addFrameObject(size, align));
  const valueId = numbering<DraftValue>(({ classId, size, traits, name, frameObject }) => {
    const value = builder.addValue(classId, size, traits, name);
    if (frameObject !== undefined) builder.homeInFrameObject(value, objectId(frameObject));
    return value;
  });
  const targetOf = ({ value, frameObject, constant }: DraftBinding): [BindingKind, number] => {
    if (value !== undefined) return [BindingKind.Value, valueId(value)];
    if (frameObject !== undefined) return [BindingKind.FrameObject, objectId(frameObject)];
    return constant === undefined ? [BindingKind.Nothing, 0] : [BindingKind.Constant, builder.addConstant(constant)];
  };
  const blockIds = new Map(draft.blocks.map((block, id) => [block, id]));
  for (const block of draft.blocks) {
    builder.startBlock(block.frequency, block.name);
    for (const value of block.parameters) builder.addParameter(valueId(value));
    for (const { opcode, traits, memoryLimit, operands, clobbers, bindings } of block.instructions) {
      for (const binding of bindings) builder.addBinding(binding.variable, ...targetOf(binding), ...binding.piece);
      builder.addInstruction(opcodeId(opcode), traits, memoryLimit);
      const ids = operands.map(({ value, role, constraint, detail, tiedTo }) =>
        builder.addOperand(valueId(value), role, constraint, tiedTo === undefined ? detail : operands.indexOf(tiedTo)),
      );
      operands.forEach(({ extraSubset, part, group, edge }, position) => {
        if (extraSubset !== undefined) builder.constrain(ids[position], Constraint.Subset, extraSubset);
        if (part !== undefined) builder.setPart(ids[position], part.classId, part.offset);
        if (edge !== undefined) builder.defineOnEdge(ids[position], block.edges.indexOf(edge));
        if (group === undefined || operands[position - 1]?.group === group) return;
        builder.addGroup(ids[position], operands.filter((member) => member.group === group).length, group.classId);
      });
      for (const register of clobbers) builder.addClobber(register);
    }
    for (const { target, values, isUnsplittable } of block.edges) {
      const edge = builder.addEdge(blockIds.get(target) ?? NONE, values.map(valueId));
      if (isUnsplittable) builder.forbidSplitting(edge);
    }
  }
  return builder.build();
}

export function draftOf(problem: Problem): Draft {
  const { columns } = problem;
  const objects = Array.from(columns.frameObjectSize, (size, id) => ({ size, align: columns.frameObjectAlign[id] }));
  const values = between(0, problem.valueCount).map((value) => ({
    name: columns.valueNames[value] ?? '',
    classId: problem.classOf(value),
    size: problem.sizeOf(value),
    traits: columns.valueTraits[value],
    frameObject: objects[problem.frameObjectOf(value)],
  }));
  const instructions = between(0, problem.instructionCount).map((at) => instructionOf(problem, at, values));
  columns.bindingInstruction.forEach((at, binding) => {
    const [kind, target] = [columns.bindingKind[binding], columns.bindingTarget[binding]];
    instructions[at].bindings.push({
      variable: columns.bindingVariable[binding],
      piece: [columns.bindingPieceOffset[binding], columns.bindingPieceSize[binding]],
      value: kind === BindingKind.Value ? values[target] : undefined,
      frameObject: kind === BindingKind.FrameObject ? objects[target] : undefined,
      constant: kind === BindingKind.Constant ? BigInt(columns.constants[target]) : undefined,
    });
  });
  const blocks = between(0, problem.blockCount).map<DraftBlock>((block) => ({
    name: columns.blockNames[block] ?? '',
    frequency: columns.blockFrequency[block],
    parameters: between(0, problem.parameterCount(block)).map((index) => values[problem.parameterOf(block, index)]),
    instructions: instructions.slice(problem.firstInstruction(block), problem.endInstruction(block)),
    edges: [],
  }));
  for (let edge = 0; edge < problem.edgeCount; edge++) {
    const target = blocks[problem.targetOf(edge)];
    const given = target.parameters.map((_, index) => values[problem.argumentOf(edge, index)]);
    blocks[problem.flow.sourceOf(edge)].edges.push({
      target,
      values: given,
      isUnsplittable: columns.edgeUnsplittable?.[edge] === 1,
    });
  }
  if (problem.hasRareColumns) addRarities(problem, blocks);
  return { name: problem.name, blocks };
}

function addRarities(problem: Problem, blocks: DraftBlock[]): void {
  const { operandPartClass, operandPartOffset } = problem.columns;
  const edges = blocks.flatMap((block) => block.edges);
  const groups = between(0, problem.groupCount).map((group) => ({ classId: problem.classOfGroup(group) }));
  const operands = blocks.flatMap((block) => block.instructions).flatMap((instruction) => instruction.operands);
  operands.forEach((operand, id) => {
    operand.edge = edges[problem.edgeOf(id)];
    operand.group = groups[problem.groupOf(id)];
    if (problem.extraSubsetOf(id) !== NONE) operand.extraSubset = problem.extraSubsetOf(id);
    if (problem.hasPart(id))
      operand.part = { classId: operandPartClass?.[id] ?? NONE, offset: operandPartOffset?.[id] ?? 0 };
  });
}

function instructionOf(problem: Problem, at: number, values: DraftValue[]): DraftInstruction {
  const operands = between(problem.firstOperand(at), problem.endOperand(at)).map((id) =>
    draftOperand(values[problem.valueOf(id)], problem.roleOf(id), problem.constraintOf(id), problem.detailOf(id)),
  );
  for (const operand of operands) if (operand.constraint === Constraint.Tied) operand.tiedTo = operands[operand.detail];
  const opcode = problem.columns.opcodeNames[problem.opcodeOf(at)] || `opcode${problem.opcodeOf(at)}`;
  return {
    ...draftInstruction(opcode, problem.columns.instructionTraits[at], operands),
    memoryLimit: problem.memoryLimitOf(at),
    clobbers: between(0, problem.clobberCount(at)).map((index) => problem.clobberOf(at, index)),
  };
}
