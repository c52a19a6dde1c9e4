import { AllocationError, Constraint, InstructionTrait, Role, UNLIMITED, validateProblem } from '@placement/contracts';
import { type Machine, type Problem, ValueTrait } from '@placement/contracts';
import { type Draft, type DraftBlock, type DraftInstruction, draftOf, type DraftOperand } from './draft.js';
import { type DraftValue, problemOf } from './draft.js';
import { definesEachUse } from './defined-uses.js';
import { unsplittableEdgesAgree } from './unsplittable-edges.js';

/** Each makes the draft strictly simpler, and no instruction harder to satisfy. */
type Simplifications = Generator<() => unknown>;

/**
 * Shrinks a Problem for as long as `stillFails` holds, until no single simplification keeps it so. Each Problem that is
 * tried is valid, defines what it uses, and can be satisfied if the first one can.
 */
export function reduceProblem(machine: Machine, problem: Problem, stillFails: (problem: Problem) => boolean): Problem {
  let smallest = problem;
  const hadAgreement = unsplittableEdgesAgree(draftOf(problem).blocks);
  for (let start; start !== smallest;) {
    start = smallest;
    for (const simplifications of [ofGraph, ofValues, ofInstructions]) {
      for (let index = 0; ;) {
        const draft = draftOf(smallest);
        const simplify = [...simplifications(draft)].at(index);
        if (simplify === undefined) break;
        simplify();
        removeStrandedDefs(draft);
        const candidate = problemOf(draft);
        const isFair =
          isValid(machine, candidate) &&
          definesEachUse(candidate) &&
          (!hadAgreement || unsplittableEdgesAgree(draft.blocks));
        if (isFair && stillFails(candidate)) smallest = candidate;
        else index++;
      }
    }
  }
  return smallest;
}

function isValid(machine: Machine, problem: Problem): boolean {
  try {
    validateProblem(machine, problem);
    return true;
  } catch (error) {
    if (error instanceof AllocationError) return false;
    throw error;
  }
}

/** A def for one edge goes with its edge. */
function removeStrandedDefs({ blocks }: Draft): void {
  for (const { instructions, edges } of blocks) {
    for (const instruction of instructions) {
      if (instruction.operands.some(({ edge }) => edge !== undefined)) {
        removeOperands(instruction, ({ edge }) => edge !== undefined && !edges.includes(edge));
      }
    }
  }
}

function* ofGraph(draft: Draft): Simplifications {
  const { blocks } = draft;
  for (const block of blocks.slice(1)) yield () => removeBlock(draft, block);
  for (const block of blocks) {
    for (const [index, edge] of block.edges.entries()) {
      const { target } = edge;
      yield () => block.edges.splice(index, 1);
      if (edge.isUnsplittable) yield () => (edge.isUnsplittable = false);
      if (target === block || target === blocks[0] || target.parameters.length > 0) continue;
      yield () => {
        block.instructions.push(...target.instructions);
        block.edges.splice(index, 1, ...target.edges);
        removeBlock(draft, target);
      };
    }
    for (const parameter of block.parameters) yield () => removeParameter(draft, block, parameter);
  }
  if (blocks[0].frequency !== undefined) yield () => blocks.forEach((block) => (block.frequency = undefined));
}

function removeBlock(draft: Draft, block: DraftBlock): void {
  draft.blocks = draft.blocks.filter((other) => other !== block);
  for (const other of draft.blocks) other.edges = other.edges.filter((edge) => edge.target !== block);
}

function removeParameter(draft: Draft, block: DraftBlock, value: DraftValue): void {
  const index = block.parameters.indexOf(value);
  if (index < 0) return;
  block.parameters.splice(index, 1);
  for (const edge of draft.blocks.flatMap(({ edges }) => edges))
    if (edge.target === block) edge.values.splice(index, 1);
}

function* ofValues(draft: Draft): Simplifications {
  const instructions = draft.blocks.flatMap((block) => block.instructions);
  const operands = instructions.flatMap((instruction) => instruction.operands);
  const values = new Set([...operands.map(({ value }) => value), ...draft.blocks.flatMap((block) => block.parameters)]);
  for (const value of values) {
    yield () => {
      for (const instruction of instructions) removeOperands(instruction, (operand) => operand.value === value);
      for (const block of draft.blocks) removeParameter(draft, block, value);
    };
    if (value.traits !== ValueTrait.None) yield () => (value.traits = ValueTrait.None);
    if (value.frameObject !== undefined) yield () => (value.frameObject = undefined);
  }
}

/** The other end of a copy's pair goes too, and so does a def that is tied to what goes. A group that loses one ends. */
function removeOperands(instruction: DraftInstruction, goes: (operand: DraftOperand) => boolean): void {
  const isCopy = instruction.traits === InstructionTrait.Copy;
  for (const operand of instruction.operands.filter(goes)) dissolveGroup(instruction, operand);
  instruction.operands = instruction.operands.filter(
    (operand, index, all) => !goes(operand) && !goes(isCopy ? all[index ^ 1] : (operand.tiedTo ?? operand)),
  );
}

function dissolveGroup({ operands }: DraftInstruction, { group }: DraftOperand): void {
  for (const member of operands) if (member.group === group) member.group = undefined;
}

function* ofInstructions({ blocks }: Draft): Simplifications {
  for (const { instructions } of blocks) {
    for (const [index, instruction] of instructions.entries()) {
      yield () => instructions.splice(index, 1);
      for (const operand of instruction.operands) yield* ofOperand(instruction, operand);
      for (let trait = 1; trait <= instruction.traits; trait *= 2) {
        if (instruction.traits & trait) yield () => (instruction.traits &= ~trait);
      }
      for (const clobber of instruction.clobbers.keys()) yield () => instruction.clobbers.splice(clobber, 1);
      for (const binding of instruction.bindings.keys()) yield () => instruction.bindings.splice(binding, 1);
      if (instruction.memoryLimit !== UNLIMITED) yield () => (instruction.memoryLimit = UNLIMITED);
    }
  }
}

function* ofOperand(instruction: DraftInstruction, operand: DraftOperand): Simplifications {
  yield () => removeOperands(instruction, (other) => other === operand);
  if (operand.role === Role.LateUse) yield () => (operand.role = Role.Use);
  if (operand.group !== undefined) yield () => dissolveGroup(instruction, operand);
  if (operand.part !== undefined) yield () => (operand.part = undefined);
  if (operand.extraSubset !== undefined) yield () => (operand.extraSubset = undefined);
  // A temporary may take a clobbered register, which a plain def may not.
  const mayNeedClobbered = instruction.clobbers.length > 0 && operand.constraint !== Constraint.Fixed;
  if (operand.role === Role.EarlyDef && !mayNeedClobbered) yield () => (operand.role = Role.Def);
  if (instruction.memoryLimit === UNLIMITED && operand.constraint !== Constraint.Any) {
    yield () =>
      Object.assign(operand, { constraint: Constraint.Any, detail: 0, tiedTo: undefined, extraSubset: undefined });
  }
}
